package org.shardspark.internal.gpu.zerocheck;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.StructArray;
import org.shardspark.internal.gpu.device.Gpu;

/** Launches whose tables are on the card already, so that they can start with no delay. */
final class Launches implements Resource {
  private final Gpu gpu;
  private final List<Runnable> independent = new ArrayList<>();
  private final List<Runnable> allocating = new ArrayList<>();
  private final List<Resource> tables = new ArrayList<>();

  Launches(Gpu gpu) {
    this.gpu = gpu;
  }

  <T extends Record> StructArray<T> upload(Class<T> type, List<T> elements) {
    StructArray<T> table = gpu.upload(type, elements);
    tables.add(table);
    return table;
  }

  <A extends Record> void add(Kernel<A> kernel, Grid grid, A parameters) {
    independent.add(() -> gpu.launch(kernel, grid, parameters));
  }

  /** For one that takes memory for its own time, and so runs alone. */
  void addAllocating(Runnable launch) {
    allocating.add(launch);
  }

  void run() {
    gpu.queue().sideBySide(independent);
    allocating.forEach(Runnable::run);
  }

  @Override
  public void close() {
    tables.forEach(Resource::close);
  }
}
