package org.shardspark.internal.gpu;

import java.util.Optional;

/**
 * A card as this process sees it.
 *
 * @param driverVersion 1000·major + 10·minor of the newest CUDA that the driver supports
 */
public record GpuInfo(
    int ordinal,
    String name,
    long memoryBytes,
    int computeMajor,
    int computeMinor,
    int driverVersion) {
  private static final int LEAST_DRIVER_VERSION = 12_000;
  private static final int LEAST_COMPUTE_MAJOR = 8;

  /** Such as "12.4". */
  public String cudaVersion() {
    return driverVersion / 1000 + "." + driverVersion % 1000 / 10;
  }

  /** Why no shard can be proved on it, with the remedy. */
  public Optional<String> shortcoming() {
    if (driverVersion < LEAST_DRIVER_VERSION) {
      return Optional.of(
          "NVIDIA's driver is for CUDA %s, and the kernels need 12.0. Install version 525 or later."
              .formatted(cudaVersion()));
    }
    if (computeMajor < LEAST_COMPUTE_MAJOR) {
      return Optional.of(
          "The %s has compute capability %d.%d, and the kernels need 8.0. Use an Ampere card or a later one."
              .formatted(name, computeMajor, computeMinor));
    }
    if (memoryBytes < GpuBackend.LEAST_BYTES) {
      return Optional.of(
          "The %s has %d MiB of memory, and the smallest proof needs %d. Use a card with 12 GiB or more."
              .formatted(name, memoryBytes >> 20, GpuBackend.LEAST_BYTES >> 20));
    }
    return Optional.empty();
  }
}
