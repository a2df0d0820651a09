package org.shardspark.internal.executor;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.gpu.GpuInfo;
import org.shardspark.internal.gpu.Gpus;

/**
 * The device that a task proves on.
 *
 * @param gpu the card, or none for the CPU
 */
public record DeviceChoice(Optional<GpuInfo> gpu, String reason) {
  /**
   * What a process knows about its cards.
   *
   * @param whyNone a sentence, if {@code cards} is empty
   * @param visibleDevices the value of {@code CUDA_VISIBLE_DEVICES}
   */
  record Cards(
      List<GpuInfo> cards, String whyNone, boolean kernelsBuilt, @Nullable String visibleDevices) {
    static Cards ofThisProcess() {
      List<GpuInfo> cards = Gpus.visible();
      return new Cards(
          cards,
          cards.isEmpty() ? Gpus.whyNone() : "",
          Gpus.kernelsBuilt(),
          System.getenv("CUDA_VISIBLE_DEVICES"));
    }
  }

  /**
   * @param address the GPU that Spark assigned, if it did
   * @param spread otherwise, callers with different numbers get different cards where they can
   * @throws DeviceException if the job needs a GPU that this process cannot use
   */
  static DeviceChoice of(
      Settings.Device wanted, Optional<String> address, int spread, Supplier<Cards> discovery) {
    if (wanted == Settings.Device.CPU) {
      return new DeviceChoice(Optional.empty(), "it was asked for");
    }
    Cards found = discovery.get();
    if (found.cards().isEmpty()) {
      if (wanted == Settings.Device.AUTO && address.isEmpty()) {
        return new DeviceChoice(Optional.empty(), "no GPU was found. " + found.whyNone());
      }
      throw unusable("No GPU can be used. " + found.whyNone());
    }
    GpuInfo card =
        address
            .map(assigned -> assigned(assigned, found))
            .orElseGet(() -> found.cards().get(spread % found.cards().size()));
    Optional<String> shortcoming = card.shortcoming();
    if (shortcoming.isPresent()) {
      throw unusable(shortcoming.get());
    }
    if (!found.kernelsBuilt()) {
      throw unusable("There is a GPU, but this build has no kernels. Build again with nvcc.");
    }
    String unassigned = wanted == Settings.Device.GPU ? "it was asked for" : "it was found";
    return new DeviceChoice(
        Optional.of(card),
        address.map(assigned -> "Spark assigned address " + assigned).orElse(unassigned));
  }

  /** Addresses count the machine's cards, ordinals only those in CUDA_VISIBLE_DEVICES. */
  private static GpuInfo assigned(String address, Cards found) {
    String visible = found.visibleDevices();
    int ordinal =
        visible == null
            ? NumberUtils.toInt(address, -1)
            : List.of(visible.strip().split("\\s*,\\s*", -1)).indexOf(address);
    return found.cards().stream()
        .filter(card -> card.ordinal() == ordinal)
        .findFirst()
        .orElseThrow(
            () ->
                unusable(
                    "Spark assigned GPU %s, which this executor cannot see. Make its discovery script agree with CUDA_VISIBLE_DEVICES."
                        .formatted(address)));
  }

  private static DeviceException unusable(String problem) {
    return new DeviceException(problem + " To prove without one, use --device cpu.", false, null);
  }

  /** Such as "Executor 3 proves on GPU 0 (NVIDIA H200), because it was found." */
  public String sentence(String who) {
    return sentence(who, "proves");
  }

  String sentence(String who, String verb) {
    String device =
        gpu.map(card -> "GPU %d (%s)".formatted(card.ordinal(), card.name())).orElse("the CPU");
    return "%s %s on %s, because %s%s"
        .formatted(who, verb, device, reason, reason.endsWith(".") ? "" : ".");
  }
}
