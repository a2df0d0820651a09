package org.shardspark.internal.service.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.RunId;

class DriverLockTest {
  private static final Duration SHORT = Duration.ofMillis(300);

  @TempDir Path path;

  @Test
  void aSecondDriverIsRefusedUntilTheFirstHasStopped() {
    try (DriverLock first = DriverLock.take(folder(), SHORT, line -> {})) {
      assertThatThrownBy(() -> DriverLock.take(folder(), Duration.ofSeconds(6), line -> {}))
          .hasMessageContaining("Another driver is serving");
      await().until(first::holds);
    }
    DriverLock.take(folder(), DriverLock.PATIENCE, line -> fail(line)).close();
  }

  @Test
  void aSilentDriverOfAnotherMachineIsReplaced() throws IOException {
    Path claim =
        Files.createFile(
            path.resolve(".driver-a-" + new RunId("0".repeat(12), 1, 1, "0".repeat(12))));
    List<String> log = new ArrayList<>();

    try (DriverLock lock = DriverLock.take(folder(), SHORT, log::add)) {
      await().until(lock::holds);
      assertThat(claim).doesNotExist();
      assertThat(log).singleElement().asString().contains("no sign of life");
    }
  }

  @Test
  void aDriverThatWasReplacedNoticesIt() {
    try (DriverLock lock = DriverLock.take(folder(), SHORT, line -> {})) {
      folder().list().keySet().forEach(folder()::delete);

      await().until(lock::isLost);
      assertThat(lock.holds()).isFalse();
    }
  }

  @Test
  void aFolderOfOtherFilesOrOfAnotherVersionIsLeftAlone() throws IOException {
    Path other = Files.writeString(path.resolve("notes.txt"), "mine");
    assertThatThrownBy(() -> new StateFolder(folder()).lock(line -> {}))
        .hasMessageContaining("no service has written");
    assertThat(folder().list()).containsOnlyKeys(other.getFileName().toString());

    Files.writeString(
        path.resolve("service.json"), "{\"format\":\"shardspark-service\",\"version\":2}");
    assertThatThrownBy(() -> new StateFolder(folder()).lock(line -> {}))
        .hasMessageContaining("version 2");
  }

  private HadoopFolder folder() {
    return HadoopFolder.at(path.toUri(), new Configuration(false));
  }
}
