package org.shardspark.internal.gpu;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.shardspark.internal.backend.HostBuffer;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.cuda.Context;
import org.shardspark.internal.cuda.HostPages;
import org.shardspark.internal.cuda.PinnedMemory;
import org.shardspark.internal.field.Bits;

/** Pinned buffers for traces. They are kept, because pinning takes longer than reading a shard. */
final class HostBufferPool implements Resource {
  /** Buffers grow in steps of up to 1/8 of their size, so that similar shards can share them. */
  private static final int LOG_STEPS = 3;

  /** The driver allocates less in a few hundredths of a second. */
  private static final int LARGE_BYTES = 64 << 20;

  /** Room for a node of a tree. One that took a shard's buffer would make the next pin anew. */
  private static final int NODE_BYTES = 128 << 20;

  private final Context context;
  private final List<HostBuffer> idle = new ArrayList<>();

  HostBufferPool(Context context) {
    this.context = context;
  }

  HostBuffer lend(int bytes) {
    HostBuffer memory = reuse(bytes).orElseGet(() -> pin(rounded(bytes)));
    ByteBuffer view = memory.bytes().slice(0, bytes).order(ByteOrder.LITTLE_ENDIAN);
    AtomicBoolean returned = new AtomicBoolean();
    return new HostBuffer() {
      @Override
      public ByteBuffer bytes() {
        return view;
      }

      @Override
      public void close() {
        if (!returned.getAndSet(true)) {
          keep(memory);
        }
      }
    };
  }

  @Override
  public synchronized void close() {
    idle.forEach(HostBuffer::close);
    idle.clear();
  }

  private HostBuffer pin(int bytes) {
    Optional<HostPages> pages =
        bytes < LARGE_BYTES ? Optional.empty() : HostPages.pinned(context, bytes);
    return pages.isPresent() ? pages.get() : new PinnedMemory(context, bytes);
  }

  private synchronized Optional<HostBuffer> reuse(int bytes) {
    List<HostBuffer> alike =
        idle.stream()
            .filter(kept -> (kept.bytes().capacity() > NODE_BYTES) == (rounded(bytes) > NODE_BYTES))
            .toList();
    for (HostBuffer kept : alike) {
      if (kept.bytes().capacity() >= bytes) {
        idle.remove(kept);
        return Optional.of(kept);
      }
    }
    // Dropping one that is too small keeps the buffers as few as the shards in memory at once.
    if (!alike.isEmpty()) {
      idle.remove(alike.get(0));
      alike.get(0).close();
    }
    return Optional.empty();
  }

  private synchronized void keep(HostBuffer memory) {
    idle.add(memory);
    idle.sort(Comparator.comparingInt(kept -> kept.bytes().capacity()));
  }

  private static int rounded(int bytes) {
    int step = Math.max(1 << 16, Integer.highestOneBit(bytes) >> LOG_STEPS);
    return (int) Math.min(Integer.MAX_VALUE, Bits.roundUp(bytes + 1L, step));
  }
}
