package org.shardspark.internal.gpu.jit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class WeakMemoTest {
  @Test
  void aSlowKeyHoldsUpNoOtherAndIsComputedOnce() {
    List<String> computed = new CopyOnWriteArrayList<>();
    Semaphore begun = new Semaphore(0);
    Semaphore allowed = new Semaphore(0);
    WeakMemo<String, Integer> lengths =
        new WeakMemo<>(
            key -> {
              computed.add(key);
              if (key.equals("slow")) {
                begun.release();
                allowed.acquireUninterruptibly();
              }
              return key.length();
            });
    CompletableFuture<Integer> slow = CompletableFuture.supplyAsync(() -> lengths.get("slow"));
    begun.acquireUninterruptibly();

    assertThat(lengths.get("quick")).isEqualTo(5);
    allowed.release();

    assertThat(lengths.get("slow")).isEqualTo(slow.join()).isEqualTo(4);
    assertThat(computed).containsExactly("slow", "quick");
  }
}
