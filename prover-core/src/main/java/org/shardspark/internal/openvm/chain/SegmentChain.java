package org.shardspark.internal.openvm.chain;

import java.util.List;
import org.shardspark.internal.chain.Chain;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.openvm.machine.SystemChip;
import org.shardspark.internal.openvm.machine.VerifyingKey;

/**
 * OpenVM's rules across the segments of a run. The others are met before: a machine with a chain
 * requires each {@link SystemChip} and has no other public values, and a segment's verifier holds
 * the program's root to the key.
 */
public final class SegmentChain implements Chain {
  /** The exit code of a segment that leaves the rest of the run to the next. */
  private static final int SUSPENDED = 42;

  /** The public values of {@link SystemChip#CONNECTOR}, then those of {@link SystemChip#MERKLE}. */
  private record Segment(
      int firstPc, int lastPc, int exitCode, int terminates, Digest firstRoot, Digest lastRoot) {
    static Segment of(List<Integer> publicValues) {
      int[] words = publicValues.stream().mapToInt(Integer::intValue).toArray();
      int roots = SystemChip.CONNECTOR.publicValues();
      return new Segment(
          words[0],
          words[1],
          words[2],
          words[3],
          Digest.read(words, roots),
          Digest.read(words, roots + Digest.LENGTH));
    }
  }

  /** At first, what the key hands on to shard 0. */
  private Segment latest;

  public SegmentChain(VerifyingKey.Start start) {
    this.latest =
        new Segment(start.pc(), start.pc(), SUSPENDED, 0, start.memoryRoot(), start.memoryRoot());
  }

  /** That of the memory as a segment with these public values leaves it. */
  public static Digest lastRoot(List<Integer> publicValues) {
    return Segment.of(publicValues).lastRoot();
  }

  /** Whether a segment with these public values is its run's last. */
  public static boolean terminates(List<Integer> publicValues) {
    return Segment.of(publicValues).terminates() == 1;
  }

  @Override
  public void add(int shard, List<Integer> publicValues) {
    Segment segment = Segment.of(publicValues);
    String source = shard == 0 ? "a run starts with " : "shard " + (shard - 1) + " leaves ";
    require(latest.terminates() == 0, shard, "the program has ended in shard " + (shard - 1));
    require(
        segment.firstPc() == latest.lastPc(),
        shard,
        "its first pc is " + segment.firstPc() + ", but " + source + latest.lastPc());
    require(
        segment.firstRoot().equals(latest.lastRoot()),
        shard,
        "its first memory root is " + segment.firstRoot() + ", but " + source + latest.lastRoot());
    require(segment.terminates() <= 1, shard, "its termination flag is not a bit");
    require(
        segment.terminates() == 1 || segment.exitCode() == SUSPENDED,
        shard,
        "it is suspended with exit code " + segment.exitCode() + " in place of " + SUSPENDED);
    latest = segment;
  }

  @Override
  public void finish(int lastShard) {
    Chain.requireAtEnd(latest.terminates() == 1, lastShard, "the program has not halted");
    Chain.requireAtEnd(
        latest.exitCode() == 0, lastShard, "the program exited with code " + latest.exitCode());
  }

  private static void require(boolean condition, int shard, String cause) {
    if (!condition) {
      throw Chain.misfit(shard, cause);
    }
  }
}
