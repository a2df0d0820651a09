package org.shardspark.internal.testing.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.HostBuffer;
import org.shardspark.internal.sp1.testing.StoredRun;
import org.shardspark.internal.system.Replayer;
import org.shardspark.internal.testing.Cells;
import org.shardspark.internal.trace.TableShape;
import org.shardspark.internal.trace.WitnessSource;

/** The part of {@link BackendConformance} on the shards of SP1 that come from checkpoints. */
abstract class ReplayConformance {
  abstract Backend backend();

  @ParameterizedTest
  @ValueSource(strings = {"instructions", "precompiles"})
  void buildsTheCellsAndPublicValuesThatSp1Does(String name) {
    StoredRun run = StoredRun.load(name);
    Replayer replayer = run.replayer();
    assertThat(run.shards()).hasSizeGreaterThan(2);
    for (StoredRun.Shard shard : run.shards()) {
      WitnessSource source = shard.source(replayer);
      long bytes =
          replayer.bufferBytes(source.tables().stream().mapToLong(TableShape::cells).sum());
      try (HostBuffer buffer = backend().allocateHost((int) bytes);
          Cells cells = new Cells(backend(), KOALA_BEAR, source.read(needed -> buffer.bytes()))) {
        assertThat(cells.summary()).containsExactlyElementsOf(shard.summary());
      }
    }
  }
}
