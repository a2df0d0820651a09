package org.shardspark.internal.driver;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.Utils;
import org.shardspark.grumpkin.Session;
import org.shardspark.internal.executor.DriverRpc;
import org.shardspark.internal.executor.Envelope;
import org.shardspark.internal.executor.ExecutorState;
import org.shardspark.internal.executor.Reply;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.warm.Warm;
import org.shardspark.internal.work.Scheduler;

/** Runs work as Spark's tasks, in the job group and with the tags of the thread that asks. */
public record SparkScheduler(JavaSparkContext spark) implements Scheduler {
  @Override
  public Session begin(Settings settings, Instant start, Consumer<String> progress) {
    Metrics unused = Metrics.of(spark.env());
    Envelope envelope =
        new Envelope(
            settings,
            start,
            spark.broadcast(new SerializableConfiguration(spark.hadoopConfiguration())));
    return new SparkJobs(this, envelope, progress);
  }

  @Override
  public Warm warm() {
    return ExecutorState.WARM;
  }

  @Override
  public String name() {
    return spark.master();
  }

  @Override
  public int slots() {
    SparkContext context = spark.sc();
    int now =
        context.maxNumConcurrentTasks(context.resourceProfileManager().defaultResourceProfile());
    // Such a cluster grows only as far as tasks wait.
    return Math.max(1, Utils.isDynamicAllocationEnabled(context.conf()) ? 2 * now : now);
  }

  @Override
  public int slotsOfEachRequest() {
    return Math.max(1, slots() / Math.max(1, load().requests()));
  }

  @Override
  public boolean hasFreeSlot() {
    return load().items() < slots();
  }

  @Override
  public Map<String, Double> cardSeconds() {
    return load().cardSeconds(this::hasExecutor);
  }

  Reply hear(String text) {
    Reply reply = Reply.decode(text);
    load().hear(reply.executor());
    return reply;
  }

  Load load() {
    return Load.of(spark.sc());
  }

  @Override
  public int maxAttempts() {
    return spark.sc().conf().getInt("spark.task.maxFailures", 4);
  }

  @Override
  public boolean hasExecutor(String id) {
    return spark.isLocal() || spark.sc().getExecutorIds().contains(id);
  }

  @Override
  public Optional<String> ownChoice(Settings settings) {
    return spark.isLocal()
        ? Optional.of(ExecutorState.choose(settings, 0).sentence(ExecutorState.describe()))
        : Optional.empty();
  }

  @Override
  public String ship(String location) {
    HadoopFolder file = HadoopFolder.at(Utils.resolveURI(location), spark.hadoopConfiguration());
    if (!file.isFile()) {
      throw new BadInputException(
          "%s names %s, which is no file.".formatted(Settings.BRIDGE, file));
    }
    spark.addFile(file.uri().toString());
    return file.name();
  }

  @Override
  public Mailbox openMailbox(ToLongFunction<String> receiver) {
    return new DriverRpc(
        spark.env(), String.class, (text, answer) -> answer.accept(receiver.applyAsLong(text)));
  }

  @Override
  public void count(Manifest.Shard shard, boolean kept) {
    Metrics.of(spark.env()).add(shard, kept);
  }
}
