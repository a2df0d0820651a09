package org.shardspark.internal.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.air.Links;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.testing.machines.OwnSample;

/** The shards of the stored batches with links, in every order. The second changes no value. */
class LinkedChainTest {
  @ParameterizedTest
  @ValueSource(strings = {"steps", "ledger"})
  void onlyTheWholeRunInItsOrderPasses(String name) {
    Batch batch = Batch.open(new LocalFolder(OwnSample.storedBatch(name)));
    Links fixed = batch.keyedMachine().links().orElseThrow();
    Links open =
        new Links(
            fixed.shard(),
            fixed.shards(),
            List.of(new Links.Pair(0, 1, Optional.empty(), Optional.empty())));
    List<List<Integer>> values = publicValues(batch);
    List<Supplier<Optional<Chain>>> chains =
        List.of(
            batch.keyedMachine()::chain,
            () -> batch.keyedMachine().chain(List.of()),
            () ->
                Optional.of(new LinkedChain(open, List.of("", ""), batch.keyedMachine().field())));

    for (Supplier<Optional<Chain>> chain : chains) {
      assertThat(ordersOfUpTo(5))
          .filteredOn(
              order ->
                  catchThrowableOfType(
                          InvalidException.class, () -> run(chain.get(), values, order))
                      == null)
          .containsExactly("012");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          12   | Shard 0 does not fit the run: it has opening = 130, and the machine starts at 100.
          01   | The run ends at shard 1, but it has closing = 130, and the machine ends at -20.
          021  | Shard 2 does not fit the run: it has opening = 130, and shard 1 has closing = -20.
          02   | Shard 1 does not fit the run: it was made as shard 2 of 3.
          """)
  void aBrokenLinkIsNamed(String order, String sentence) {
    Batch batch = Batch.open(new LocalFolder(OwnSample.storedBatch("ledger")));

    assertThatThrownBy(() -> run(batch.keyedMachine().chain(), publicValues(batch), order))
        .hasMessage(sentence);
  }

  private static List<String> ordersOfUpTo(int length) {
    List<String> orders = new ArrayList<>(List.of(""));
    for (int i = 0; orders.get(i).length() < length; i++) {
      for (int shard = 0; shard < 3; shard++) {
        orders.add(orders.get(i) + shard);
      }
    }
    return orders;
  }

  private static List<List<Integer>> publicValues(Batch batch) {
    return IntStream.range(0, batch.shardCount())
        .mapToObj(shard -> batch.readShard(shard, ByteBuffer::allocate).publicValues())
        .toList();
  }

  private static void run(Optional<Chain> chain, List<List<Integer>> values, String order) {
    ChainVerifier verifier = new ChainVerifier(chain);
    order.chars().forEach(digit -> verifier.add(values.get(digit - '0')));
    verifier.finish();
  }
}
