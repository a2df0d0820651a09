package org.shardspark.internal.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.testing.machines.RandomRows;

@ExtendWith(RequiresGpu.class)
class CompiledRowsTest {
  @TempDir Path cache;

  private final Set<String> launched = ConcurrentHashMap.newKeySet();

  @ParameterizedTest
  @CsvSource({"KOALA_BEAR, 1, 1500, 1", "KOALA_BEAR, 2, 300, 24", "BABY_BEAR, 3, 600, 2"})
  void giveTheCellsOfARandomProgram(Field field, long seed, int width, int rowsPerRecord) {
    RandomRows random = new RandomRows(field, seed, width, rowsPerRecord, 288 / rowsPerRecord, 321);
    GpuOptions options =
        new GpuOptions(0, OptionalLong.empty(), cache, (kernel, time) -> launched.add(kernel));

    try (GpuBackend backend = GpuBackend.open(options, Long.MAX_VALUE, 0);
        Workspace workspace = backend.open(field, Footprint.of(64 << 20))) {
      assertCells(workspace, random);
      backend.awaitKernels();
      launched.clear();
      assertCells(workspace, random);
    }

    assertThat(launched).containsExactly("fill_rows");
  }

  private static void assertCells(Workspace workspace, RandomRows random) {
    Matrix matrix = random.witness().stack(workspace.rows(), 0, 0).matrix();

    assertThat(Arrays.mismatch(workspace.rows().download(matrix), random.cells())).isEqualTo(-1);
  }
}
