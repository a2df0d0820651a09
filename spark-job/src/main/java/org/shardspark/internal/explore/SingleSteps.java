package org.shardspark.internal.explore;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.check.Member;
import org.shardspark.internal.check.ShardChecker;
import org.shardspark.internal.driver.SparkScheduler;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.shard.DeviceStep;
import org.shardspark.internal.singlestep.ChipColumns;
import org.shardspark.internal.singlestep.FirstRound;
import org.shardspark.internal.singlestep.PartialSums;
import org.shardspark.internal.singlestep.Polynomials;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.system.ShardProver;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.Witness;
import org.shardspark.internal.transcript.Challenger;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Scheduler;
import org.slf4j.LoggerFactory;

/** Steps of a proof on their own. Each is one task, on the device that would prove. */
public record SingleSteps(JavaSparkContext spark, Settings settings) {
  private static final int MAX_CHUNKS = 4096;
  private static final int PIECE_CELLS = 1 << 22;

  public int[] cosetDft(Polynomials columns, int shift) {
    if (shift <= 0 || shift >= columns.field().p()) {
      throw new BadInputException(
          "%s is no shift. Give one from 1 to %s.".formatted(shift, columns.field().p() - 1));
    }
    return cells("The DFT", backend -> columns.evaluate(backend, shift));
  }

  public List<Integer> commit(Polynomials columns) {
    return boxed(cells("The commitment", backend -> cellsOf(columns.commit(backend))));
  }

  public List<Integer> commit(HadoopFolder folder, int shard) {
    RemoteBatch remote = RemoteBatch.of(spark, folder);
    return boxed(cells("The commitment", backend -> commit(remote.open(), shard, backend)));
  }

  public PartialSums zerocheck(HadoopFolder folder, String chip, int shard, int chunkRows) {
    int height = ChipRows.height(Batch.open(folder), chip, shard);
    if (chunkRows < 2
        || Integer.bitCount(chunkRows) > 1
        || (height - 1) / chunkRows >= MAX_CHUNKS) {
      throw new BadInputException(
          "Chip \"%s\" has %s rows, and cannot be cut into chunks of %s. Give a power of two from %s on."
              .formatted(
                  chip,
                  height,
                  chunkRows,
                  Math.max(2, (1 << Bits.logCeiling(height)) / MAX_CHUNKS)));
    }
    RemoteBatch remote = RemoteBatch.of(spark, folder);
    return run(
        new DeviceStep<>(
            "The zerocheck",
            PartialSums.class,
            backend -> firstRound(remote.open(), chip, shard, chunkRows, backend)));
  }

  private static int[] commit(Batch batch, int shard, Backend backend) {
    try (ShardProver prover =
        batch.keyedMachine().openProver(backend, batch.readPreprocessed(ByteBuffer::allocate))) {
      return cellsOf(prover.commit(batch.readShard(shard, ByteBuffer::allocate)));
    }
  }

  private static PartialSums firstRound(
      Batch batch, String chip, int shard, int chunkRows, Backend backend) {
    PackedTrace fixed = batch.readPreprocessed(ByteBuffer::allocate);
    Witness witness = batch.readShard(shard, ByteBuffer::allocate);
    ShardChecker checker = batch.keyedMachine().checker(fixed);
    Function<List<Integer>, Member> member =
        publicValues ->
            checker.members(witness.tables(), publicValues).stream()
                .filter(each -> each.chip().name().equals(chip))
                .findFirst()
                .orElseThrow();
    Challenger challenger = new Challenger(batch.keyedMachine().field());
    batch.digest().chars().forEach(challenger::observe);
    return ChipColumns.lend(
        backend,
        witness,
        fixed,
        member.apply(witness.publicValues()).chip(),
        (columns, publicValues) ->
            new FirstRound(member.apply(publicValues), columns, challenger)
                .sum(backend, chunkRows, PIECE_CELLS));
  }

  private int[] cells(String name, DeviceStep.Step<int[]> step) {
    return run(new DeviceStep<>(name, int[].class, step));
  }

  private <R> R run(DeviceStep<R> step) {
    Scheduler.Session session =
        new SparkScheduler(spark)
            .begin(settings, Instant.now(), LoggerFactory.getLogger(SingleSteps.class)::warn);
    try (Graph graph = new Graph(session, "a proof")) {
      return graph.await(graph.add(step));
    }
  }

  private static int[] cellsOf(Digest digest) {
    return IntStream.range(0, Digest.LENGTH).map(digest::word).toArray();
  }

  private static List<Integer> boxed(int[] cells) {
    return IntStream.of(cells).boxed().toList();
  }
}
