package org.shardspark.internal.folder;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.format.BatchIndex;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.SetupDigests;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.format.TraceFile;
import org.shardspark.internal.own.OwnChip;
import org.shardspark.internal.own.OwnMachine;
import org.shardspark.internal.own.OwnRules;
import org.shardspark.internal.own.ShardWriter;
import org.shardspark.internal.system.Lowering;
import org.shardspark.internal.system.Program;
import org.shardspark.internal.trace.PackedTrace;

/**
 * Makes a batch of a user's own AIR, for any source of tables. The machine alone decides the field
 * and the limits. Then, in any order and anywhere, {@link #shardWriter} writes each shard and
 * {@link #setUp} gives the files that they share. The index comes last.
 *
 * <p>Heights and columns are by chip's name, and a chip that is left out has no rows. What a user
 * can get wrong is a {@link BadInputException}.
 */
public final class OwnBatch {
  /** SP1's limit of 2^29, less the padding of two commitments. It keeps a trace below 2 GiB too. */
  public static final long MAX_CELLS = (1L << 29) - (1L << 22);

  private static final String SPLIT =
      "Split the tables into shards; lookups and the next row stay within one shard.";

  /**
   * What the shards share.
   *
   * @param files the contents of the machine file, the key and the preprocessed trace, by name
   */
  public record Shared(Map<String, byte[]> files, SetupDigests digests) {
    /**
     * The contents of {@link FileNames#BATCH_INDEX}, from what the writer returned for each shard.
     */
    public byte[] index(List<String> shardDigests) {
      return new BatchIndex(digests, shardDigests).bytes();
    }
  }

  private final OwnMachine machine;
  private final Lowering lowering;
  private final ShardWriter writer;

  /** In the system that the machine asks for, or else in the first that can prove it. */
  public OwnBatch(OwnMachine machine) {
    this.machine = machine;
    try {
      this.lowering = ProofSystems.lower(machine);
    } catch (MalformedException e) {
      throw new BadInputException(
          "The machine \"%s\" cannot be proved: %s. Change that%s."
              .formatted(
                  machine.name(),
                  e.getMessage(),
                  machine.system().isEmpty() ? "" : ", or ask for no system"),
          e);
    }
    this.writer = lowering.shardWriter();
  }

  public OwnMachine machine() {
    return machine;
  }

  /** As a machine file has it. */
  public String system() {
    return lowering.system().label();
  }

  public Field field() {
    return lowering.field();
  }

  /** Of each chip's height in each shard, unless that is zero. */
  public boolean needsPowersOfTwo() {
    return lowering.needsPowersOfTwo();
  }

  /** In one shard. All its chips together have at most {@link #MAX_CELLS}. */
  public int maxRows(OwnChip chip) {
    int rows = (int) Math.min(1 << lowering.maxLogRows(), MAX_CELLS / chip.width());
    return needsPowersOfTwo() ? Integer.highestOneBit(rows) : rows;
  }

  public ShardWriter shardWriter() {
    return writer;
  }

  /** All that can be said of one shard's heights alone. */
  public void checkShard(int shard, Map<String, Integer> heights) {
    String where = "shard " + shard;
    checkHeights(where, heights);
    for (ShardWriter.Slot slot : writer.slots()) {
      boolean supplied = !slot.chip().equals(OwnRules.ANCHOR);
      if (supplied && slot.required() && heights.getOrDefault(slot.chip(), 0) == 0) {
        throw bad(
            "Chip \"%s\" has no rows in %s. Give it some: a chip is in every shard if it is the only"
                + " one, has preprocessed columns or has the public values.",
            slot.chip(), where);
      }
    }
    if (cells(heights) == 0) {
      throw bad("No chip has rows in %s. Give it some, or leave it out.", where);
    }
  }

  /**
   * Fits the parameters to the shards, and commits to the preprocessed columns.
   *
   * @param shards the heights of each
   * @param preprocessed canonical columns, in the machine's order
   */
  public Shared setUp(
      List<Map<String, Integer>> shards, Map<String, List<int[]>> preprocessed, Backend backend) {
    if (shards.isEmpty() || shards.size() > Manifest.MAX_SHARDS) {
      throw bad("A batch has 1 to %d shards, not %d.", Manifest.MAX_SHARDS, shards.size());
    }
    Map<String, Integer> fixedHeights = ShardWriter.heightsOf(preprocessed);
    checkHeights("the preprocessed columns", fixedHeights);
    for (int shard = 0; shard < shards.size(); shard++) {
      checkShard(shard, shards.get(shard));
      checkAgainstPreprocessed(shard, shards.get(shard), fixedHeights);
    }
    PackedTrace columns = writer.preprocessed(preprocessed);
    Lowering.Keyed keyed = lowering.setUp(sizeOf(shards), columns, backend);
    try {
      checkWithSystem(keyed, columns, shards);
      ByteArrayOutputStream trace = new ByteArrayOutputStream();
      String traceDigest = TraceFile.write(Channels.newChannel(trace), columns);
      return new Shared(
          Map.of(
              FileNames.MACHINE, keyed.machine().gzip(),
              FileNames.KEY, keyed.key(),
              FileNames.PREPROCESSED, trace.toByteArray()),
          new SetupDigests(keyed.machine().digest(), Sha256.of(keyed.key()), traceDigest));
    } catch (MalformedException | IOException e) {
      throw new BadInputException(
          "The machine \"%s\" is past a limit: %s.".formatted(machine.name(), e.getMessage()), e);
    }
  }

  private void checkHeights(String where, Map<String, Integer> heights) {
    heights.forEach((name, rows) -> checkHeight(chip(name), rows, where));
    long cells = cells(heights);
    if (cells > MAX_CELLS) {
      throw bad(
          "There are %d cells in %s, and the limit is %d. %s", cells, where, MAX_CELLS, SPLIT);
    }
  }

  private void checkHeight(OwnChip chip, int rows, String where) {
    if (rows > maxRows(chip)) {
      throw bad(
          "Chip \"%s\" has %d rows in %s, and the limit is %d. %s",
          chip.name(), rows, where, maxRows(chip), SPLIT);
    }
    if (needsPowersOfTwo() && Integer.bitCount(rows) > 1) {
      throw bad(
          "Chip \"%s\" has %d rows in %s, and the system %s needs a power of two. Fill it up to %d"
              + " with rows that satisfy its constraints.",
          chip.name(), rows, where, system(), 2 * Integer.highestOneBit(rows));
    }
  }

  private void checkAgainstPreprocessed(
      int shard, Map<String, Integer> heights, Map<String, Integer> fixedHeights) {
    for (OwnChip chip : machine.chips()) {
      int rows = heights.getOrDefault(chip.name(), 0);
      int fixed = fixedHeights.getOrDefault(chip.name(), 0);
      if (!chip.preprocessedColumns().isEmpty() && rows != fixed) {
        throw bad(
            "Chip \"%s\" has %d rows in shard %d, and its preprocessed columns have %d. Give it that"
                + " many in every shard.",
            chip.name(), rows, shard, fixed);
      }
    }
  }

  /**
   * Reads the new files as a prover will, and so meets the limits that depend on the parameters.
   */
  private void checkWithSystem(
      Lowering.Keyed keyed, PackedTrace preprocessed, List<Map<String, Integer>> shards)
      throws IOException {
    InputStream file = new ByteArrayInputStream(keyed.machine().gzip());
    Program program =
        lowering.system().readMachine(file, keyed.machine().digest()).withKey(keyed.key());
    for (Map<String, Integer> heights : new LinkedHashSet<>(shards)) {
      try {
        program.checkShard(preprocessed.tables(), writer.header(heights));
      } catch (MalformedException e) {
        throw bad("Shard %d is too large: %s. %s", shards.indexOf(heights), e.getMessage(), SPLIT);
      }
    }
  }

  private Lowering.Size sizeOf(List<Map<String, Integer>> shards) {
    int rows = shards.stream().mapToInt(each -> Collections.max(each.values())).max().orElseThrow();
    long cells = shards.stream().mapToLong(this::cells).max().orElseThrow();
    return new Lowering.Size(Bits.logCeiling(rows), Bits.logCeiling(cells));
  }

  private long cells(Map<String, Integer> heights) {
    return machine.chips().stream()
        .mapToLong(chip -> (long) heights.getOrDefault(chip.name(), 0) * chip.width())
        .sum();
  }

  private OwnChip chip(String name) {
    List<OwnChip> chips = machine.chips();
    return machine
        .chip(name)
        .orElseThrow(
            () ->
                bad(
                    "The machine has no chip \"%s\". Name one of %s.",
                    name, chips.stream().map(OwnChip::name).toList()));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static BadInputException bad(String format, Object... arguments) {
    return new BadInputException(String.format(Locale.ROOT, format, arguments));
  }
}
