package org.shardspark.internal.testing.machines;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.shardspark.air.Chip;
import org.shardspark.air.Expression;
import org.shardspark.air.Machine;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.folder.OwnBatch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.ownair.OwnJson;
import org.shardspark.internal.ownair.OwnMachine;
import org.shardspark.internal.ownair.ShardWriter;

/** A user's own AIR with tables. Columns are by chip. */
public record OwnSample(
    OwnMachine machine, Map<String, List<int[]>> preprocessed, List<Shard> shards) {
  /** Machine files in version 1 of their format, each with the batch of its sample. */
  public static final Path STORED =
      Path.of(System.getProperty("shardspark.root"), "prover-core/src/test/resources/own-air-v1");

  private static final int RANGE = 8;

  /** The main columns and the public values. */
  public record Shard(Map<String, List<int[]>> tables, List<Integer> publicValues) {
    public List<int[]> columns(String chip) {
      return Objects.requireNonNull(tables.get(chip));
    }
  }

  public static OwnMachine stored(String name) {
    return OwnJson.read(new LocalFolder(Path.of(storedBatch(name) + ".json")), "");
  }

  /** Of either version. */
  public static Path storedBatch(String name) {
    boolean first = Files.exists(STORED.resolve(name));
    return (first ? STORED : STORED.resolveSibling("own-air-v2")).resolve(name);
  }

  public static String source(String name) throws IOException {
    return Files.readString(Path.of(storedBatch(name) + ".json"));
  }

  /**
   * SP1's "steps" or OpenVM's "ledger", whose balance goes from 100 to 130, stays there for a
   * shard, and ends at -20.
   */
  public static OwnSample linked(String name) {
    OwnMachine machine = stored(name);
    Field field = new OwnBatch(machine).field();
    int[] balances = {100, 130, 130, field.negate(20)};
    List<Shard> shards = new ArrayList<>();
    for (int shard = 0; shard + 1 < balances.length; shard++) {
      int opening = balances[shard];
      int closing = balances[shard + 1];
      int amount = field.subtract(closing, opening);
      Map<String, List<int[]>> tables =
          name.equals("steps")
              ? Map.of("entries", List.of(new int[] {amount}))
              : Map.of(
                  "entries", List.of(new int[] {opening, closing}, new int[] {amount, 0}),
                  "copy", List.of(new int[] {closing}));
      shards.add(new Shard(tables, List.of(opening, closing)));
    }
    return new OwnSample(machine, Map.of(), shards);
  }

  /** One shard, with neither preprocessed columns nor public values. */
  public static OwnSample of(OwnMachine machine, Map<String, List<int[]>> tables) {
    return new OwnSample(machine, Map.of(), List.of(new Shard(tables, List.of())));
  }

  /** It fits either system. The second shard has an empty chip. */
  public static OwnSample cubes(String system) {
    OwnMachine machine = stored("cubes").withSystem(system);
    OwnBatch batch = new OwnBatch(machine);
    int odd = batch.needsPowersOfTwo() ? 0 : 1;
    Map<String, List<int[]>> first = cubeTables(batch.field(), 32 + odd, 5);
    first.put("flags", List.of(column(2 + odd, row -> 1)));
    return new OwnSample(
        machine,
        Map.of("range table", List.of(column(RANGE, row -> row))),
        List.of(
            new Shard(first, List.of(5, 6)),
            new Shard(cubeTables(batch.field(), 1, 9), List.of(9, 0))));
  }

  /** Two chips read the public values. The second shard has an empty chip. */
  public static OwnSample fibonacci() {
    return new OwnSample(
        stored("fibonacci"),
        Map.of("squares", List.of(column(RANGE, row -> row))),
        List.of(fibonacciShard(3, 64, 4), fibonacciShard(4, 2, 0)));
  }

  /** Each of a chip's columns is sent on a bus of its own, and received in reverse by another. */
  public static OwnSample buses(int count) {
    Machine.Builder builder = Machine.builder("Buses");
    Chip from = builder.chip("from");
    Chip to = builder.chip("to");
    List<int[]> sent = new ArrayList<>();
    List<int[]> received = new ArrayList<>();
    for (int bus = 0; bus < count; bus++) {
      from.send("out", "bus " + bus, Expression.constant(1), List.of(from.column("c" + bus)));
      to.receive("in", "bus " + bus, Expression.constant(1), List.of(to.column("c" + bus)));
      sent.add(new int[] {bus, 100});
      received.add(new int[] {100, bus});
    }
    return of(OwnJson.parse(builder.build().toJson()), Map.of("from", sent, "to", received));
  }

  /** The least that a user can write: one chip of two columns, here with these constraints. */
  public static OwnMachine single(String... constraints) {
    String list =
        IntStream.range(0, constraints.length)
            .mapToObj(i -> "{\"name\": \"c%d\", \"zero\": \"%s\"}".formatted(i, constraints[i]))
            .collect(Collectors.joining(", "));
    return OwnJson.parse(
        """
        {"format": "shardspark-air", "version": 1, "name": "Single",
         "chips": [{"name": "main", "columns": ["x", "y"], "constraints": [%s]}]}
        """
            .formatted(list));
  }

  public static int[] column(int height, IntUnaryOperator cell) {
    return IntStream.range(0, height).map(cell).toArray();
  }

  /** Returns the folder. */
  public Path write(Path folder) throws IOException {
    Files.createDirectories(folder);
    OwnBatch batch = new OwnBatch(machine);
    OwnBatch.Shared shared;
    try (Backend backend = new CpuBackend(1)) {
      var heights = shards.stream().map(shard -> ShardWriter.heightsOf(shard.tables())).toList();
      shared = batch.setUp(heights, preprocessed, backend);
    }
    for (Map.Entry<String, byte[]> file : shared.files().entrySet()) {
      Files.write(folder.resolve(file.getKey()), file.getValue());
    }
    List<String> digests = new ArrayList<>();
    var values = machine.numbered(shards.stream().map(Shard::publicValues).toList());
    for (Shard shard : shards) {
      try (var output = Files.newOutputStream(folder.resolve(FileNames.trace(digests.size())))) {
        digests.add(batch.shardWriter().write(output, shard.tables(), values.get(digests.size())));
      }
    }
    Files.write(folder.resolve(FileNames.BATCH_INDEX), shared.index(digests));
    return folder;
  }

  @Override
  public String toString() {
    return machine.name() + " " + machine.system();
  }

  private static Map<String, List<int[]>> cubeTables(Field field, int height, int offset) {
    int[] x = column(height, row -> (3 * row + 2) % RANGE);
    Map<String, List<int[]>> tables = new HashMap<>();
    tables.put(
        "Würfel",
        List.of(
            x,
            column(height, row -> field.power(x[row], 3) + offset),
            column(height, row -> field.negate(16 * x[row] + 7))));
    tables.put("range table", List.of(uses(x)));
    return tables;
  }

  private static Shard fibonacciShard(int start, int terms, int powers) {
    int[] sequence = new int[terms + 1];
    for (int i = 0; i <= terms; i++) {
      sequence[i] = i == 0 ? start : i == 1 ? 1 : BABY_BEAR.add(sequence[i - 2], sequence[i - 1]);
    }
    int[] x = column(powers, row -> 2 * row + 1);
    return new Shard(
        Map.of(
            "powers", List.of(x, column(powers, row -> BABY_BEAR.power(x[row], 5))),
            "terms",
                List.of(
                    column(terms, row -> sequence[row]), column(terms, row -> sequence[row + 1])),
            "squares", List.of(uses(x), column(RANGE, row -> (row + 1) % RANGE + start))),
        List.of(start, sequence[terms]));
  }

  private static int[] uses(int[] values) {
    return column(RANGE, row -> (int) IntStream.of(values).filter(value -> value == row).count());
  }
}
