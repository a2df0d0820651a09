package org.shardspark.internal.device;

import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.report.Waits;

/**
 * An open back end with its provers, and the queues that limit how many shards it holds and proves
 * at once.
 */
public final class Device implements Resource {
  /** Something other than a prover that keeps memory on a device between tasks. */
  public interface Lodger extends Resource {
    /** A shard is coming, and may need all the device. */
    void giveWay();
  }

  /** A smaller shard, like a node, spends most of its turn on the host. */
  private static final long LARGE_SHARD_CELLS = 64_000_000;

  /** From so many proofs at once, the host is taken to have the cores for twice as many. */
  private static final int PROOFS_OF_A_LARGE_HOST = 3;

  private final Backend backend;
  private final Provers provers;
  private final Semaphore shards;
  private final Semaphore nodes;
  private final Turns proofs;
  private final int placesOfALargeShard;
  private final AtomicInteger heldShards = new AtomicInteger();
  private @Nullable Lodger lodger;

  Device(DeviceKey key, Backend backend, BusyClock clock) {
    boolean isCard = key.ordinal().isPresent();
    int proofsAtOnce = isCard ? key.settings().proofsPerGpu() : 1;
    this.backend = backend;
    this.provers = new Provers(backend, proofsAtOnce);
    int tasksAtOnce = isCard ? key.settings().tasksPerGpu() : 1;
    this.shards = new Semaphore(tasksAtOnce, true);
    this.nodes = new Semaphore(tasksAtOnce, true);
    this.placesOfALargeShard = proofsAtOnce >= PROOFS_OF_A_LARGE_HOST ? 2 : 1;
    this.proofs = new Turns(proofsAtOnce * placesOfALargeShard, clock);
  }

  /** For work that is no proof, which finds no idle prover's key in its way. */
  public Backend vacated() {
    provers.closeIdle();
    return backend;
  }

  public Backend backend() {
    return backend;
  }

  public Provers provers() {
    return provers;
  }

  /** The device's one lodger, which moves in on first use. */
  public synchronized <L extends Lodger> L lodger(Class<L> type, Supplier<L> opener) {
    if (lodger == null) {
      lodger = opener.get();
    }
    return type.cast(lodger);
  }

  public boolean holdsShards() {
    return heldShards.get() > 0;
  }

  /** Waits until one more task may hold host memory, for as long as the result is open. */
  public Resource admitTask() {
    return admit(shards);
  }

  /** The same for a shard, whose proof may need all the card. */
  public Resource admitShard() {
    return admitProof(shards);
  }

  /** The same for a node of a tree. Nodes are small, and queue apart from shards. */
  public Resource admitNode() {
    return admitProof(nodes);
  }

  private static Resource admit(Semaphore queue) {
    Waits.permit(queue);
    return queue::release;
  }

  private Resource admitProof(Semaphore queue) {
    Resource task = admit(queue);
    heldShards.incrementAndGet();
    Resource shard =
        () -> {
          heldShards.decrementAndGet();
          task.close();
        };
    try {
      movedIn().ifPresent(Lodger::giveWay);
      return shard;
    } catch (RuntimeException e) {
      shard.close();
      throw e;
    }
  }

  /**
   * Waits for a turn to prove, which lasts until the result is closed. Proofs that all ran at once
   * would all end at once, and leave the card idle while their successors were read.
   */
  public Resource takeTurn() {
    return proofs.take(placesOfALargeShard, /* urgent= */ false);
  }

  /** The same for a shard of a known size. */
  public Resource takeTurn(long cells) {
    return cells < LARGE_SHARD_CELLS ? proofs.take(1, /* urgent= */ false) : takeTurn();
  }

  /** The same for a node, which goes before shards, so that few are left after the last shard. */
  public Resource takeNodeTurn() {
    return proofs.take(1, /* urgent= */ true);
  }

  @Override
  public void close() {
    Optional<Lodger> last = movedIn();
    provers.closeThen(
        () -> {
          try (backend) {
            last.ifPresent(Lodger::close);
          }
        });
  }

  private synchronized Optional<Lodger> movedIn() {
    return Optional.ofNullable(lodger);
  }
}
