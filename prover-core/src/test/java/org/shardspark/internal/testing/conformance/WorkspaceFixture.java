package org.shardspark.internal.testing.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.testing.Samples;
import org.shardspark.internal.testing.machines.TestMachines;
import org.shardspark.internal.testing.machines.TestShard;
import org.shardspark.internal.testing.plain.PlainMatrix;

/** A new workspace and seed for each test, over KoalaBear unless it asks for another field. */
abstract class WorkspaceFixture {
  static final long ROOM = 256L << 20;

  Workspace workspace;
  Samples samples;

  static Stream<TestShard> smallShards() {
    return Stream.of(
        TestMachines.minimal(),
        TestMachines.tiny(),
        TestMachines.awkward(),
        TestMachines.aligned(),
        TestMachines.wide());
  }

  abstract Backend backend();

  @BeforeEach
  final void openWorkspace() {
    open(KOALA_BEAR);
  }

  /** Replaces the workspace and the samples. */
  final void use(Field field) {
    workspace.close();
    open(field);
  }

  @AfterEach
  final void closeWorkspace() {
    workspace.close();
  }

  final void assertMatrix(Matrix actual, PlainMatrix expected) {
    assertThat(actual.logHeight()).as("log height").isEqualTo(expected.logHeight());
    assertThat(actual.width()).as("width").isEqualTo(expected.width());
    assertThat(Arrays.mismatch(workspace.rows().download(actual), expected.cells()))
        .as("the first wrong cell, in columns of 2^%d", expected.logHeight())
        .isEqualTo(-1);
  }

  private void open(Field field) {
    // Resident, or the proofs of a test might wait for it.
    workspace = backend().openResident(field, ROOM);
    samples = new Samples(field, 42);
  }
}
