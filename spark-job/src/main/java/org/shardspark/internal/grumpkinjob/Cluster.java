package org.shardspark.internal.grumpkinjob;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.driver.TaskStream;
import org.shardspark.internal.executor.ExecutorState;
import org.shardspark.internal.executor.Tasks;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFile;
import org.shardspark.internal.work.Wire;

/** Runs stages of tasks that each reduce a range to a small value. */
public final class Cluster {
  /** A task's work. What it returns travels as JSON. */
  interface Work extends Serializable {
    Object run(Range range, CurveTask task, Configuration hadoop);
  }

  /**
   * Some items, and the executor that each part of them would best go to, if any.
   *
   * @param writes whether a failure waits for the other tasks, so that their files can be removed
   */
  record Stage(String name, long items, List<List<String>> places, boolean writes) {
    static Stage anywhere(String name, long items, int parts, boolean writes) {
      return new Stage(name, items, Collections.nCopies(parts, List.of()), writes);
    }
  }

  record Result<T>(T value, String place) {}

  private record Reply(@Nullable Failure failure, String value, String choice, String place) {}

  private record Body(
      long items,
      int parts,
      Settings settings,
      Broadcast<SerializableConfiguration> hadoop,
      Work work)
      implements TaskStream.Task {
    @Override
    public String run(TaskContext context) {
      Range range = Range.part(items, parts, context.partitionId());
      return Wire.encode(
          Tasks.attempt(
              "Range " + context.partitionId(),
              settings,
              context,
              watchdog -> CurveTask.run(settings, context, watchdog, task -> reply(range, task)),
              failure -> new Reply(failure, "", "", "")));
    }

    private Reply reply(Range range, CurveTask task) {
      String value = Wire.encode(work.run(range, task, hadoop.value().value()));
      return new Reply(null, value, task.choice(), ExecutorState.place());
    }
  }

  private final JavaSparkContext spark;
  private final Settings settings;
  private final Consumer<String> progress;
  private final Broadcast<SerializableConfiguration> hadoop;
  private final Set<String> choices = new HashSet<>();

  /** {@code progress} takes whole lines, from more than one thread. */
  public Cluster(JavaSparkContext spark, Settings settings, Consumer<String> progress) {
    this.spark = spark;
    this.settings = settings;
    this.progress = progress;
    this.hadoop = spark.broadcast(new SerializableConfiguration(spark.hadoopConfiguration()));
  }

  public JavaSparkContext spark() {
    return spark;
  }

  /** For an input of so many elements. It does not depend on the executors, which come and go. */
  int parts(long elements, long items) {
    long bySize = Math.min(Settings.MAX_COUNT, (elements - 1) / CurveTask.LONGEST_PIECE + 1);
    long wanted = settings.partitions() > 0 ? settings.partitions() : bySize;
    return (int) Math.max(1, Math.min(wanted, items));
  }

  /**
   * The results in order. Of several failures it throws the first range's, with the least index.
   */
  <T> List<Result<T>> run(Stage stage, Class<T> type, Work work) {
    int parts = stage.places().size();
    progress.accept(
        "%s, in %s on %s.".formatted(stage.name(), Words.count(parts, "range"), spark.master()));
    TaskStream.Names names = new TaskStream.Names(stage.name(), part -> "Range " + part);
    Body body = new Body(stage.items(), parts, settings, hadoop, work);
    Map<Integer, Reply> replies = new HashMap<>();
    List<Result<T>> results = new ArrayList<>();
    try (TaskStream tasks = TaskStream.submitNear(spark, names, stage.places(), body, progress)) {
      for (int part = 0; part < parts; part++) {
        while (stage.writes() ? replies.size() < parts : !replies.containsKey(part)) {
          TaskStream.Result next = tasks.next();
          replies.put(next.partition(), Wire.decode(next.text(), Reply.class));
        }
        results.add(accept(Objects.requireNonNull(replies.get(part)), type));
      }
    }
    return results;
  }

  /** Tasks that ran one after another may have seen different versions of a file. */
  void requireUnchanged(ElementFile file) {
    HadoopFile.Version now = HadoopFile.at(file.uri(), spark.hadoopConfiguration()).version();
    if (!now.equals(new HadoopFile.Version(file.bytes(), file.marks()))) {
      throw file.changed();
    }
  }

  private <T> Result<T> accept(Reply reply, Class<T> type) {
    if (reply.failure() != null) {
      throw reply.failure().toException();
    }
    if (choices.add(reply.choice())) {
      progress.accept(reply.choice());
    }
    return new Result<>(Wire.decode(reply.value(), type), reply.place());
  }
}
