package org.shardspark.internal.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.executor.Settings.Device.AUTO;
import static org.shardspark.internal.executor.Settings.Device.CPU;
import static org.shardspark.internal.executor.Settings.Device.GPU;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.executor.DeviceChoice.Cards;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.gpu.GpuInfo;

class DeviceChoiceTest {
  private static final List<GpuInfo> TWO = List.of(card(0), card(1));
  private static final Cards NONE = new Cards(List.of(), "There is no driver.", true, null);

  @Test
  void askingForTheCpuDoesNotLoadCuda() {
    Supplier<Cards> forbidden =
        () -> {
          throw new AssertionError();
        };

    assertThat(DeviceChoice.of(CPU, Optional.of("0"), 0, forbidden).gpu()).isEmpty();
  }

  @Test
  void autoSaysWhyItTakesTheCpu() {
    assertThat(DeviceChoice.of(AUTO, Optional.empty(), 0, () -> NONE).sentence("It"))
        .isEqualTo("It proves on the CPU, because no GPU was found. There is no driver.");
  }

  @Test
  void aCardThatIsAskedForOrAssignedHasNoFallback() {
    assertUnusable(GPU, Optional.empty(), NONE, "There is no driver.");
    assertUnusable(AUTO, Optional.of("0"), NONE, "There is no driver.");
  }

  @Test
  void aCardIsNotIgnoredForLackOfKernels() {
    assertUnusable(AUTO, Optional.empty(), new Cards(TWO, "", false, null), "no kernels");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"1||1", "3|3,5|0", "0|2, 0|1", "GPU-b|GPU-a,GPU-b|1"})
  void anAddressIsLookedUpAmongTheVisibleDevices(
      String address, @Nullable String visible, int ordinal) {
    Cards cards = new Cards(TWO, "", true, visible);

    assertThat(DeviceChoice.of(AUTO, Optional.of(address), 0, () -> cards).gpu())
        .contains(card(ordinal));
  }

  @Test
  void anAddressThatIsNotVisibleIsAFailure() {
    assertUnusable(AUTO, Optional.of("0"), new Cards(TWO, "", true, "3,5"), "assigned GPU 0");
    assertUnusable(AUTO, Optional.of("2"), new Cards(TWO, "", true, null), "assigned GPU 2");
  }

  @Test
  void withoutAddressesCallersSpreadOverTheCards() {
    Cards cards = new Cards(TWO, "", true, null);

    assertThat(
            IntStream.range(0, 3)
                .mapToObj(
                    i ->
                        DeviceChoice.of(GPU, Optional.empty(), i, () -> cards).gpu().orElseThrow()))
        .containsExactly(card(0), card(1), card(0));
  }

  private static void assertUnusable(
      Settings.Device wanted, Optional<String> address, Cards cards, String cause) {
    assertThatThrownBy(() -> DeviceChoice.of(wanted, address, 0, () -> cards))
        .isInstanceOf(DeviceException.class)
        .hasMessageContainingAll(cause, "--device cpu");
  }

  private static GpuInfo card(int ordinal) {
    return new GpuInfo(ordinal, "Card", 1L << 34, 9, 0, 12090);
  }
}
