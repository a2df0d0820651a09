package org.shardspark.internal.driver;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.spark.SparkContext;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.executor.ExecutorState;

/** What all requests together ask of one Spark context. Safe for many threads. */
final class Load {
  private static final Map<SparkContext, Load> BY_CONTEXT =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final Set<Share> shares = ConcurrentHashMap.newKeySet();
  private final Map<String, Map<String, Double>> secondsByExecutor = new ConcurrentHashMap<>();

  /** One request's part, until it is closed. */
  final class Share implements Resource {
    private final AtomicInteger items = new AtomicInteger();

    void submitted(int count) {
      items.addAndGet(count);
    }

    void arrived() {
      items.decrementAndGet();
    }

    @Override
    public void close() {
      shares.remove(this);
    }
  }

  static Load of(SparkContext spark) {
    return BY_CONTEXT.computeIfAbsent(spark, any -> new Load());
  }

  Share join() {
    Share share = new Share();
    shares.add(share);
    return share;
  }

  int requests() {
    return shares.size();
  }

  /** Those that run or wait. */
  int items() {
    return shares.stream().mapToInt(share -> share.items.get()).sum();
  }

  /** Replies may overtake each other. */
  void hear(ExecutorState.Status status) {
    Map<String, Double> known =
        secondsByExecutor.computeIfAbsent(status.id(), any -> new ConcurrentHashMap<>());
    status.busySeconds().forEach((device, seconds) -> known.merge(device, seconds, Math::max));
  }

  Map<String, Double> cardSeconds(Predicate<String> isAlive) {
    secondsByExecutor.keySet().removeIf(isAlive.negate());
    Map<String, Double> all = new TreeMap<>();
    secondsByExecutor.forEach(
        (id, devices) -> devices.forEach((name, seconds) -> all.put(id + "/" + name, seconds)));
    return all;
  }
}
