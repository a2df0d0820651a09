package org.shardspark.internal.gpu;

import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.cuda.Card;
import org.shardspark.internal.cuda.Driver;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.failure.DeviceException;

/** Finds the cards of this process. It loads the driver, but creates no context. */
public final class Gpus {
  private Gpus() {}

  public static List<GpuInfo> visible() {
    try {
      Driver.initialise();
    } catch (DeviceException none) {
      return List.of();
    }
    return IntStream.range(0, Driver.deviceCount()).mapToObj(Gpus::describe).toList();
  }

  /** A sentence, for when {@link #visible} is empty. */
  public static String whyNone() {
    try {
      Driver.initialise();
      return "The driver reports no card.";
    } catch (DeviceException e) {
      return String.valueOf(e.getMessage());
    }
  }

  public static boolean kernelsBuilt() {
    return Kernel.areBuilt();
  }

  private static GpuInfo describe(int ordinal) {
    Card card = new Card(ordinal);
    return new GpuInfo(
        ordinal,
        card.name(),
        card.memoryBytes(),
        card.computeMajor(),
        card.computeMinor(),
        Driver.version());
  }
}
