package org.shardspark.internal.importer;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.IntStream;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.OwnBatch;
import org.shardspark.internal.ownair.CountedColumn;
import org.shardspark.internal.ownair.Counting;
import org.shardspark.internal.table.Header;

/** The surveys of all shards, which agree with each other. */
final class Surveys {
  private final List<Survey> shards;
  private final boolean ownPublicValues;
  private final Counting counting;

  Surveys(
      OwnBatch batch,
      List<Input> inputs,
      List<CountedColumn> counted,
      SortedMap<Integer, Survey> found) {
    if (found.values().stream().allMatch(survey -> survey.heights().isEmpty())) {
      throw new BadInputException("The traces have no rows. Give them some.");
    }
    for (int shard = 0; shard <= found.lastKey(); shard++) {
      Survey survey = found.get(shard);
      if (survey == null || survey.heights().isEmpty()) {
        throw new BadInputException(
            "No trace has rows in shard %s, and the last shard is %s. Number them from 0, with no gap."
                .formatted(shard, found.lastKey()));
      }
    }
    this.shards = List.copyOf(found.values());
    this.counting = new Counting(batch.machine(), batch.field(), counted, preprocessed());
    this.ownPublicValues =
        inputs.stream().anyMatch(input -> input.isPublicValues() && input.shardColumn() != null);
    for (int shard = 0; shard < shards.size(); shard++) {
      batch.checkShard(shard, counting.heights(shards.get(shard).heights()));
      comparePreprocessed(shard);
      if (publicValues(shard).size() < batch.machine().publicValues().size()) {
        throw new BadInputException(
            "The public values have no row for shard %s. Give them one.".formatted(shard));
      }
    }
  }

  List<Map<String, Integer>> heights() {
    return shards.stream().map(Survey::heights).map(counting::heights).toList();
  }

  Counting counting() {
    return counting;
  }

  Map<String, List<int[]>> preprocessed() {
    return shards.get(0).preprocessed();
  }

  List<List<Integer>> publicValues() {
    return IntStream.range(0, shards.size()).mapToObj(this::publicValues).toList();
  }

  private List<Integer> publicValues(int shard) {
    return shards.get(ownPublicValues ? shard : 0).publicValues();
  }

  private void comparePreprocessed(int shard) {
    Map<String, List<String>> first = shards.get(0).preprocessedDigests();
    shards
        .get(shard)
        .preprocessedDigests()
        .forEach(
            (chip, digests) -> {
              if (!digests.equals(first.get(chip))) {
                throw new BadInputException(
                    "Chip %s has other preprocessed columns in shard %s than in shard 0. Make them the same in every shard."
                        .formatted(Header.quote(chip), shard));
              }
            });
  }
}
