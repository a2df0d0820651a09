package org.shardspark.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.trace.PackedColumn;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;

class TraceBodyTest {
  @Property(seed = "1", tries = 300)
  void packedCellsAreReadBackFromAnyRow(
      @ForAll @IntRange(max = 31) int bits,
      @ForAll @IntRange(max = 100) int height,
      @ForAll long seed) {
    Random random = new Random(seed);
    int[] cells = random.ints(height, 0, (int) Math.min(1L << bits, KOALA_BEAR.p())).toArray();
    int first = random.nextInt(height + 1);
    TracePacker.Table table = new TracePacker.Table("Chip", List.of(cells, cells));

    PackedColumn second = TracePacker.pack(List.of(), List.of(table)).columns().get(0).get(1);
    int[] read = new int[height - first];
    second.read(first, read.length, read);

    assertThat(read).isEqualTo(Arrays.copyOfRange(cells, first, height));
    assertThat(second.bits()).isLessThanOrEqualTo(PackedTable.storedBits(bits));
  }

  @ParameterizedTest
  @ValueSource(ints = {0x7f000001, Integer.MAX_VALUE, Integer.MIN_VALUE, -1})
  void aCellOutsideTheFieldIsNamed(int cell) throws IOException {
    Cubes.Shard shard = Cubes.firstShard();
    shard.cube().get(2)[4] = KOALA_BEAR.p() - 1;
    shard.cube().get(2)[5] = cell;

    EditedFolder.cubes()
        .withTrace(EditedFolder.SHARD, shard.pack())
        .assertRefusalOf(EditedFolder.SHARD)
        .contains("row 5, column 2 of chip Cube is outside the field");
  }

  @Test
  void spareBitsAreRefused() throws IOException {
    PackedTrace shard = Cubes.firstShard().pack();
    shard.body().putInt(0, shard.body().getInt(0) | 1 << 28);

    EditedFolder.cubes()
        .withTrace(EditedFolder.SHARD, shard)
        .assertRefusalOf(EditedFolder.SHARD)
        .contains("column 0 of chip Cube has bits set past its last cell");
  }

  @Test
  void spareBytesAreRefused() throws IOException {
    byte[] file = Cubes.bytes(EditedFolder.SHARD);

    EditedFolder.cubes()
        .with(EditedFolder.SHARD, Arrays.copyOf(file, file.length + 4))
        .assertRefusalOf(EditedFolder.SHARD)
        .contains("it has 4 spare bytes at its end");
  }

  @Test
  void eachBlockOfALongBodyIsReadAndChecked() throws IOException {
    int[] column = new Random(1).ints(300_000, 0, KOALA_BEAR.p()).toArray();
    Cubes.Shard valid = Cubes.firstShard();
    PackedTrace shard =
        new Cubes.Shard(valid.publicValues(), Collections.nCopies(4, column), valid.square())
            .pack();
    EditedFolder folder =
        EditedFolder.cubes()
            .withMachine(
                "\"maxLogRows\": 4, \"logStackingHeight\": 3",
                "\"maxLogRows\": 20, \"logStackingHeight\": 20")
            .withTrace(EditedFolder.SHARD, shard);

    assertThat(Batch.open(folder).readShard(0, bytes -> ByteBuffer.allocateDirect(bytes + 100)))
        .isEqualTo(shard);

    byte[] file = folder.open(EditedFolder.SHARD).readAllBytes();
    file[file.length - 100] ^= 1;
    folder
        .with(EditedFolder.SHARD, file)
        .assertRefusalOf(EditedFolder.SHARD)
        .contains("block 1 does not match its checksum");
  }
}
