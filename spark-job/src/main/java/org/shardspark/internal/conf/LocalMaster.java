package org.shardspark.internal.conf;

import java.util.Objects;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A master URL whose executors run on the driver's machine. */
public sealed interface LocalMaster {
  /** The cores of one executor, or 0 for all processors. */
  int cores();

  /** {@code local[cores]}: the driver is the executor. Unless asked to, it retries no task. */
  record Threads(int cores, boolean retries) implements LocalMaster {
    private static final Pattern URL =
        Pattern.compile("local(?:\\[(\\*|[1-9]\\d{0,3})\\s*(,\\s*\\d+)?])?");

    public String withAttempts(String attempts) {
      return "local[%s,%s]".formatted(cores == 0 ? "*" : cores, attempts);
    }
  }

  /** {@code local-cluster[executors,cores,mebibytes]}: each executor has its own JVM. */
  record Cluster(int executors, int cores, int mebibytes) implements LocalMaster {
    private static final Pattern URL =
        Pattern.compile(
            "local-cluster\\[\\s*([1-9]\\d{0,3})\\s*,\\s*([1-9]\\d{0,3})\\s*,\\s*(\\d{1,8})\\s*]");
  }

  static Optional<LocalMaster> parse(String url) {
    Matcher threads = Threads.URL.matcher(url);
    if (threads.matches()) {
      String cores = Objects.requireNonNullElse(threads.group(1), "1");
      return Optional.of(
          new Threads(cores.equals("*") ? 0 : Integer.parseInt(cores), threads.group(2) != null));
    }
    Matcher cluster = Cluster.URL.matcher(url);
    IntUnaryOperator number = group -> Integer.parseInt(cluster.group(group));
    return cluster.matches()
        ? Optional.of(new Cluster(number.applyAsInt(1), number.applyAsInt(2), number.applyAsInt(3)))
        : Optional.empty();
  }
}
