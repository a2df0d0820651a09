package org.shardspark.internal.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.settings.TestSettings;
import org.shardspark.internal.storage.HadoopFolder;

class InputsTest {
  private static final Configuration HADOOP = new Configuration();

  @Test
  void anInputThatGrowsOrGoesAfterTheListingIsLeftForTheNextSweep(@TempDir Path inbox)
      throws IOException {
    for (String name : List.of("goes", "grows", "Thumbs.db", "grows~")) {
      Files.setLastModifiedTime(
          Files.writeString(inbox.resolve(name), "1"), FileTime.fromMillis(0));
    }
    Inputs inputs = inputsOf(inbox);
    List<HadoopFolder.Entry> listed = inputs.list();

    Files.delete(inbox.resolve("goes"));
    Files.writeString(inbox.resolve("grows"), "0", StandardOpenOption.APPEND);

    assertThat(listed)
        .map(entry -> inputs.take(entry, request -> fail("It was proved.")))
        .map(verdict -> verdict.name() + " " + verdict.state())
        .containsExactly("goes SKIPPED", "grows SKIPPED");
  }

  @Test
  void anInputIsTakenIfOnlyTheListingHasMilliseconds(@TempDir Path inbox) throws IOException {
    Files.setLastModifiedTime(Files.writeString(inbox.resolve("one"), "1"), FileTime.fromMillis(0));
    Files.createFile(Files.createDirectories(inbox.resolve("proofs/one")).resolve("notes"));
    HadoopFolder.Entry listed = new HadoopFolder.Entry("one", false, 1, Instant.ofEpochMilli(500));

    assertThatThrownBy(() -> inputsOf(inbox).take(listed, request -> fail("It was proved.")))
        .hasMessageContaining("holds notes");
  }

  private static Inputs inputsOf(Path inbox) {
    HadoopFolder folder = HadoopFolder.at(inbox.toString(), HADOOP);
    Guest program = new Guest(Guest.File.of("guest", new byte[8]), List.of(), null, List.of(), 1);
    return new Inputs(
        new Inbox(folder, folder.folder("proofs")), program, Goal.CORE, TestSettings.ON_THE_CPU);
  }
}
