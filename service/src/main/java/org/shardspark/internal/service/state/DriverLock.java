package org.shardspark.internal.service.state;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.storage.Claim;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.RunId;
import org.slf4j.LoggerFactory;

/**
 * One driver's hold on a state folder. A {@link Claim} gives way at once to the successor of a
 * driver that was killed on this machine. Of another machine's driver that cannot be known, so the
 * holder also rewrites a file, its <em>pulse</em>, and loses the claim if that stands still.
 */
public final class DriverLock implements Resource {
  static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final String PREFIX = ".driver-";
  private static final String PULSE = ".pulse";
  private static final int BEATS_IN_PATIENCE = 15;
  private static final int PULSE_BYTES = 256;

  private final HadoopFolder folder;
  private final Duration patience;
  private final RunId run = RunId.fresh();
  private final Claim claim;
  private final ScheduledExecutorService heart =
      Executors.newSingleThreadScheduledExecutor(new DaemonThreads("shardspark-pulse"));
  private volatile long confirmedNanos;
  private volatile boolean lost;

  private DriverLock(HadoopFolder folder, Duration patience) {
    this.folder = folder;
    this.patience = patience;
    this.claim = new Claim(folder, PREFIX, run.nonce(), run);
  }

  /** Throws {@link BadInputException} if another driver is alive. */
  static DriverLock take(HadoopFolder folder, Duration patience, Consumer<String> log) {
    DriverLock lock = new DriverLock(folder, patience);
    lock.outlastRivals(log);
    lock.confirmedNanos = System.nanoTime();
    lock.claim.take(() -> {}, lock::taken);
    long beat = lock.beatTime().toMillis();
    var unused = lock.heart.scheduleWithFixedDelay(lock::beat, 0, beat, TimeUnit.MILLISECONDS);
    return lock;
  }

  /** While it is false, another driver may have taken over, so this one must decide nothing. */
  public boolean holds() {
    return !lost && System.nanoTime() - confirmedNanos < patience.toNanos() * 2 / 3;
  }

  public boolean isLost() {
    return lost;
  }

  @Override
  public void close() {
    lost = true;
    heart.shutdownNow();
    claim.release();
  }

  private void outlastRivals(Consumer<String> log) {
    List<String> rivals =
        folder.list().keySet().stream()
            .filter(name -> name.startsWith(PREFIX))
            .filter(name -> RunId.atEndOf(name).filter(id -> !id.isDead()).isPresent())
            .toList();
    if (rivals.isEmpty()) {
      return;
    }
    log.accept(
        "Another driver holds %s. This one takes over if that gives no sign of life for %d s."
            .formatted(folder, patience.toSeconds()));
    String first = pulse();
    for (int beat = 0; beat < BEATS_IN_PATIENCE && rivals.stream().anyMatch(folder::has); beat++) {
      Waits.pause(beatTime());
      if (!pulse().equals(first)) {
        throw taken();
      }
    }
    rivals.forEach(folder::delete);
    if (!pulse().equals(first)) {
      // It has woken at the last moment, and may have found its claim still there.
      Waits.pause(patience);
    }
  }

  private void beat() {
    long now = System.nanoTime();
    try {
      folder.write(PULSE, new ByteArrayInputStream((run + " " + now).getBytes(US_ASCII)));
      if (folder.has(PREFIX + run.nonce() + "-" + run)) {
        confirmedNanos = now;
      } else {
        lost = true;
        heart.shutdown();
      }
    } catch (RuntimeException | Error e) {
      LoggerFactory.getLogger(DriverLock.class).info("A beat of the pulse has failed", e);
    }
  }

  private String pulse() {
    return new String(folder.read(PULSE, PULSE_BYTES).orElse(new byte[0]), US_ASCII);
  }

  private Duration beatTime() {
    return patience.dividedBy(BEATS_IN_PATIENCE);
  }

  private BadInputException taken() {
    return new BadInputException(
        "Another driver is serving %s. Stop it first, or name another --state.".formatted(folder));
  }
}
