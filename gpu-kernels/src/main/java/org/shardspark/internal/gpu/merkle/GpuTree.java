package org.shardspark.internal.gpu.merkle;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.merkle.MerkleOperations;
import org.shardspark.internal.backend.merkle.MerkleTree;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.Words;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.device.GpuMatrix;
import org.shardspark.internal.gpu.device.PartedMatrix;
import org.shardspark.internal.gpu.merkle.HashKernels.Leaves;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.hash.Poseidon2;

/**
 * A Merkle tree on a card. That of a lean proof lacks its lowest levels, and an opening hashes the
 * small subtree around each leaf again.
 */
final class GpuTree implements MerkleTree {
  private static final Kernel<OpenLeaves> OPEN_LEAVES =
      new Kernel<>("merkle", "open_leaves", OpenLeaves.class);

  private record Paths(Pointer tree, Pointer leaves, int logCount, int levels) {}

  private record OpenLeaves(
      Leaves leaves,
      Paths lower,
      Paths upper,
      boolean cosets,
      boolean plainNodes,
      Pointer openings) {}

  /** With {@code cosets}, the tree is that of {@link MerkleOperations#hashCosets}. */
  private record Shape(Hashing hashing, int logRowsPerLeaf, int dropped, boolean cosets) {}

  private final Gpu gpu;
  private final Shape shape;
  private final Heap heap;
  private @Nullable Digest root;

  private GpuTree(Gpu gpu, Shape shape, Heap heap) {
    this.gpu = gpu;
    this.shape = shape;
    this.heap = heap;
  }

  static GpuTree of(Gpu gpu, Hashing hashing, Matrix matrix, int logRowsPerLeaf, boolean lean) {
    HashKernels kernels = HashKernels.of(gpu, hashing);
    int logLeaves = matrix.logHeight() - logRowsPerLeaf;
    int logParts = PartedMatrix.logPartsOf(matrix);
    int dropped = lean ? Math.min(MerkleOperations.LEAN_DROPPED_LEVELS, logLeaves - logParts) : 0;
    long bytes = Heap.bytes(logLeaves);
    Heap whole =
        new Heap(
            dropped == 0 ? gpu.arena().allocateLasting(bytes) : gpu.arena().allocate(bytes),
            logLeaves);
    PartedMatrix.forEachPart(
        matrix,
        (part, index) -> whole.hashLeaves(kernels, new Leaves(part, logRowsPerLeaf), index));
    whole.climb(kernels, logLeaves);

    Shape shape = new Shape(hashing, logRowsPerLeaf, dropped, /* cosets= */ false);
    if (dropped == 0) {
      return new GpuTree(gpu, shape, whole);
    }
    try (whole) {
      return new GpuTree(gpu, shape, whole.top(gpu, dropped));
    }
  }

  static GpuTree ofCosets(Gpu gpu, Matrix codeword, int logCoset) {
    int logLeaves = codeword.logHeight() - logCoset;
    Heap heap = new Heap(gpu.arena().allocateLasting(Heap.bytes(logLeaves)), logLeaves);
    FieldKernels kernels = new FieldKernels(gpu);
    PartedMatrix.forEachPart(
        codeword,
        (part, index) ->
            Heap.hashLayer(0, () -> kernels.hashCosets(new Leaves(part, logCoset), index, heap)));
    heap.climb(kernels, logLeaves);
    return new GpuTree(
        gpu, new Shape(Poseidon2.of(gpu.field()), logCoset, 0, /* cosets= */ true), heap);
  }

  @Override
  public Digest root() {
    if (root == null) {
      long address = heap.nodes().address() + Heap.DIGEST_BYTES;
      int[] words =
          kernels(gpu).hasPlainNodes()
              ? gpu.queue().read(address, Digest.LENGTH)
              : gpu.readCells(address, Digest.LENGTH);
      root = Digest.read(words, 0);
    }
    return root;
  }

  GpuTree copyTo(Gpu other) {
    GpuTree copy = new GpuTree(other, shape, heap.top(other, 0));
    copy.root = root();
    return copy;
  }

  /** {@code reader} need not be the proof that built the tree. */
  MerkleOpening open(Gpu reader, Matrix matrix, int[] queries) {
    int dropped = shape.dropped();
    if (dropped == 0 && matrix instanceof GpuMatrix stored) {
      return open(reader, stored, heap, heap.logLeaves(), queries, queries);
    }
    if (shape.cosets()) {
      return openCosetsInParts(reader, matrix, queries);
    }
    int[] subtrees = Arrays.stream(queries).map(leaf -> leaf >> dropped).toArray();
    int[] places = new int[queries.length];
    Arrays.setAll(places, query -> (query << dropped) + queries[query] % (1 << dropped));
    int logNear = Bits.logCeiling(queries.length) + dropped;
    try (GpuMatrix near =
            Neighbourhoods.of(reader, matrix, dropped + shape.logRowsPerLeaf(), subtrees);
        Heap again = new Heap(reader.arena().allocate(Heap.bytes(logNear)), logNear)) {
      again.hashLeaves(kernels(reader), new Leaves(near, shape.logRowsPerLeaf()), 0);
      again.climb(kernels(reader), dropped - 1);
      return open(reader, near, again, dropped, places, subtrees);
    }
  }

  @Override
  public void close() {
    heap.close();
  }

  /** Leaf i of any codeword is its run reverse(i). */
  private MerkleOpening openCosetsInParts(Gpu reader, Matrix codeword, int[] queries) {
    int[] runs = Arrays.stream(queries).map(leaf -> Bits.reverse(leaf, heap.logLeaves())).toArray();
    int[] places = new int[queries.length];
    Arrays.setAll(places, query -> Bits.reverse(query, Bits.logCeiling(queries.length)));
    try (GpuMatrix near = Neighbourhoods.of(reader, codeword, shape.logRowsPerLeaf(), runs)) {
      return open(reader, near, heap, 0, places, queries);
    }
  }

  /**
   * Each path takes some levels of the heap {@code lower}, which is over the matrix, from its place
   * there. The rest are this tree's own, from its subtree on.
   */
  private MerkleOpening open(
      Gpu reader, GpuMatrix matrix, Heap lower, int levels, int[] places, int[] subtrees) {
    int logLeaves = heap.logLeaves() + shape.dropped();
    int leafWidth = matrix.width() << shape.logRowsPerLeaf();
    int stride = leafWidth + Digest.LENGTH * logLeaves;
    int[] words;
    try (Buffer indices = reader.upload(new Words().u32s(places).u32s(subtrees));
        Buffer openings = reader.arena().allocate((long) places.length * stride * Integer.BYTES)) {
      reader.launch(
          OPEN_LEAVES,
          Grid.of(places.length, Gpu.THREADS),
          new OpenLeaves(
              new Leaves(matrix, shape.logRowsPerLeaf()),
              new Paths(lower.nodes(), indices, lower.logLeaves(), levels),
              new Paths(
                  heap.nodes(),
                  indices.plus((long) places.length * Integer.BYTES),
                  heap.logLeaves(),
                  logLeaves - levels),
              shape.cosets(),
              kernels(reader).hasPlainNodes(),
              openings));
      words = reader.queue().read(openings.address(), places.length * stride);
    }

    List<int[]> leaves = new ArrayList<>();
    List<int[]> paths = new ArrayList<>();
    for (int query = 0; query < places.length; query++) {
      int pathStart = query * stride + leafWidth;
      leaves.add(Arrays.copyOfRange(words, query * stride, pathStart));
      paths.add(Arrays.copyOfRange(words, pathStart, (query + 1) * stride));
    }
    return new MerkleOpening(root(), logLeaves, leafWidth, leaves, paths);
  }

  private HashKernels kernels(Gpu on) {
    return HashKernels.of(on, shape.hashing());
  }
}
