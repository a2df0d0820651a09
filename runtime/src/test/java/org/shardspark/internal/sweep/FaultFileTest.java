package org.shardspark.internal.sweep;

import java.util.Arrays;
import org.shardspark.internal.failure.BadInputException;
import org.apache.hadoop.conf.Configuration;
import java.nio.file.Files;
import org.shardspark.internal.failure.GuestFaultException;
import org.shardspark.internal.storage.HadoopFolder;
import java.io.IOException;
import org.apache.commons.io.IOUtils;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.Test;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
class FaultFileTest {
  private static final String ATTEMPT = "5f".repeat(32);
  private static final String REASON =
      "Execution: The guest has trapped.\nIts last output was:\n    no such account";

  @TempDir Path folder;

  @Test
  void aStoredFaultHoldsForItsAttemptAlone() throws IOException {
    Files.write(file(), stored());
    assertThatThrownBy(of(ATTEMPT)::throwOrRemove)
        .isInstanceOf(GuestFaultException.class)
        .hasMessage(REASON);
    of("00".repeat(32)).throwOrRemove();
    assertThat(file()).doesNotExist();
  }

  @Test
  void writesTheStoredFormForItsOwnerAlone() throws IOException {
    of(ATTEMPT).record(new GuestFaultException(REASON));
    assertThat(file()).hasBinaryContent(stored());
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file())))
        .isEqualTo("rw-------");
  }

  @Test
  void aFileThatIsNoFaultStaysAndAnEmptyOneGoes() throws IOException {
    byte[] whole = stored();
    for (int length = 1; length < whole.length - 1; length++) {
      Files.write(file(), Arrays.copyOf(whole, length));
      assertThatThrownBy(of(ATTEMPT)::throwOrRemove)
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("Remove it");
      assertThat(file()).exists();
    }
    Files.write(file(), new byte[0]);
    of(ATTEMPT).throwOrRemove();
    assertThat(file()).doesNotExist();
  }

  private FaultFile of(String attempt) {
    return new FaultFile(HadoopFolder.at(folder.toString(), new Configuration()), attempt);
  }

  private Path file() {
    return folder.resolve(FaultFile.NAME);
  }

  private static byte[] stored() throws IOException {
    return IOUtils.resourceToByteArray("/fault-v1.json");
  }
}
