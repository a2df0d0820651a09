package org.shardspark.internal.gpu;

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
    int driverVersion) {}
