package org.shardspark.internal.service.intake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.service.sdk.SdkKey;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.Upload;
import org.shardspark.internal.storage.HadoopFolder;

/** Registrations for which the executors have no time while the client waits. */
class ProgramsTest {
  private static final SdkKey KEY = new SdkKey("ab".repeat(32), "0x" + "cd".repeat(32), "01");

  private final CompletableFuture<Boolean> executors = new CompletableFuture<>();
  @TempDir Path folder;

  @Test
  void anUncheckedProgramIsItsSignersAloneUntilItsFirstRequestChecksIt() {
    try (Programs programs =
        new Programs(
            HadoopFolder.at(folder.toUri(), new Configuration(false)),
            this::keyDigestOf,
            Duration.ZERO)) {
      Guest.File right = Guest.File.of("right", KEY.bytes());
      programs.register("0xbad", KEY, Guest.File.of("wrong", new byte[] {2}));
      assertThat(programs.knownTo("0xbad", KEY.hash())).contains(KEY);
      assertThat(programs.knownTo("0xgood", KEY.hash())).isEmpty();
      programs.register("0xgood", KEY, right);
      assertThat(programs.checked(KEY.hash())).isEmpty();

      executors.complete(true);

      assertThatThrownBy(() -> programs.elfOf(orderOf("0xbad")))
          .hasMessageContaining("not that of the ELF");
      assertThat(programs.elfOf(orderOf("0xgood")).digest()).isEqualTo(right.digest());
      assertThat(programs.checked(KEY.hash())).contains(KEY);
      assertThat(folder.toFile().list())
          .containsExactlyInAnyOrder(KEY.hash() + ".elf", KEY.hash() + ".json");
    }
  }

  /** A program is its own key. */
  private String keyDigestOf(Guest.File elf) {
    Waits.result(executors);
    return Guest.File.of(elf.source()).digest();
  }

  private static Order orderOf(String signer) {
    return new Order(
        "",
        signer,
        KEY.hash(),
        KEY.programKey(),
        Goal.Mode.CORE,
        0,
        0,
        0,
        new Upload("", "", 0, 0, signer, 0),
        0);
  }
}
