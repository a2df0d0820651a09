package org.shardspark.internal.check;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.shardspark.internal.field.Field;

/**
 * Finds a tuple that is not received as often as it is sent, in two passes. The first sums
 * count·fingerprint in buckets; a bucket with such a tuple is zero with a chance of about 2^−31.
 * The second keeps a {@link Tally} for each tuple of one bucket that is not zero.
 */
final class BalanceCheck {
  private static final int LOG_BUCKETS = 16;

  private final Field field;

  BalanceCheck(Field field) {
    this.field = field;
  }

  Optional<String> imbalance(List<Rows> shard) {
    int[] sums =
        shard.parallelStream()
            .collect(() -> new int[1 << LOG_BUCKETS], this::addRows, this::addSums);
    return IntStream.range(0, sums.length)
        .filter(bucket -> sums[bucket] != 0)
        .boxed()
        .findFirst()
        .map(bucket -> unbalanced(shard, bucket).describe());
  }

  private void addRows(int[] sums, Rows rows) {
    new LookupScan(rows)
        .run(
            (fingerprint, count, lookup, offset) -> {
              int bucket = bucket(fingerprint);
              sums[bucket] = field.reduce(sums[bucket] + (fingerprint & 0xffffffffL) * count);
            });
  }

  private void addSums(int[] sums, int[] more) {
    Arrays.setAll(sums, bucket -> field.add(sums[bucket], more[bucket]));
  }

  private static Tally unbalanced(List<Rows> shard, int bucket) {
    Map<Long, Tally> tallies =
        shard.parallelStream()
            .collect(
                LinkedHashMap::new,
                (all, rows) -> tallyRows(all, rows, bucket),
                (all, more) -> more.forEach((key, tally) -> all.merge(key, tally, Tally::plus)));
    return tallies.values().stream()
        .filter(tally -> tally.surplus() != 0)
        .findFirst()
        .orElseThrow();
  }

  private static void tallyRows(Map<Long, Tally> tallies, Rows rows, int bucket) {
    LookupScan scan = new LookupScan(rows);
    scan.run(
        (fingerprint, count, lookup, offset) -> {
          if (bucket(fingerprint) == bucket) {
            Tally.Use use = new Tally.Use(rows.table(), scan.row(offset), lookup);
            tallies.merge(
                fingerprint, Tally.of(use, scan.tuple(lookup, offset), count), Tally::plus);
          }
        });
  }

  private static int bucket(long fingerprint) {
    return (int) (fingerprint >>> (Long.SIZE - LOG_BUCKETS));
  }
}
