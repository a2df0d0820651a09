package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.it.FaultyDisk.Unreachable;

class StorageFaultIT {
  private static final String DISK_FULL = "No space left on device";

  private static CleanRun clean;
  @TempDir Path out;

  @BeforeAll
  static void proveWithoutFaults(@TempDir Path shared) throws IOException {
    clean = CleanRun.in(shared);
  }

  @ParameterizedTest
  @ValueSource(strings = {"shard-00001.proof", "verifying.key", "manifest.json"})
  void aDiskFillsUpInTheMiddleOfAFile(String file) {
    prove(FaultyDisk.Full.class, file).expect(3, file, DISK_FULL);

    assertThat(out.resolve(file)).isNotEmptyFile();
    clean.assertResumes(out);
  }

  @Test
  void aDiskFillsUpBeforeTheFolderIsClaimed() {
    prove(FaultyDisk.Full.class, "batch.digest").expect(3, DISK_FULL);

    Commands.prove(clean.batch(), out).expect(0);
    clean.assertSameAs(out);
  }

  @ParameterizedTest
  @ValueSource(strings = {"shard-00001.trace", "shard-00001.proof"})
  void tasksOutlastAShortOutage(String file) {
    Unreachable.willRefuse(2);

    prove(Unreachable.class, file).expect(0);

    assertThat(Unreachable.refusalsLeft()).isZero();
    clean.assertSameAs(out);
  }

  @ParameterizedTest
  @ValueSource(strings = {"shard-00001.proof", "manifest.json"})
  void aLongOutageEndsTheJobAndLosesNothing(String file) {
    Unreachable.willRefuse(Integer.MAX_VALUE);

    prove(Unreachable.class, file).expect(3, "Connection refused");

    assertThat(out.resolve(file)).doesNotExist();
    clean.assertResumes(out);
  }

  /** One shard at a time, so that shard 0 is done when the fault strikes. */
  private Outcome prove(Class<? extends FaultyDisk> fault, String file) {
    return shardspark(
        List.of("prove", FaultyDisk.uri(clean.batch()), "--out", FaultyDisk.uri(out)),
        List.of("--device=cpu", "--master=local[1]", "--conf=spark.task.maxFailures=3"),
        FaultyDisk.options(fault, file));
  }
}
