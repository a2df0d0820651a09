package org.shardspark.internal.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.GuestFaultException;
import org.shardspark.internal.storage.HadoopFolder;

class FaultFileTest {
  private static final Configuration HADOOP = new Configuration();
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
    return new FaultFile(HadoopFolder.at(folder.toString(), HADOOP), attempt);
  }

  private Path file() {
    return folder.resolve(FaultFile.NAME);
  }

  private static byte[] stored() throws IOException {
    return IOUtils.resourceToByteArray("/fault-v1.json");
  }
}
