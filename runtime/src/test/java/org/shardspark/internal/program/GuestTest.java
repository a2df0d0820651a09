package org.shardspark.internal.program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.bridge.VmConfig;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.settings.TestSettings;
import org.shardspark.internal.storage.HadoopFolder;

class GuestTest {
  private static final Settings FULL_SIZE = TestSettings.withSizes(402_653_184, 24);

  @TempDir Path folder;

  /** These are in the {@code batch.digest} of stored folders. */
  @Test
  void hasTheDigestOfVersion1() throws IOException {
    assertThat(digest(null))
        .isEqualTo("c3a108dbd48094462e69beefcefb203aa637b4bffbf2d7e42b9b16b6702e0cbb");
    assertThat(digest(null, "7"))
        .isEqualTo("8445d25aee564aa62a63b9a32f04056f1e7ef93f8ac056ae4de04f83b63ce444");
    assertThat(digest("sp1", "7"))
        .isEqualTo("202bc5512be2c77ada9fdcb23ff283e2a0c214a02e2997c3d2ecbd0df95b5634");
  }

  @Test
  void itsDigestTellsBuffersApart() throws IOException {
    assertThat(
            List.of(
                digest(null),
                digest(null, ""),
                digest(null, "ab"),
                digest(null, "a", "b"),
                digest(null, "b", "a")))
        .doesNotHaveDuplicates();
  }

  @Test
  void itsDigestTellsProofsApart() throws IOException {
    Guest.File elf = file("program");
    List<Guest.File> both = List.of(file("a"), file("b"));

    assertThat(
            List.of(
                new Guest(elf, List.of(), null, List.of(), 1),
                new Guest(elf, both, null, List.of(), 1),
                new Guest(elf, List.of(), null, both, 1),
                new Guest(elf, List.of(), null, List.of(both.get(1), both.get(0)), 1),
                new Guest(elf, both.subList(0, 1), null, both.subList(1, 2), 1)))
        .map(guest -> guest.digest(FULL_SIZE))
        .doesNotHaveDuplicates();
  }

  @Test
  void onlyTheDigestOfAnOpenVmProgramHasTheStackingHeight() throws IOException {
    Settings lower = TestSettings.withSizes(FULL_SIZE.shardCells(), 19);
    Guest sp1 = new Guest(file("\177ELF\2"), List.of(), null, List.of(), 1);
    Guest openVm = new Guest(file("\177ELF\1"), List.of(), null, List.of(), 1);

    assertThat(sp1.digest(lower)).isEqualTo(sp1.digest(FULL_SIZE));
    assertThat(openVm.digest(lower)).isNotEqualTo(openVm.digest(FULL_SIZE));
  }

  @Test
  void theConfigurationIsPartOfTheProgram() throws IOException {
    Guest.File elf = file("\177ELF\1");
    List<Guest> guests =
        Stream.of(null, new VmConfig("a", ""), new VmConfig("a", "[app_vm_config.keccak]"))
            .map(config -> new Guest(elf, config, List.of(), null, List.of(), 1).on(elf))
            .toList();

    assertThat(guests).map(Guest::programDigest).doesNotHaveDuplicates();
    assertThat(guests).map(guest -> guest.digest(FULL_SIZE)).doesNotHaveDuplicates();
  }

  @Test
  void aVmExeIsKnownByItsNameOrItsConfiguration() throws IOException {
    VmConfig config = new VmConfig("openvm.toml", "");
    Guest.File named = Guest.File.of("guest.VMEXE", new byte[8]);

    assertThat(
            List.of(
                new Guest(named, List.of(), null, List.of(), 1),
                new Guest(file("bits"), config, List.of(), null, List.of(), 1)))
        .allMatch(guest -> guest.system().label().equals("openvm"));
    assertThatThrownBy(new Guest(file("\177ELF\2"), config, List.of(), null, List.of(), 1)::check)
        .hasMessageContaining("has no openvm.toml");
  }

  private String digest(@Nullable String format, String... buffers) throws IOException {
    Guest.File[] stdin = new Guest.File[buffers.length];
    for (int i = 0; i < stdin.length; i++) {
      stdin[i] = file(buffers[i]);
    }
    return new Guest(file("program"), List.of(stdin), format, List.of(), 1).digest(FULL_SIZE);
  }

  private Guest.File file(String contents) throws IOException {
    Path file = Files.writeString(Files.createTempFile(folder, null, null), contents);
    return Guest.File.of(HadoopFolder.at(file.toUri(), new Configuration()));
  }
}
