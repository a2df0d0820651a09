package org.shardspark.internal.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.dft.Order;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.trace.PackedColumn;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;

/**
 * The transforms of a full shard and of a full segment, and one whose cells an {@code int} cannot
 * number.
 */
@ExtendWith(RequiresGpu.class)
class FullSizeDftTest {

  private static final int BITS = 30;

  @ParameterizedTest
  @CsvSource({
    "KOALA_BEAR, 21, 192, 2",
    "KOALA_BEAR, 21, 130, 3",
    "KOALA_BEAR, 18, 9, 3",
    "BABY_BEAR, 24, 3, 1",
    "BABY_BEAR, 24, 2, 2"
  })
  void sampledRowsAreThePolynomialsValues(Field field, int logHeight, int width, int logBlowup) {
    PackedTrace trace = randomTrace(logHeight, width);
    int logOrder = logHeight + logBlowup;
    int[] rows =
        IntStream.concat(
                IntStream.of(0, (1 << logOrder) - 1),
                new SplittableRandom(1).ints(10, 0, 1 << logOrder))
            .toArray();
    long tree = (2L * Digest.LENGTH * Integer.BYTES) << logOrder;
    long bytes = (((2L + (1 << logBlowup)) * width * Integer.BYTES) << logHeight) + tree;
    List<int[]> opened;
    try (Backend backend = GpuBackend.open(RequiresGpu.options());
        Workspace workspace = backend.open(field, Footprint.of(bytes))) {
      Matrix codeword =
          workspace
              .dft()
              .forward(
                  workspace.rows().unpack(trace, logHeight, 0), logBlowup, 1, Order.BIT_REVERSED);
      opened =
          workspace
              .merkle()
              .openLeaves(
                  workspace.merkle().hashTree(Poseidon2.of(field), codeword, 0), codeword, rows)
              .leaves();
    }

    int root = field.rootOfUnity(logOrder);
    int[] points =
        Arrays.stream(rows).map(row -> field.power(root, Bits.reverse(row, logOrder))).toArray();
    List<int[]> expected =
        trace.columns().get(0).parallelStream()
            .map(column -> horner(field, column, points))
            .toList();
    for (int i = 0; i < rows.length; i++) {
      int point = i;
      assertThat(opened.get(i))
          .as("row %d", rows[i])
          .isEqualTo(expected.stream().mapToInt(values -> values[point]).toArray());
    }
  }

  private static int[] horner(Field field, PackedColumn column, int[] points) {
    int[] coefficients = new int[column.height()];
    column.read(0, coefficients.length, coefficients);
    int[] values = new int[points.length];
    for (int i = coefficients.length - 1; i >= 0; i--) {
      for (int k = 0; k < points.length; k++) {
        values[k] = field.reduce((long) values[k] * points[k] + coefficients[i]);
      }
    }
    return values;
  }

  private static PackedTrace randomTrace(int logHeight, int width) {
    PackedTable table = new PackedTable("Random", 1 << logHeight, Collections.nCopies(width, BITS));
    byte[] body = new byte[Math.toIntExact(table.words() * Integer.BYTES)];
    new SplittableRandom(0).nextBytes(body);
    return new PackedTrace(
        List.of(), List.of(table), ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN));
  }
}
