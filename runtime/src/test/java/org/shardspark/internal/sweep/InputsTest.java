package org.shardspark.internal.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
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
import org.shardspark.internal.bridge.VmConfig;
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

  @Test
  void theProgramsOwnFilesAreNoInputs(@TempDir Path inbox) throws IOException {
    HadoopFolder folder = HadoopFolder.at(inbox.toString(), HADOOP);
    for (String name : List.of("guest.elf", "openvm.toml", "input")) {
      Files.writeString(inbox.resolve(name), name);
    }
    Guest.File elf = Guest.File.of(folder.folder("guest.elf"));
    VmConfig config = Guest.File.of(folder.folder("openvm.toml")).asConfig();

    Inputs inputs = inputsOf(inbox, new Guest(elf, config, List.of(), null, List.of(), 1));

    assertThat(inputs.list()).map(HadoopFolder.Entry::name).containsExactly("input");
  }

  private static Inputs inputsOf(Path inbox) {
    Guest.File elf = Guest.File.of("guest", new byte[8]);
    return inputsOf(inbox, new Guest(elf, List.of(), null, List.of(), 1));
  }

  private static Inputs inputsOf(Path inbox, Guest program) {
    HadoopFolder folder = HadoopFolder.at(inbox.toString(), HADOOP);
    return new Inputs(
        new Inbox(folder, folder.folder("proofs")), program, Goal.CORE, TestSettings.ON_THE_CPU);
  }
}
