package org.shardspark.internal.storage;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.report.Waits;

/**
 * A run's hold on something in a folder, as an empty file {@code PREFIXPARTY-RUN}. The runs of one
 * party hold it together, and keep all others out. It asks no more of storage than that a listing
 * shows every finished write, so it holds on object stores too.
 *
 * <p>A run writes its file and then lists, so of two rivals at least one sees the other. That one
 * takes its file back and tries again. A run gives up only on a file that it sees while it has none
 * of its own, so the last of them never does.
 */
public record Claim(HadoopFolder folder, String prefix, String party, RunId run) {
  /** That of a claim on a whole folder. */
  static final String FOLDER = ".claim-";

  private static final int MAX_ROUNDS = 30;
  private static final int PAUSE_MILLIS_A_ROUND = 20;

  /**
   * Leaves no file if it throws.
   *
   * @param requireFree throws if an earlier holder has left what this party must not touch
   */
  public void take(Runnable requireFree, Supplier<BadInputException> taken) {
    for (int round = 1; round <= MAX_ROUNDS; round++) {
      requireFree.run();
      if (isAnothers()) {
        break;
      }
      if (tryOnce(requireFree)) {
        return;
      }
      int longest = round * PAUSE_MILLIS_A_ROUND;
      Waits.pause(Duration.ofMillis(ThreadLocalRandom.current().nextInt(longest)));
    }
    throw taken.get();
  }

  public void release() {
    Waits.despiteInterrupt(() -> folder.delete(name()));
  }

  /** Hidden files leave a folder free, except the one by which a bridge's export holds it. */
  static boolean occupiesFolder(String name) {
    return !name.startsWith(".") || name.equals(".shardspark-lock");
  }

  /** Asks nobody, so the party must hold the claim already. */
  void join() {
    folder.create(name(), new byte[0]);
  }

  /** The same party's claim, for another run. */
  Claim of(RunId other) {
    return new Claim(folder, prefix, party, other);
  }

  boolean stands() {
    return folder.has(name());
  }

  /** Beside a file of this party, a rival's may be one that is about to be taken back. */
  boolean isAnothers() {
    List<String> living = others().stream().filter(name -> !isDead(name)).toList();
    return !living.isEmpty() && living.stream().noneMatch(this::isAlly);
  }

  /** The party's other runs that have not given the claim up, killed ones included. */
  List<RunId> allies() {
    return others().stream()
        .filter(this::isAlly)
        .flatMap(name -> RunId.atEndOf(name).stream())
        .toList();
  }

  private boolean tryOnce(Runnable requireFree) {
    boolean won = false;
    try {
      join();
      List<String> rivals = rivals();
      if (rivals.stream().allMatch(Claim::isDead)) {
        rivals.forEach(folder::delete);
        // One listing may miss both a run's file and that of the task that has joined it.
        if (rivals().isEmpty()) {
          requireFree.run();
          won = true;
        }
      }
      return won;
    } finally {
      if (!won) {
        release();
      }
    }
  }

  private List<String> rivals() {
    return others().stream().filter(name -> !isAlly(name)).toList();
  }

  private List<String> others() {
    return folder.list().keySet().stream()
        .filter(name -> name.startsWith(prefix) && !name.equals(name()))
        .filter(name -> RunId.atEndOf(name).isPresent())
        .toList();
  }

  private boolean isAlly(String name) {
    return name.startsWith(prefix + party + "-");
  }

  private static boolean isDead(String name) {
    return RunId.atEndOf(name).filter(RunId::isDead).isPresent();
  }

  private String name() {
    return prefix + party + "-" + run;
  }
}
