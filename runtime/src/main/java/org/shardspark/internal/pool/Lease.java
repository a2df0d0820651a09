package org.shardspark.internal.pool;

import java.util.function.Function;
import org.shardspark.internal.backend.device.Resource;

/** One holder's claim on a value of a {@link Pool}. */
public interface Lease<V> extends Resource {
  /** Waits for the value to open, and throws what this holder's opener threw. */
  V get();

  /** The same lease, on a view of the value. */
  default <W> Lease<W> map(Function<V, W> view) {
    return new Lease<>() {
      @Override
      public W get() {
        return view.apply(Lease.this.get());
      }

      @Override
      public void close() {
        Lease.this.close();
      }
    };
  }
}
