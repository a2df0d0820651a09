package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.grumpkinjob.JoinedFile;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.NewFolder;
import org.shardspark.internal.storage.OutputFolder;

/** Several threads that want one place on a real server. Each writes its number there. */
record RemoteRaces(HadoopFolder root, Configuration hadoop) {
  private static final int RUNNERS = 4;

  static void assertOneWinsEach(RemoteFolder folder) {
    Configuration hadoop = folder.files().getConf();
    RemoteRaces races = new RemoteRaces(HadoopFolder.at(folder.toString(), hadoop), hadoop);
    races.assertOneWrites("proofs", FileNames.proof(0), races::prove);
    races.assertOneWrites("batch", FileNames.trace(0), races::importBatch);
    races.assertOneWrites("curve", "file", races::join);
  }

  private void prove(int number) {
    try (OutputFolder out = new OutputFolder(root.folder("proofs"), Sha256.of(bytes(number)))) {
      out.claim();
      out.writer().publish(FileNames.proof(0), bytes(number), hadoop);
    }
  }

  private void importBatch(int number) {
    try (NewFolder out = NewFolder.claim(root.folder("batch"), false)) {
      out.writer().publish(FileNames.trace(0), bytes(number), hadoop);
      out.keep();
    }
  }

  private void join(int number) {
    new JoinedFile(root.folder("curve").folder("file"))
        .make(
            parts -> {
              HadoopFolder.at(parts, hadoop).create("part", bytes(number));
              return "part";
            });
  }

  private void assertOneWrites(String folder, String file, IntConsumer run) {
    Phaser start = new Phaser(RUNNERS);
    List<CompletableFuture<Boolean>> runners =
        IntStream.range(0, RUNNERS)
            .mapToObj(
                number ->
                    CompletableFuture.supplyAsync(
                        () -> wins(start, run, number), task -> new Thread(task).start()))
            .toList();
    int[] winners = IntStream.range(0, RUNNERS).filter(n -> runners.get(n).join()).toArray();

    assertThat(winners).hasSize(1);
    HadoopFolder place = root.folder(folder);
    assertThat(place.read(file, 2)).contains(bytes(winners[0]));
    // SeaweedFS lists a folder for minutes after its files have gone.
    assertThat(place.list().values())
        .filteredOn(entry -> !entry.isFolder() || !place.folder(entry.name()).list().isEmpty())
        .map(HadoopFolder.Entry::name)
        .isSubsetOf(file, OutputFolder.BATCH_DIGEST);
  }

  private static boolean wins(Phaser start, IntConsumer run, int number) {
    start.arriveAndAwaitAdvance();
    try {
      run.accept(number);
      return true;
    } catch (BadInputException refused) {
      return false;
    }
  }

  private static byte[] bytes(int number) {
    return new byte[] {(byte) number};
  }
}
