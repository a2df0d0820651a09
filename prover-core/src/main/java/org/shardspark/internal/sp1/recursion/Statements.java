package org.shardspark.internal.sp1.recursion;

import java.util.Collections;
import java.util.List;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.sp1.chain.GlobalSum;
import org.shardspark.internal.sp1.chain.PublicField;
import org.shardspark.internal.sp1.chain.RiscvChain;
import org.shardspark.internal.sp1.compressed.KeyDigests;
import org.shardspark.internal.sp1.compressed.KeyPath;
import org.shardspark.internal.sp1.compressed.NodeValues;
import org.shardspark.internal.sp1.compressed.RecursionProof;
import org.shardspark.internal.sp1.machine.Stacking;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.sp1.proof.ChipValues;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.system.NodeKind;
import org.shardspark.internal.system.Recursion;

/** What each of SP1's recursion programs is given, in a run of the program with this key. */
public record Statements(VerifyingKey key) {
  public static final int ARITY = 4;
  public static final NodeKind DEFERRED = new NodeKind("deferred");
  public static final NodeKind SHRINK = new NodeKind("shrink");
  public static final NodeKind WRAP = new NodeKind("wrap");

  /** SP1 allows the keys of normalize programs for shards of up to so many stacked columns. */
  private static final int MAX_COLUMNS = 193;

  private static final int MAX_PREPROCESSED_COLUMNS = 33;
  private static final int LOG_STACKING_HEIGHT = 21;

  private static final Recursion.Claims NO_CLAIMS =
      new Recursion.Claims(0, Collections.nCopies(Digest.LENGTH, 0));

  public static NodeKind compose(int children) {
    return new NodeKind("compose", children);
  }

  /** As {@link Recursion#requireFit}. Returns the two counts of stacked columns. */
  public static List<Integer> requireFit(long preprocessedCells, long mainCells) {
    long column = 1L << LOG_STACKING_HEIGHT;
    long preprocessed = Bits.roundUp(preprocessedCells, column) / column;
    long main = Bits.roundUp(mainCells, column) / column;
    if (preprocessed > MAX_PREPROCESSED_COLUMNS || preprocessed + main > MAX_COLUMNS) {
      throw new BadInputException(
          "has %d preprocessed and %d main columns of 2^%d cells, and SP1 compresses up to %d in all, of which %d are preprocessed"
              .formatted(
                  preprocessed, main, LOG_STACKING_HEIGHT, MAX_COLUMNS, MAX_PREPROCESSED_COLUMNS));
    }
    return List.of((int) preprocessed, (int) main);
  }

  /** The leaves of precompiles come before the deferred ones, and so know of no claims. */
  public Recursion.Statement normalize(ShardProof shard, Recursion.Claims ofRun) {
    List<Integer> values = shard.publicValues();
    List<Long> cells =
        shard.jagged().blocks().stream()
            .map(blocks -> blocks.stream().mapToLong(Stacking.Block::cells).sum())
            .toList();
    if (cells.size() != 2 || values.size() != NodeValues.COUNT) {
      throw Interpreter.rejection();
    }
    List<Integer> sizes = requireFit(cells.get(0), cells.get(1));
    // A precompile's shard ends at the timestamp with which the run begins.
    Recursion.Claims claims =
        PublicField.LAST_TIMESTAMP.of(values).equals(RiscvChain.FIRST_TIMESTAMP)
            ? NO_CLAIMS
            : ofRun;
    Input input = new Input();
    input.key(key);
    input.proof(shard);
    input.elements(claims.digest());
    input.flag(ofRun.count() == 0 && isWholeRun(values));
    input.digest(KeyPath.ROOT);
    input.element(claims.count());
    List<String> chips = shard.zerocheck().values().stream().map(ChipValues::chip).toList();
    return new Recursion.Statement(new NodeKind("normalize", chips, sizes), input.toArray());
  }

  public Recursion.Statement defer(RecursionProof proof, Recursion.Claims before) {
    Input input = new Input();
    input.node(proof);
    input.allowedKeys(List.of(proof));
    input.elements(before.digest());
    input.digest(KeyDigests.of(key));
    input.elements(key.startPc());
    input.elements(PublicField.NONCE.zero());
    input.element(before.count());
    return new Recursion.Statement(DEFERRED, input.toArray());
  }

  /** For compose, shrink and wrap. */
  public static Recursion.Statement over(
      NodeKind kind, List<RecursionProof> children, boolean wholeRun) {
    Input input = new Input();
    children.forEach(input::node);
    input.flag(wholeRun);
    input.allowedKeys(children);
    return new Recursion.Statement(kind, input.toArray());
  }

  /** The first shard leaves lookups open for every other shard that its run has. */
  private boolean isWholeRun(List<Integer> values) {
    return PublicField.FIRST_EXECUTION_FLAG.of(values).equals(List.of(1))
        && GlobalSum.cancel(key.initialSum(), PublicField.GLOBAL_SUM.of(values));
  }
}
