package org.shardspark.internal.cpu;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.HostBuffer;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.cpu.constraints.Programs;
import org.shardspark.internal.cpu.device.Workers;
import org.shardspark.internal.cpu.rows.RowFiller;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.host.VectorModule;

/** Proves on the processor, in the JVM's heap. */
public final class CpuBackend implements Backend {
  private final Workers workers;
  private final HeapBudget budget;
  private final Programs code = new Programs();
  private final RowFiller filler;

  /** Concurrent proofs share the threads. */
  public CpuBackend(int threads) {
    if (!VectorModule.isPresent()) {
      throw new BadInputException(
          "Proving on the CPU needs Java's Vector API. Start the JVM with --add-modules=%s."
              .formatted(VectorModule.NAME));
    }
    this.workers = new Workers(threads);
    this.filler = new RowFiller(workers);
    this.budget = new HeapBudget(Runtime.getRuntime().maxMemory());
  }

  @Override
  public String describe() {
    return workers.describe();
  }

  @Override
  public long room() {
    return budget.room();
  }

  @Override
  public long leastBytes(Footprint footprint) {
    return HeapBudget.leastBytes(footprint);
  }

  @Override
  public HostBuffer allocateHost(int bytes) {
    ByteBuffer buffer = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    return new HostBuffer() {
      @Override
      public ByteBuffer bytes() {
        return buffer;
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public Workspace open(Field field, Footprint footprint) {
    return new CpuWorkspace(field, workers, code, filler, budget.lease(footprint));
  }

  @Override
  public Workspace openResident(Field field, long bytes) {
    return new CpuWorkspace(field, workers, code, filler, budget.leaseResident(bytes));
  }

  @Override
  public void close() {
    workers.close();
  }
}
