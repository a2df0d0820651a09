package org.shardspark.internal.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.exchange.Hub;
import org.shardspark.internal.exchange.Link;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.split.Reducer;

/**
 * What the driver answers to the members of a split. Proofs are deterministic, so with it each
 * member can prove again alone, and have the device to itself.
 */
@SuppressWarnings("ArrayRecordComponent")
record Recording(List<int[][]> answers, int[] sentWords) {
  /** Runs {@code member} on a thread for each of the members. */
  static Recording of(int members, Consumer<Reducer> member) {
    Recording recording = new Recording(new ArrayList<>(), new int[members]);
    ExecutorService threads = Executors.newCachedThreadPool(new DaemonThreads("shardspark-member"));
    try (Hub hub = new Hub(1, members)) {
      CompletionService<Boolean> ended = new ExecutorCompletionService<>(threads);
      for (int index = 0; index < members; index++) {
        Reducer link = recording.record(hub, index);
        Future<Boolean> unused = ended.submit(() -> member.accept(link), true);
      }
      for (int index = 0; index < members; index++) {
        Waits.result(ended.take());
      }
      return recording;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The benchmark was interrupted.");
    } finally {
      threads.shutdown();
    }
  }

  Reducer replay(int member) {
    Iterator<int[][]> next = answers.iterator();
    return new Link(message -> next.next(), member, sentWords.length);
  }

  /** What the busiest member sends and receives, without the RPC's own headers. */
  long mostBytes() {
    long received = answers.stream().flatMap(Arrays::stream).mapToLong(words -> words.length).sum();
    return Integer.BYTES * (received + Arrays.stream(sentWords).max().orElseThrow());
  }

  private Reducer record(Hub hub, int member) {
    return new Link(
        message -> {
          CompletableFuture<Object> pending = new CompletableFuture<>();
          sentWords[member] += message.length;
          hub.receive(message, pending::complete);
          Object answer = Waits.result(pending);
          if (member == 0 && answer instanceof int[][] words) {
            answers.add(words);
          }
          return answer;
        },
        member,
        sentWords.length);
  }
}
