package org.shardspark.internal.backend;

import java.time.Duration;

/**
 * Hears of every kernel. With a listener, a stream waits after each launch, so that a fault names
 * the kernel that caused it and each kernel can be timed.
 */
public interface KernelListener {
  void ran(String kernel, Duration time);
}
