package org.shardspark.internal.shard;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** This process's memory as Linux counts it: the heap, pinned buffers and the CUDA driver. */
final class HostMemory {
  private static final Path STATUS = Path.of("/proc/self/status");
  private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");

  private HostMemory() {}

  /** The most that has been resident, or 0 on a system that does not say. */
  static long peakBytes() {
    try {
      Matcher peak = PEAK.matcher(Files.readString(STATUS));
      return peak.find() ? Long.parseLong(peak.group(1)) << 10 : 0;
    } catch (IOException notLinux) {
      return 0;
    }
  }
}
