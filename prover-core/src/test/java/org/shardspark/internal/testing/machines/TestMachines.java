package org.shardspark.internal.testing.machines;

import java.util.List;
import org.shardspark.internal.sp1.machine.Parameters;

/** Small machines with valid shards. Their parameters give no security. */
public final class TestMachines {
  /** The sizes of the register files of the GPU's interpreter. */
  public static final List<Integer> REGISTER_TIERS = List.of(32, 64, 128, 256, 512, 1024);

  private TestMachines() {}

  public static List<TestShard> all() {
    return List.of(
        minimal(), tiny(), awkward(), aligned(), wide(), registerTiers(REGISTER_TIERS), tall());
  }

  /** The least parameters that the protocol admits, and one lookup on one row. */
  public static TestShard minimal() {
    return new ShardBuilder(new Parameters(2, 1, 1, 1, 0, 0, 0), 1, 1).build("minimal");
  }

  /** Every part of a proof, in a few kilobytes. */
  public static TestShard tiny() {
    return tiny(0);
  }

  /** Shards of all seeds have the same machine and key. */
  public static TestShard tiny(long seed) {
    return new ShardBuilder(new Parameters(3, 4, 1, 3, 2, 1, 3), 4, seed)
        .arithmetic("Arithmetic", 5)
        .arithmetic("Empty", 0)
        .shuffle("Shuffle", 3, 1)
        .build("tiny");
  }

  /** Odd heights around the sizes of warps, tiles and blocks, with empty and full tables. */
  public static TestShard awkward() {
    return awkward(11);
  }

  /** The same chips, of which the highest has 2^logRows rows. A split still shares the codeword. */
  public static TestShard awkward(int logRows) {
    int rows = 1 << logRows;
    return new ShardBuilder(new Parameters(logRows, 9, 2, 7, 3, 2, 5), 37, 2)
        .arithmetic("AEmpty", 0)
        .arithmetic("Arithmetic", rows / 2 + 3)
        .arithmetic("Full", rows)
        .arithmetic("OneRow", 1)
        .plain("Plain", 33, 32)
        .recurrence("Recurrence", rows / 8 - 1, 5)
        .shuffle("Shuffle", rows / 4 + 2, 9)
        .shuffle("TwoRows", 2, 1)
        .shuffle("ZEmpty", 0, 2)
        .build("awkward");
  }

  /** Heights are multiples of 32, as SP1's are, and the padding takes several filler columns. */
  public static TestShard aligned() {
    return new ShardBuilder(new Parameters(9, 12, 2, 7, 3, 2, 5), 256, 3)
        .arithmetic("Arithmetic", 480)
        .arithmetic("Empty", 0)
        .recurrence("Recurrence", 32, 40)
        .shuffle("Shuffle", 160, 3)
        .build("aligned");
  }

  /** Hundreds of columns, many chunks and long tuples, on heights that are multiples of 4. */
  public static TestShard wide() {
    return new ShardBuilder(new Parameters(7, 8, 1, 5, 1, 1, 1), 8, 4)
        .plain("Plain", 12, 300)
        .recurrence("Recurrence", 68, 700)
        .shuffle("Shuffle", 20, 110)
        .build("wide");
  }

  /** For each of the tiers n, a chip "Tier" + n that does not fit in the tier below. */
  public static TestShard registerTiers(List<Integer> tiers) {
    ShardBuilder builder = new ShardBuilder(new Parameters(9, 8, 1, 5, 1, 1, 1), 3, 5);
    tiers.forEach(tier -> builder.liveValues("Tier" + tier, 261, tier - 8));
    return builder.build("register-tiers");
  }

  /** A chunk of nearly the most registers. */
  public static TestShard manyRegisters(int logHeight) {
    return new ShardBuilder(new Parameters(logHeight, logHeight - 1, 1, 5, 1, 1, 1), 3, 7)
        .liveValues("Live", (1 << logHeight) - 3, 1000)
        .build("many-registers");
  }

  /** Two million cells, so that every operation is cut into many tasks or blocks. */
  public static TestShard tall() {
    return new ShardBuilder(new Parameters(18, 17, 2, 9, 8, 5, 10), 4096, 6)
        .arithmetic("Arithmetic", 150_016)
        .recurrence("Recurrence", 40_016, 12)
        .shuffle("Shuffle", 70_000, 3)
        .build("tall");
  }
}
