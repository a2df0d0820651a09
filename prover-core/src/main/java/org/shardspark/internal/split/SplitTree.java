package org.shardspark.internal.split;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.merkle.MerkleTree;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hashing;

/** The tree over a {@link SplitCodeword}: a subtree for each member, and the levels above them. */
final class SplitTree implements MerkleTree {
  private final MerkleTree subtree;
  private final int logLeaves;
  private final int logSubtreeLeaves;
  private final Reducer reducer;

  /** A heap: the root is node 1, and the members' roots are the upper half. */
  private final Digest[] top;

  SplitTree(Hashing hashing, MerkleTree subtree, int logLeaves, Reducer reducer) {
    int members = reducer.share().count();
    this.subtree = subtree;
    this.logLeaves = logLeaves;
    this.logSubtreeLeaves = logLeaves - reducer.share().logCount();
    this.reducer = reducer;
    this.top = new Digest[2 * members];
    List<int[]> roots = reducer.gather(subtree.root().toArray());
    for (int node = top.length - 1; node > 0; node--) {
      top[node] =
          node >= members
              ? Digest.read(roots.get(node - members), 0)
              : hashing.compress(top[2 * node], top[2 * node + 1]);
    }
  }

  @Override
  public Digest root() {
    return top[1];
  }

  /** Each leaf is opened by the member that has it. */
  MerkleOpening open(Workspace workspace, SplitCodeword codeword, int[] queries) {
    int[] own =
        Arrays.stream(queries)
            .filter(leaf -> leaf >> logSubtreeLeaves == reducer.share().index())
            .map(leaf -> leaf & ((1 << logSubtreeLeaves) - 1))
            .toArray();
    MerkleOpening opened = workspace.merkle().openLeaves(subtree, codeword.part(), own);
    int lowerPath = logSubtreeLeaves * Digest.LENGTH;
    IntBuffer words = IntBuffer.allocate(own.length * (opened.leafWidth() + lowerPath));
    for (int i = 0; i < own.length; i++) {
      words.put(opened.leaves().get(i)).put(opened.paths().get(i));
    }
    List<IntBuffer> byOwner = reducer.gather(words.array()).stream().map(IntBuffer::wrap).toList();

    List<int[]> leaves = new ArrayList<>();
    List<int[]> paths = new ArrayList<>();
    for (int query : queries) {
      int owner = query >> logSubtreeLeaves;
      int[] leaf = new int[opened.leafWidth()];
      int[] path = new int[logLeaves * Digest.LENGTH];
      byOwner.get(owner).get(leaf).get(path, 0, lowerPath);
      for (int node = byOwner.size() + owner, at = lowerPath;
          node > 1;
          node /= 2, at += Digest.LENGTH) {
        top[node ^ 1].write(path, at);
      }
      leaves.add(leaf);
      paths.add(path);
    }
    return new MerkleOpening(root(), logLeaves, opened.leafWidth(), leaves, paths);
  }

  @Override
  public void close() {
    subtree.close();
  }
}
