package org.shardspark.internal.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramStoreTest {
  private static final int BYTES = 1000;

  @TempDir Path folder;
  private final List<String> made = new ArrayList<>();

  @Test
  void aProgramIsMadeOnceAndAgainIfItsFileIsDamaged() throws IOException {
    ProgramStore store = new ProgramStore(folder, 10 * BYTES);
    get(store, "a");
    get(store, "a");
    assertThat(made).containsExactly("a");

    Path file = files().get(0);
    byte[] sound = Files.readAllBytes(file);
    byte[] changed = sound.clone();
    changed[BYTES / 2] ^= 1;
    for (byte[] damaged : List.of(changed, Arrays.copyOf(sound, BYTES / 2), new byte[0])) {
      Files.write(file, damaged);
      get(store, "a");
      assertThat(file).hasBinaryContent(sound);
    }
    assertThat(made).hasSize(4);
  }

  @Test
  void theLeastRecentlyUsedGoAndNoOtherFile() throws IOException {
    ProgramStore store = new ProgramStore(folder, 5 * BYTES / 2);
    Path foreign = Files.write(folder.resolve("notes.bin"), new byte[10 * BYTES]);
    get(store, "a");
    get(store, "b");
    files().forEach(file -> assertThat(file.toFile().setLastModified(1000)).isTrue());
    get(store, "a");

    for (String name : List.of("c", "a", "c", "b")) {
      get(store, name);
    }

    assertThat(made).containsExactly("a", "b", "c", "b");
    assertThat(foreign).exists();
    assertThat(files()).hasSize(3);
  }

  @Test
  void aFolderThatCannotBeWrittenCostsOnlyTime() throws IOException {
    ProgramStore store = new ProgramStore(Files.createFile(folder.resolve("file")), BYTES);

    get(store, "a");
    get(store, "a");

    assertThat(made).containsExactly("a", "a");
  }

  private void get(ProgramStore store, String name) {
    byte[] contents = name.repeat(BYTES).getBytes(UTF_8);
    ByteBuffer found =
        store.get(
            name,
            () -> {
              made.add(name);
              return contents;
            });
    assertThat(found).isEqualTo(ByteBuffer.wrap(contents));
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
