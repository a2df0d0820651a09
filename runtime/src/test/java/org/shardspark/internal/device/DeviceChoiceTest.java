package org.shardspark.internal.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.settings.Settings.Device.AUTO;
import static org.shardspark.internal.settings.Settings.Device.CPU;
import static org.shardspark.internal.settings.Settings.Device.GPU;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.device.DeviceChoice.Cards;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.gpu.GpuInfo;
import org.shardspark.internal.settings.Settings;

class DeviceChoiceTest {
  private static final List<GpuInfo> TWO = List.of(card(0), card(1));
  private static final Cards NONE =
      new Cards(List.of(), "There is no driver.", true, true, Optional.empty());

  @Test
  void askingForTheCpuDoesNotLoadCuda() {
    Function<Optional<String>, Cards> forbidden =
        address -> {
          throw new AssertionError();
        };

    assertThat(DeviceChoice.of(CPU, Optional.of("0"), 0, forbidden).gpu()).isEmpty();
  }

  @Test
  void autoSaysWhyItTakesTheCpu() {
    assertThat(DeviceChoice.of(AUTO, Optional.empty(), 0, address -> NONE).sentence("It"))
        .isEqualTo("It proves on the CPU, because no GPU was found. There is no driver.");
  }

  @Test
  void aCardThatIsAskedForOrAssignedHasNoFallback() {
    assertUnusable(GPU, Optional.empty(), NONE, "There is no driver.");
    assertUnusable(AUTO, Optional.of("0"), NONE, "There is no driver.");
  }

  @Test
  void aCardIsNotIgnoredForLackOfKernels() {
    assertUnusable(AUTO, Optional.empty(), two(false), "no kernels");
  }

  @Test
  void aCardIsNotIgnoredBecauseCudaDoesNotStart() {
    Cards broken = new Cards(List.of(), "It did not load.", false, true, Optional.empty());

    assertUnusable(AUTO, Optional.empty(), broken, "It did not load.");
  }

  @Test
  void anAssignedCardIsTaken() {
    Cards cards = new Cards(TWO, "", false, true, Optional.of(1));

    assertThat(DeviceChoice.of(AUTO, Optional.of("GPU-b"), 0, address -> cards).gpu())
        .contains(card(1));
  }

  @Test
  void anAddressThatIsNotVisibleIsAFailure() {
    assertUnusable(AUTO, Optional.of("2"), two(true), "assigned GPU 2");
  }

  @Test
  void withoutAddressesCallersSpreadOverTheCards() {
    Cards cards = two(true);

    assertThat(
            IntStream.range(0, 3)
                .mapToObj(
                    i ->
                        DeviceChoice.of(GPU, Optional.empty(), i, any -> cards)
                            .gpu()
                            .orElseThrow()))
        .containsExactly(card(0), card(1), card(0));
  }

  private static void assertUnusable(
      Settings.Device wanted, Optional<String> address, Cards cards, String cause) {
    assertThatThrownBy(() -> DeviceChoice.of(wanted, address, 0, any -> cards))
        .isInstanceOf(DeviceException.class)
        .hasMessageContainingAll(cause, "--device cpu");
  }

  private static Cards two(boolean kernelsBuilt) {
    return new Cards(TWO, "", false, kernelsBuilt, Optional.empty());
  }

  private static GpuInfo card(int ordinal) {
    return new GpuInfo(ordinal, "Card", 1L << 34, 9, 0, Integer.MAX_VALUE);
  }
}
