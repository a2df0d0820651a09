package org.shardspark.internal.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.shardspark.internal.backend.Footprint;

@Timeout(60)
class HeapBudgetTest {
  private final HeapBudget budget = new HeapBudget(100);

  @Test
  void admitsWorkThatFitsTogether() {
    assertThat(budget.lease(new Footprint(60, 30)).isLean()).isFalse();
    assertThat(budget.lease(new Footprint(40, 30)).isLean()).isFalse();
  }

  @Test
  void workIsLeanOnlyWhileResidentMemoryLeavesNoRoom() {
    Footprint footprint = new Footprint(60, 30);
    HeapBudget.Lease key = budget.leaseResident(50);
    try (HeapBudget.Lease lease = budget.lease(footprint)) {
      assertThat(lease.isLean()).isTrue();
    }

    key.close();
    key.close();

    assertThat(budget.lease(footprint).isLean()).isFalse();
  }

  @Test
  void workThatNeverFitsWaitsToRunAlone() throws InterruptedException, ExecutionException {
    HeapBudget.Lease first = budget.lease(Footprint.of(1));
    FutureTask<HeapBudget.Lease> second = new FutureTask<>(() -> budget.lease(Footprint.of(500)));

    startUntilBlocked(second);
    assertThat(second).isNotDone();
    first.close();

    assertThat(second.get().isLean()).isTrue();
  }

  @Test
  void anInterruptEndsTheWait() {
    budget.lease(Footprint.of(60));
    FutureTask<HeapBudget.Lease> second = new FutureTask<>(() -> budget.lease(Footprint.of(60)));

    startUntilBlocked(second).interrupt();

    assertThatThrownBy(second::get).hasCauseInstanceOf(CancellationException.class);
  }

  private static Thread startUntilBlocked(Runnable work) {
    Thread thread = new Thread(work);
    thread.start();
    while (thread.isAlive() && thread.getState() != Thread.State.WAITING) {
      Thread.onSpinWait();
    }
    return thread;
  }
}
