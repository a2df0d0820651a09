package org.shardspark.internal.exchange;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The driver's side of one attempt's exchanges. It answers a gang once all its members have sent
 * their parts, and no thread waits here until then. Tasks 0 to size − 1 are the first gang.
 *
 * <p>An answer is an {@code int[][]}, or a {@code String} that says why there will be none.
 */
public final class Hub implements AutoCloseable {
  private record Waiting(Message message, Consumer<Object> answer) {}

  private static final class Gang {
    final SortedMap<Integer, Waiting> waiting = new TreeMap<>();
    int sequence;
  }

  private final int size;
  private final List<Gang> gangs;
  private @Nullable String ended;

  public Hub(int gangs, int size) {
    this.size = size;
    this.gangs = Stream.generate(Gang::new).limit(gangs).toList();
  }

  public synchronized void receive(int[] encoded, Consumer<Object> answer) {
    Message message = Message.decode(encoded);
    Gang gang = gangs.get(message.task() / size);
    if (ended == null && !fits(message, gang)) {
      end("The executors that split the shard are out of step.");
    }
    if (ended != null) {
      answer.accept(ended);
      return;
    }
    gang.waiting.put(message.task(), new Waiting(message, answer));
    if (gang.waiting.size() == size) {
      int[][] parts =
          gang.waiting.values().stream()
              .map(member -> member.message().words())
              .toArray(int[][]::new);
      gang.sequence++;
      answerAll(gang, message.isSum() ? new int[][] {total(parts)} : parts);
    }
  }

  @Override
  public synchronized void close() {
    end("This attempt at the shard is over.");
  }

  private static boolean fits(Message message, Gang gang) {
    if (message.sequence() != gang.sequence || gang.waiting.containsKey(message.task())) {
      return false;
    }
    return gang.waiting.values().stream()
        .map(Waiting::message)
        .allMatch(
            other ->
                other.isSum() == message.isSum()
                    && (!other.isSum() || other.words().length == message.words().length));
  }

  /** Extension elements add coefficient by coefficient. */
  private static int[] total(int[][] parts) {
    int[] total = new int[parts[0].length];
    for (int[] part : parts) {
      Arrays.setAll(total, i -> KOALA_BEAR.add(total[i], part[i]));
    }
    return total;
  }

  private void end(String reason) {
    ended = reason;
    gangs.forEach(gang -> answerAll(gang, reason));
  }

  private static void answerAll(Gang gang, Object answer) {
    gang.waiting.values().forEach(member -> member.answer().accept(answer));
    gang.waiting.clear();
  }
}
