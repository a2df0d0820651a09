package org.shardspark.internal.device;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.gpu.GpuAddress;
import org.shardspark.internal.gpu.GpuInfo;
import org.shardspark.internal.gpu.Gpus;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.settings.Settings;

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
   * @param absent whether that is because it has none
   * @param assigned the ordinal of the card that Spark's address names
   */
  public record Cards(
      List<GpuInfo> cards,
      String whyNone,
      boolean absent,
      boolean kernelsBuilt,
      Optional<Integer> assigned) {
    public static Cards ofThisProcess(Optional<String> address) {
      try {
        // First, because the address can decide which cards CUDA shows.
        Optional<Integer> assigned = address.map(GpuAddress::new).flatMap(GpuAddress::find);
        List<GpuInfo> cards = Gpus.visible();
        return new Cards(
            cards,
            cards.isEmpty() ? Gpus.whyNone() : "",
            Gpus.areAbsent(),
            Gpus.kernelsBuilt(),
            assigned);
      } catch (DeviceException e) {
        if (e.deviceLost()) {
          throw e;
        }
        return new Cards(
            List.of(), Failure.sentence(e), false, Gpus.kernelsBuilt(), Optional.empty());
      }
    }
  }

  /**
   * Chooses among the cards that {@code discovery} finds.
   *
   * @param address the GPU that Spark assigned, if it did
   * @param spread otherwise, callers with different numbers get different cards where they can
   * @throws DeviceException if the job needs a GPU that this process cannot use
   */
  public static DeviceChoice of(
      Settings.Device wanted,
      Optional<String> address,
      int spread,
      Function<Optional<String>, Cards> discovery) {
    if (wanted == Settings.Device.CPU) {
      return new DeviceChoice(Optional.empty(), "it was asked for");
    }
    Cards found = discovery.apply(address);
    if (found.cards().isEmpty()) {
      if (wanted == Settings.Device.AUTO && address.isEmpty() && found.absent()) {
        return new DeviceChoice(Optional.empty(), "no GPU was found. " + found.whyNone());
      }
      throw unusable(
          "No GPU can be used%s. %s"
              .formatted(address.map(name -> " at address " + name).orElse(""), found.whyNone()));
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

  private static GpuInfo assigned(String address, Cards found) {
    return found
        .assigned()
        .map(found.cards()::get)
        .orElseThrow(
            () ->
                unusable(
                    "Spark assigned GPU %s, which does not name exactly one of the cards that this executor sees. Make its discovery script agree with CUDA_VISIBLE_DEVICES%s."
                        .formatted(
                            address,
                            address.startsWith("MIG-")
                                ? ", and give each executor one MIG instance"
                                : "")));
  }

  private static DeviceException unusable(String problem) {
    return new DeviceException(problem + " To prove without one, use --device cpu.", false, null);
  }

  /** Such as "Executor 3 proves on GPU 0 (NVIDIA H200), because it was found." */
  public String sentence(String who) {
    return sentence(who, "proves");
  }

  public String sentence(String who, String verb) {
    String device =
        gpu.map(card -> "GPU %d (%s)".formatted(card.ordinal(), card.name())).orElse("the CPU");
    return "%s %s on %s, because %s%s"
        .formatted(who, verb, device, reason, reason.endsWith(".") ? "" : ".");
  }
}
