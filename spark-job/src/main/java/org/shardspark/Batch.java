package org.shardspark;

import static org.shardspark.internal.api.PublicFailures.translating;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.shardspark.internal.driver.SparkScheduler;
import org.shardspark.internal.explore.Summary;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.BatchIndex;
import org.shardspark.internal.request.BatchRequest;
import org.shardspark.internal.request.CheckRequest;
import org.shardspark.internal.request.Watcher;
import org.shardspark.internal.sql.TraceFrame;
import org.shardspark.internal.storage.HadoopFolder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A folder with a machine, a key and the traces of some shards.
 *
 * <pre>{@code
 * Batch batch = shardspark.batch("examples/fibonacci");
 * batch.trace("Add").show();
 * Report report = batch.check();
 * Proofs proofs = batch.prove("proofs");
 * }</pre>
 */
public final class Batch {
  private static final Logger LOG = LoggerFactory.getLogger(Shardspark.class);

  private final Shardspark owner;
  private final HadoopFolder folder;
  private final BatchIndex index;

  Batch(Shardspark owner, HadoopFolder folder) {
    this.owner = owner;
    this.folder = folder;
    this.index = BatchIndex.read(folder);
  }

  /** A whole URI. */
  public String location() {
    return folder.location();
  }

  public int shardCount() {
    return index.shards().size();
  }

  /** As {@link Proofs#keyDigest}. */
  public String keyDigest() {
    return index.setup().key();
  }

  /** As {@link Proofs#machineDigest}. */
  public String machineDigest() {
    return index.setup().machine();
  }

  /** From the headers of its files. */
  public Inspection inspect() {
    return translating(() -> new Inspection(Summary.of(unchanged())));
  }

  /** Checks every constraint and lookup on the executors. An invalid trace is no exception. */
  public Report check() {
    return translating(() -> check(LOG::info));
  }

  /** As {@link #check}, in the background. */
  public Job<Report> startChecking() {
    return new Job<>(owner.context(), shardCount(), this::check);
  }

  /**
   * Proves and verifies every shard on the executors. Progress goes to the logger of {@link
   * Shardspark} and to Spark's UI. The exception of an invalid trace has a {@linkplain
   * ShardsparkException#report report}.
   *
   * @param out a new or empty folder, or that of an earlier run on this batch, which is resumed
   */
  public Proofs prove(String out) {
    return prove(out, Mode.CORE);
  }

  /** The same in another mode, which takes SP1's bridge and a batch that it has exported. */
  public Proofs prove(String out, Mode mode) {
    return translating(() -> prove(out, mode, LOG::info));
  }

  /** As {@link #prove(String)}, in the background. */
  public Job<Proofs> startProving(String out) {
    return startProving(out, Mode.CORE);
  }

  /** As {@link #prove(String, Mode)}, in the background. */
  public Job<Proofs> startProving(String out, Mode mode) {
    return new Job<>(owner.context(), shardCount(), watcher -> prove(out, mode, watcher));
  }

  /**
   * A chip's rows in all shards, which the executors read when they are used. The columns are
   * {@code _shard}, {@code _row}, the main ones and the preprocessed ones, all of type long. One
   * that has no name of its own is called {@code main[i]} or {@code preprocessed[i]}.
   */
  public Dataset<Row> trace(String chip) {
    return translating(() -> trace(chip, IntStream.range(0, shardCount()).boxed().toList()));
  }

  /** The same in one shard, without reading the others. */
  public Dataset<Row> trace(String chip, int shard) {
    return translating(() -> trace(chip, List.of(existing(shard))));
  }

  /** The eight elements of the commitment to a shard's main columns, which its proof will have. */
  public List<Integer> commit(int shard) {
    return translating(() -> owner.steps().commit(unchanged(), existing(shard)));
  }

  /**
   * The first round of a zerocheck on one chip, summed apart for each chunk of its rows.
   *
   * @param chunkRows a power of two from 2 on, which makes at most 4,096 chunks
   */
  public Zerocheck zerocheck(String chip, int shard, int chunkRows) {
    return translating(
        () ->
            new Zerocheck(owner.steps().zerocheck(unchanged(), chip, existing(shard), chunkRows)));
  }

  @Override
  public String toString() {
    return "Batch " + folder;
  }

  private Report check(Watcher watcher) {
    return new Report(
        new CheckRequest(unchanged(), owner.settings())
            .run(new SparkScheduler(owner.context()), watcher));
  }

  private Proofs prove(String out, Mode mode, Watcher watcher) {
    HadoopFolder proofs = owner.folder(out);
    BatchRequest job = new BatchRequest(unchanged(), proofs, mode.goal(), owner.settings());
    return Proofs.made(proofs, job.run(new SparkScheduler(owner.context()), watcher));
  }

  private Dataset<Row> trace(String chip, List<Integer> shards) {
    return TraceFrame.of(owner.session(), unchanged(), chip, shards);
  }

  private HadoopFolder unchanged() {
    if (!BatchIndex.read(folder).equals(index)) {
      throw new BadInputException(folder + " has changed since it was opened. Open it again.");
    }
    return folder;
  }

  private int existing(int shard) {
    if (shard < 0 || shard >= shardCount()) {
      throw new BadInputException(
          "%s has no shard %d. Name one from 0 to %d.".formatted(folder, shard, shardCount() - 1));
    }
    return shard;
  }
}
