package org.shardspark.internal.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.settings.TestSettings;
import org.shardspark.internal.storage.HadoopFolder;

/** Which batches a sweep hands to the prover. */
class BatchesTest {
  private static final Configuration HADOOP = new Configuration();
  private static final Path STORED =
      Path.of(System.getProperty("shardspark.root"), "prover-core/src/test/resources/cubes-v1");

  @TempDir Path inbox;
  private Path out;
  private Path proofs;

  @BeforeEach
  void storeABatchAndItsResult() throws IOException {
    out = inbox.resolve("results/today");
    proofs = out.resolve("batch");
    Path batch = inbox.resolve("batch");
    FileUtils.copyDirectory(STORED.toFile(), batch.toFile());
    FileUtils.copyDirectory(
        STORED.toFile(), proofs.toFile(), file -> !file.getName().matches("batch.json|.*trace"));
    Files.writeString(batch.resolve(FileNames.OUTPUT), "output");
    Files.writeString(proofs.resolve(FileNames.OUTPUT), "output");
    Files.writeString(
        proofs.resolve("batch.digest"), Batch.digestOf(new LocalFolder(batch)) + "\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"shard-00001.proof", "verifying.key", "machine.json.gz", "output.bin"})
  void provesAgainIfAFileIsChangedEmptyOrMissing(String name) throws IOException {
    assertThat(sweep()).containsExactly("proved earlier.");
    Path file = proofs.resolve(name);
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;

    Files.write(file, bytes);
    assertThat(sweep()).containsExactly("proved, 2 shards.");
    Files.write(file, new byte[0]);
    assertThat(sweep()).containsExactly("proved, 2 shards.");
    Files.delete(file);
    assertThat(sweep()).containsExactly("proved, 2 shards.");
  }

  @Test
  void aProofThatTheManifestDoesNotListIsAFailure() throws IOException {
    Files.createFile(proofs.resolve(FileNames.proof(2)));

    assertThat(sweep()).singleElement().asString().contains("failed.", FileNames.proof(2));
  }

  @Test
  void aFolderThatNeverGetsAnIndexIsAFailure() throws IOException {
    Path export = Files.createDirectory(inbox.resolve("export"));
    Path trace = Files.createFile(export.resolve(FileNames.trace(0)));
    Path empty = Files.createDirectory(inbox.resolve("empty"));
    Path ofTheDisk = Files.createDirectory(inbox.resolve("lost+found"));
    assertThat(sweep().subList(1, 3)).allMatch(line -> line.startsWith("skipped"));

    for (Path file : List.of(trace, export, empty, ofTheDisk)) {
      Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    }

    assertThat(sweep())
        .hasSize(3)
        .filteredOn(line -> line.matches("failed.*no batch.json.*"))
        .hasSize(2);
  }

  private List<String> sweep() {
    Inbox folders =
        new Inbox(
            HadoopFolder.at(inbox.toString(), HADOOP), HadoopFolder.at(out.toString(), HADOOP));
    Batches batches = new Batches(folders, Goal.CORE, Duration.ofHours(1), TestSettings.ON_THE_CPU);
    return batches.list().stream()
        .map(entry -> take(batches, entry).sentence().substring(entry.name().length() + 2))
        .toList();
  }

  private static Verdict take(Batches batches, HadoopFolder.Entry entry) {
    try {
      return batches.take(entry, request -> Manifest.read(new LocalFolder(STORED)));
    } catch (BadInputException e) {
      return Verdict.failed(entry.name(), e);
    }
  }
}
