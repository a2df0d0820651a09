package org.shardspark.internal.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.collections4.iterators.PeekingIterator;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.TaskCompletionListener;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.table.QueryFailure;
import org.shardspark.internal.table.Source;
import org.shardspark.internal.work.Wire;
import scala.Tuple2;

/**
 * Shards on the executors. One shuffle brings each shard's blocks to one task, and every step reads
 * that shuffle again. Spark would retry what a task throws, so bad input travels as a result.
 */
final class SpreadShards implements Shards {
  /** The shard of a block whose bytes say why a part was refused. */
  private static final int REFUSAL = -1;

  private static final String DESCRIPTION = "spark.job.description";

  /** {@code text} is a step's result, or why the shard was refused. */
  private record Outcome(int shard, boolean refused, String text) {}

  private final JavaSparkContext spark;
  private final List<Input> inputs;
  private final JavaPairRDD<Integer, byte[]> byShard;

  SpreadShards(JavaSparkContext spark, List<Input> inputs, List<Source> sources) {
    this.spark = spark;
    this.inputs = inputs;
    JavaPairRDD<Integer, byte[]> blocks = blocks(0, sources.get(0));
    for (int number = 1; number < inputs.size(); number++) {
      blocks = blocks.union(blocks(number, sources.get(number)));
    }
    int tasks = Math.max(spark.defaultParallelism(), blocks.getNumPartitions());
    this.byShard = blocks.repartitionAndSortWithinPartitions(new HashPartitioner(tasks));
  }

  @Override
  public <T> SortedMap<Integer, T> map(String description, Step<T> step, Class<T> result) {
    // A refused part leaves shards short of rows, so its own cause comes first.
    List<Outcome> outcomes =
        collect(description, step).stream()
            .map(text -> Wire.decode(text, Outcome.class))
            .sorted(Comparator.comparingInt(Outcome::shard).thenComparing(Outcome::text))
            .toList();
    SortedMap<Integer, T> results = new TreeMap<>();
    for (Outcome outcome : outcomes) {
      if (outcome.refused()) {
        throw new BadInputException(outcome.text());
      }
      results.put(outcome.shard(), Wire.decode(outcome.text(), result));
    }
    return results;
  }

  private List<String> collect(String description, Step<?> step) {
    List<Input> all = inputs;
    String callersDescription = spark.getLocalProperty(DESCRIPTION);
    spark.setLocalProperty(DESCRIPTION, description);
    try {
      return byShard
          .mapPartitions(blocks -> run(all, step, new PeekingIterator<>(blocks)).iterator())
          .collect();
    } catch (Exception e) {
      // Scala throws SparkException without declaring it.
      throw QueryFailure.of("The import's job", e);
    } finally {
      spark.setLocalProperty(DESCRIPTION, callersDescription);
    }
  }

  private JavaPairRDD<Integer, byte[]> blocks(int number, Source source) {
    Input input = inputs.get(number);
    if (source instanceof Source.Spread spread) {
      return input
          .blaming(() -> spread.parts(spark, input.wanted()))
          .flatMapToPair(part -> convert(number, input, part));
    }
    List<Tuple2<Integer, byte[]>> blocks = new ArrayList<>();
    LocalShards.convert(number, input, (Source.Local) source, block -> blocks.add(pair(block)));
    long bytes = blocks.stream().mapToLong(block -> block._2().length).sum();
    return spark.parallelizePairs(blocks, (int) (bytes / Conversion.BYTES_AT_A_TIME) + 1);
  }

  private static Iterator<Tuple2<Integer, byte[]>> convert(
      int number, Input input, Source.Part part) {
    Conversion conversion;
    try {
      conversion = new Conversion(number, input, part);
    } catch (BadInputException e) {
      return List.of(pair(refusal(e))).iterator();
    }
    TaskContext.get()
        .addTaskCompletionListener((TaskCompletionListener) task -> conversion.close());
    return Stream.iterate(
            next(conversion),
            blocks -> !blocks.isEmpty(),
            blocks -> blocks.get(0).shard() == REFUSAL ? List.of() : next(conversion))
        .flatMap(List::stream)
        .map(SpreadShards::pair)
        .iterator();
  }

  private static List<Block> next(Conversion conversion) {
    try {
      return conversion.next();
    } catch (BadInputException e) {
      return List.of(refusal(e));
    }
  }

  /** Takes one shard at a time, and stops at the first that is refused. */
  private static List<String> run(
      List<Input> inputs, Step<?> step, PeekingIterator<Tuple2<Integer, byte[]>> blocks) {
    List<String> outcomes = new ArrayList<>();
    while (blocks.hasNext()) {
      int shard = blocks.peek()._1();
      try {
        Object result = step.apply(gather(inputs, shard, blocks));
        outcomes.add(Wire.encode(new Outcome(shard, false, Wire.encode(result))));
      } catch (BadInputException e) {
        return List.of(Wire.encode(new Outcome(shard, true, message(e))));
      }
    }
    return outcomes;
  }

  private static ShardTables.Sorted gather(
      List<Input> inputs, int shard, PeekingIterator<Tuple2<Integer, byte[]>> blocks) {
    if (shard == REFUSAL) {
      throw new BadInputException(new String(blocks.next()._2(), UTF_8));
    }
    ShardTables tables = new ShardTables(inputs, shard);
    while (blocks.hasNext() && blocks.peek()._1() == shard) {
      tables.add(new Block(shard, blocks.next()._2()));
    }
    return tables.sort();
  }

  private static Block refusal(BadInputException cause) {
    return new Block(REFUSAL, message(cause).getBytes(UTF_8));
  }

  private static String message(BadInputException cause) {
    return Objects.requireNonNull(cause.getMessage());
  }

  private static Tuple2<Integer, byte[]> pair(Block block) {
    return new Tuple2<>(block.shard(), block.bytes());
  }
}
