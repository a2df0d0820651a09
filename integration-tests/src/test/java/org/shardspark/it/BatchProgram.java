package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.OutputFolder;

/** A program for a {@link BatchBridge} with one input, and the proofs that it must come to. */
record BatchProgram(Path batch, Path file, Path clean) {
  static BatchProgram in(Path folder, int shards) throws IOException {
    Path batch = TinyRun.write(folder.resolve("batch"), shards);
    Commands.prove(batch, folder.resolve("clean")).expect(0);
    return new BatchProgram(
        batch,
        Files.writeString(folder.resolve("guest"), batch.toString()),
        folder.resolve("clean"));
  }

  List<Object> prove(Object out, Path cues) throws IOException {
    return List.of(
        "prove",
        "--elf",
        file,
        "--stdin",
        file,
        "--out",
        out,
        "--device=cpu",
        "--conf=" + Settings.BRIDGE + "=" + BatchBridge.script(cues));
  }

  void assertProvedIn(Path out) throws IOException {
    assertThat(filesOf(out)).isEqualTo(filesOf(clean));
    Commands.verify(out, batch).expect(0);
  }

  /** A run that fails after some proofs leaves the folder to another, which proves some early. */
  static void assertStreamsTo(RemoteFolder out, Path work, List<String> options)
      throws IOException {
    BatchProgram faulty = in(work.resolve("faulty"), 7);
    Files.createFile(faulty.batch.resolve(BatchBridge.FAULT));
    BatchProgram sound = in(work.resolve("sound"), 8);

    Commands.shardspark(faulty.prove(out, work), "--master=local[1]", options).expect(2, "trapped");
    assertThat(out.namesOfAllFiles()).isEmpty();
    Commands.shardspark(sound.prove(out, work), "--master=local[1]", options).expect(0, "core-0");

    assertThat(out.namesOfAllFiles())
        .containsExactlyInAnyOrderElementsOf(filesOf(sound.clean).keySet());
    sound.assertProvedIn(out.download(Files.createDirectory(work.resolve("copy"))));
  }

  static List<Path> filesUnder(Path folder) {
    // A run may remove a folder while it is listed.
    File[] entries = Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]);
    return Stream.of(entries)
        .flatMap(
            entry ->
                entry.isFile() ? Stream.of(entry.toPath()) : filesUnder(entry.toPath()).stream())
        .toList();
  }

  /** The manifest has times, and the digest names the program instead of the batch. */
  private static Map<String, String> filesOf(Path proofs) throws IOException {
    Map<String, String> files = Folders.contents(proofs);
    List.of(FileNames.MANIFEST, OutputFolder.BATCH_DIGEST).forEach(name -> files.replace(name, ""));
    return files;
  }
}
