package org.shardspark.internal.gpu;

import java.nio.file.Path;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.KernelListener;

/**
 * How to use a card.
 *
 * @param memoryBytes the most that the process may take on it, the CUDA context included; by
 *     default, all that it needs
 * @param kernelCache a folder for kernels that are compiled at run time
 */
public record GpuOptions(
    int ordinal, OptionalLong memoryBytes, Path kernelCache, @Nullable KernelListener listener) {
  public GpuOptions(int ordinal, OptionalLong memoryBytes, Path kernelCache) {
    this(ordinal, memoryBytes, kernelCache, null);
  }
}
