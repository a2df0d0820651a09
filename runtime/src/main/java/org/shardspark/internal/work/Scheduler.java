package org.shardspark.internal.work;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.warm.Warm;

/**
 * Finds machines for work, and tries again what fails there. Several requests may use it at once.
 */
public interface Scheduler {
  /** The work of one request. Closing it cancels what is left. */
  interface Session extends Resource {
    /**
     * Returns at once. {@code arrivals} is called on any thread, and must not wait. A supplier
     * throws if its item has failed for good.
     */
    <R> void submit(Wave<R> wave, Consumer<Supplier<Arrival<R>>> arrivals);
  }

  record Arrival<R>(int index, R result) {}

  /** Takes messages from executors until it is closed, and then fails them. */
  interface Mailbox extends Resource {
    String name();
  }

  /**
   * Opens the session of a request.
   *
   * @param start the instant that timelines count from
   * @param progress takes whole lines, from more than one thread
   */
  Session begin(Settings settings, Instant start, Consumer<String> progress);

  /** What this process keeps. */
  Warm warm();

  /** For messages. */
  String name();

  /** How many items it could soon run at once. */
  int slots();

  /** An even share of those. A request that keeps to it does not make another wait for long. */
  int slotsOfEachRequest();

  /** Whether another item would start at once. */
  boolean hasFreeSlot();

  /**
   * For each device of the living executors, by its name, how long a proof had been on it when its
   * executor last answered.
   */
  Map<String, Double> cardSeconds();

  int maxAttempts();

  boolean hasExecutor(String id);

  /** The sentence on the device that will prove, if that is this process's own. */
  Optional<String> ownChoice(Settings settings);

  /** Sends a file to every executor, and returns its name there. */
  String ship(String location);

  /** {@code receiver} takes one message at a time, and must not wait. */
  Mailbox openMailbox(ToLongFunction<String> receiver);

  /** Adds a shard to the application's metrics. */
  void count(Manifest.Shard shard, boolean kept);
}
