package org.shardspark.internal.gpu.device;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.KernelListener;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.cuda.Context;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Mirrors;
import org.shardspark.internal.cuda.PinnedMemory;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.Queue;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;

/**
 * A queue, and the way back for sums. Kernels add to counters on the device; the last block, or one
 * more launch, reduces them into pinned memory, which the host watches. See {@code sums.cuh}.
 */
public final class Channel implements Resource {
  @Mirrors("Sums::SLOTS")
  private static final int SLOTS = 32;

  @Mirrors("Sums::COPIES")
  private static final int COPIES = 16;

  /** The last counter is for the blocks that have ended. */
  private static final int COUNTER_BYTES = (COPIES * SLOTS * Ext.DEGREE + 1) * Long.BYTES;

  private static final Kernel<Publish> PUBLISH =
      new Kernel<>("sums", "publish_sums", Publish.class);

  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Where a launch adds its sums. */
  public record Sums(Pointer counters) {}

  /** Sums, and the host memory that their totals go to. */
  public record Mailbox(Sums sums, Pointer words, int ticket) {}

  private record Publish(Mailbox mailbox) {}

  private final Context context;
  private final Field field;
  private final Queue queue;
  private final PinnedMemory mailbox;
  private final long counters;
  private int ticket;

  public Channel(Context context, Field field, @Nullable KernelListener listener) {
    this.context = context;
    this.queue = new Queue(context, listener);
    this.field = field;
    this.mailbox = new PinnedMemory(context, SLOTS * Ext.DEGREE * Long.BYTES);
    this.counters = context.allocate(COUNTER_BYTES);
    mailbox.bytes().put(0, new byte[mailbox.bytes().capacity()]);
    reset();
  }

  public Field field() {
    return field;
  }

  public <A extends Record> void launch(Kernel<A> kernel, Grid grid, A parameters) {
    queue.launch(kernel.in(field), grid, parameters);
  }

  public Queue queue() {
    return queue;
  }

  public Sums sums() {
    return new Sums(Pointer.at(counters));
  }

  /** For a launch that is wanted only for what it stores. */
  public Sums noSums() {
    return new Sums(Pointer.NULL);
  }

  /** For the launch whose sums are to be collected next. */
  public Mailbox mailbox() {
    return new Mailbox(sums(), Pointer.at(mailbox.address()), ++ticket);
  }

  /** For a launch that is wanted only for what it stores. */
  public Mailbox noMailbox() {
    return new Mailbox(noSums(), Pointer.NULL, 0);
  }

  /** Queues the reduction of the first slots, which must be all that were added to. */
  public void publish(int slots) {
    launch(PUBLISH, Grid.of(1, slots * Ext.DEGREE), new Publish(mailbox()));
  }

  /** Waits for what was last published. */
  public Ext[] collect(int slots) {
    int[] words = new int[slots * Ext.DEGREE];
    queue.await(() -> readMailbox(words));
    Ext[] totals = new Ext[slots];
    Arrays.setAll(totals, slot -> field.ext(words, slot * Ext.DEGREE));
    return totals;
  }

  /** Ends the queued work, and forgets the sums of a round that was given up. */
  public void reset() {
    queue.fill(counters, COUNTER_BYTES / Integer.BYTES, 0);
    queue.finish();
  }

  @Override
  public void close() {
    queue.close();
    mailbox.close();
    context.free(counters);
  }

  private boolean readMailbox(int[] words) {
    for (int i = 0; i < words.length; i++) {
      long entry = (long) LONGS.getAcquire(mailbox.bytes(), i * Long.BYTES);
      if ((int) (entry >>> Integer.SIZE) != ticket) {
        return false;
      }
      words[i] = (int) entry;
    }
    return true;
  }
}
