package org.shardspark.it;

import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two sweeps of one inbox at once, as when a scheduler starts a run before the last has ended. */
class OverlapIT {
  private static CleanRun clean;

  @TempDir Path out;
  @TempDir Path cues;

  @BeforeAll
  static void fillTheInbox(@TempDir Path shared) throws IOException {
    clean = CleanRun.in(shared);
  }

  @ParameterizedTest
  @ValueSource(strings = {"shard-00001.proof", "manifest.json"})
  void oneOvertakesAnotherThatHasWrittenHalfOfAFile(String file) throws IOException {
    Trap trap = new Trap(cues);
    Path proofs = out.resolve(clean.batch().getFileName());
    Path inbox = clean.batch().resolve("..").normalize();
    List<Object> sweep = List.of("sweep", inbox, "--device=cpu", "--master=local[1]");
    ProcessBuilder launcher =
        trap.launcher(
            sweep,
            "--out",
            FaultyDisk.uri(out),
            FaultyDisk.options(FaultyDisk.Stalling.class, file));
    try (Running first = Running.start(launcher)) {
      first.runUntil(trap::hasSprung);

      shardspark(sweep, "--out", out).expect(0);
      clean.assertSameAs(proofs);

      trap.release();
      first.outcome().expect(0);
    }
    clean.assertSameAs(proofs);
  }
}
