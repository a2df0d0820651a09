package org.shardspark.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.failure.DeviceException;

class SlabPoolTest {
  private static final long MIB = 1 << 20;

  /** A card that fails the test when more is taken from it than the pool's capacity. */
  private static final class CountingCard implements SlabPool.Source {
    final Map<Long, Long> live = new HashMap<>();
    long allocations;
    long takenByOthers;

    @Override
    public long allocate(long bytes) {
      if (takenByOthers > 0 && used() + takenByOthers + bytes > 100 * MIB) {
        throw DeviceException.outOfMemory("full");
      }
      live.put(++allocations, bytes);
      assertThat(used()).isLessThanOrEqualTo(100 * MIB);
      return allocations;
    }

    private long used() {
      return live.values().stream().mapToLong(Long::longValue).sum();
    }

    @Override
    public void free(long address) {
      assertThat(live.remove(address)).isNotNull();
    }
  }

  private final CountingCard card = new CountingCard();
  private final SlabPool pool = new SlabPool(card, 100 * MIB);

  @Test
  void similarWorkSharesASlab() {
    pool.release(acquire(40 * MIB + 1));
    pool.release(acquire(40 * MIB + 1000));
    pool.release(acquire(MIB));

    assertThat(card.allocations).isEqualTo(1);
  }

  @Test
  void idleSlabsMakeRoomForLargerWork() {
    List.of(acquire(30 * MIB), acquire(30 * MIB), acquire(30 * MIB)).forEach(pool::release);

    assertThat(acquire(100 * MIB).bytes()).isEqualTo(100 * MIB);
  }

  @Test
  void workIsLeanIfItWouldNeverFit() {
    Footprint footprint = new Footprint(90 * MIB, 64 * MIB);
    SlabPool.Slab whole = pool.acquire(footprint, false);
    pool.release(whole);
    pool.acquire(Footprint.of(20 * MIB), true);

    assertThat(whole.bytes()).isGreaterThanOrEqualTo(footprint.bytes());
    assertThat(pool.acquire(footprint, false).bytes()).isEqualTo(footprint.leanBytes());
  }

  @Test
  void workIsLeanRatherThanWaiting() {
    Footprint footprint = new Footprint(64 * MIB, 32 * MIB);

    assertThat(pool.acquire(footprint, false).bytes()).isEqualTo(footprint.bytes());
    assertThat(pool.acquire(footprint, false).bytes()).isEqualTo(footprint.leanBytes());
  }

  @Test
  void workThatFitsIsAdmittedThoughItWouldNotFitLean() {
    Footprint footprint = new Footprint(96 * MIB, 110 * MIB);

    assertThat(pool.acquire(footprint, false).bytes()).isEqualTo(footprint.bytes());
  }

  @Test
  void workIsLeanWhileAnotherProcessHasItsRoom() {
    Footprint footprint = new Footprint(64 * MIB, 40 * MIB);
    List.of(acquire(10 * MIB), acquire(10 * MIB)).forEach(pool::release);
    card.takenByOthers = 61 * MIB;
    assertThatThrownBy(() -> pool.acquire(footprint, false)).hasMessage("full");

    card.takenByOthers = 60 * MIB;
    SlabPool.Slab lean = pool.acquire(footprint, false);
    pool.release(lean);
    card.takenByOthers = 0;

    assertThat(lean.bytes()).isEqualTo(footprint.leanBytes());
    assertThat(pool.acquire(footprint, false).bytes()).isEqualTo(footprint.bytes());
  }

  @Test
  void refusesWhatNeverFitsBesideTheResidents() {
    pool.acquire(Footprint.of(20 * MIB), true);

    assertThatThrownBy(() -> acquire(81 * MIB))
        .isInstanceOf(DeviceException.class)
        .hasMessageContainingAll("81 MiB", "80 MiB");
    assertThat(acquire(80 * MIB).bytes()).isEqualTo(80 * MIB);
  }

  @Test
  void manyThreadsStayWithinTheCapacity() {
    new SplittableRandom(3)
        .longs(2000, 1, 100 * MIB)
        .parallel()
        .forEach(bytes -> pool.release(acquire(bytes)));
    pool.close();

    assertThat(card.live).isEmpty();
  }

  @Test
  void waitsUntilRoomIsGivenBack() {
    SlabPool.Slab first = acquire(60 * MIB);
    CompletableFuture<SlabPool.Slab> second = inLine(Footprint.of(60 * MIB));
    assertThat(second).isNotDone();

    pool.release(first);

    assertThat(second.join()).isEqualTo(first);
  }

  @Test
  void smallWorkOvertakesOnlyWhileItLeavesTheFirstInLineItsRoom() {
    SlabPool.Slab running = acquire(40 * MIB);
    CompletableFuture<SlabPool.Slab> large = inLine(Footprint.of(70 * MIB));
    Footprint small = new Footprint(40 * MIB, 20 * MIB);

    SlabPool.Slab overtaker = pool.acquire(small, false);
    CompletableFuture<SlabPool.Slab> next = inLine(small);
    assertThat(overtaker.bytes()).isEqualTo(small.leanBytes());
    assertThat(next).isNotDone();

    pool.release(running);
    assertThat(large.join().bytes()).isEqualTo(70 * MIB);
    pool.release(overtaker);
    assertThat(next.join()).isEqualTo(overtaker);
  }

  @Test
  void workIsLeanIfThatLetsTheNextInLineRunBesideIt() {
    SlabPool.Slab running = acquire(96 * MIB);
    CompletableFuture<SlabPool.Slab> small = inLine(new Footprint(48 * MIB, 16 * MIB));
    CompletableFuture<SlabPool.Slab> large = inLine(Footprint.of(64 * MIB));

    pool.release(running);

    assertThat(small.join().bytes()).isLessThan(48 * MIB);
    assertThat(large.join().bytes()).isGreaterThanOrEqualTo(64 * MIB);
  }

  /** Returns once the work waits, or has been admitted. */
  private CompletableFuture<SlabPool.Slab> inLine(Footprint footprint) {
    CompletableFuture<SlabPool.Slab> slab = new CompletableFuture<>();
    Thread waiter =
        new Thread(() -> slab.completeAsync(() -> pool.acquire(footprint, false), Runnable::run));
    waiter.start();
    while (waiter.isAlive() && waiter.getState() != Thread.State.TIMED_WAITING) {
      Thread.onSpinWait();
    }
    return slab;
  }

  private SlabPool.Slab acquire(long bytes) {
    return pool.acquire(Footprint.of(bytes), false);
  }
}
