package org.shardspark.internal.grumpkinjob;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.shardspark.internal.grumpkin.Element;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkin.FieldBytes;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.grumpkin.PoseidonConstants;
import org.shardspark.internal.grumpkin.cpu.CpuEngine;
import org.shardspark.internal.grumpkin.tree.TreePath;
import org.shardspark.internal.grumpkin.tree.TreeShape;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.storage.HadoopFile;

/** A file's Merkle tree. The executors hash subtrees, and the driver joins their roots. */
public final class TreeJob {
  /** A root, and the path of the leaf that was asked for. */
  public record Tree(BigInteger root, TreePath path) {}

  /** A range counts subtrees. */
  private record Subtrees(ElementFile inputs, Hash hash, TreeShape shape, long leaf)
      implements Cluster.Work {
    @Override
    public Forest run(Range range, CurveTask task, Configuration hadoop) {
      long width = shape.inputs();
      long longest = Math.min(range.count(), CurveTask.LONGEST_PIECE / width);
      RangeReader reader = new RangeReader(inputs, task, hadoop, longest * width);
      PoseidonConstants constants = hash.constants();
      List<Forest> parts = new ArrayList<>();
      for (Range trees : range.pieces(longest)) {
        RangeReader.Piece piece = reader.read(trees.first() * width, trees.count() * width);
        long place = leaf - piece.first();
        parts.add(
            task.inTurn(
                engine -> Forest.of(engine, constants, shape, piece.checked(engine), place)));
      }
      return Forest.joined(parts);
    }
  }

  private final PoseidonConstants hash;
  private final ElementFile inputs;
  private final TreeShape shape;
  private final long leaf;

  /** Checks the file's size, so that a mistake costs no cluster. */
  public TreeJob(PoseidonConstants hash, HadoopFile inputs, long leaf) {
    this.hash = hash;
    this.inputs = ElementFile.of(inputs, Element.SCALAR);
    this.shape = TreeShape.of(hash.arity(), this.inputs.count(), inputs.toString());
    this.leaf = leaf;
    shape.requireLeaf(leaf);
  }

  public Tree run(Cluster cluster) {
    int parts = cluster.parts(shape.inputs(), shape.width(1));
    int level = shape.height();
    while (shape.width(level) < parts || shape.span(level) > CurveTask.LONGEST_PIECE) {
      level--;
    }
    String name = "Hashing the tree of " + inputs.name();
    List<Cluster.Result<Forest>> results =
        cluster.run(
            Cluster.Stage.anywhere(name, shape.width(level), parts, false),
            Forest.class,
            new Subtrees(inputs, Hash.of(hash), new TreeShape(shape.arity(), level), leaf));
    cluster.requireUnchanged(inputs);
    Forest subtrees = Forest.joined(results.stream().map(Cluster.Result::value).toList());
    Forest top = top(subtrees.roots(), level);
    TreePath path =
        Objects.requireNonNull(subtrees.path()).under(Objects.requireNonNull(top.path()), leaf);
    if (!path.leadsTo(top.roots().get(0), hash, shape)) {
      throw new SystemException(
          "An executor's digests do not verify, so its device is at fault. Run 'doctor'.", null);
    }
    return new Tree(top.roots().get(0), path);
  }

  private Forest top(List<BigInteger> roots, int level) {
    if (level == shape.height()) {
      return new Forest(roots, new TreePath(0, roots.get(0), List.of()));
    }
    ByteBuffer row = ByteBuffer.allocate(roots.size() * Element.FIELD_BYTES);
    for (int i = 0; i < roots.size(); i++) {
      FieldBytes.write(row, i, roots.get(i));
    }
    TreeShape above = new TreeShape(shape.arity(), shape.height() - level);
    try (Engine engine = new CpuEngine(Runtime.getRuntime().availableProcessors())) {
      return Forest.of(engine, hash, above, new Memory.Host(row), leaf / shape.span(level));
    }
  }
}
