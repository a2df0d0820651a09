package org.shardspark.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.system.Proof;
import org.shardspark.internal.testing.Damage;

class OpenVmDecoderFuzzTest extends DecoderFuzzTest {
  @Override
  EditedFolder folder() throws IOException {
    return EditedFolder.mixture();
  }

  @Property(seed = "5", tries = 500)
  void aKeyWithAGoodDigest(@ForAll long seed) throws IOException {
    use(folder().withKey(Damage.spoil(folder().original(FileNames.KEY), new Random(seed))));
  }

  /** Random damage seldom meets a count, which is a small word among field elements. */
  @Test
  void aProofWithAnyCountReplaced() throws IOException {
    byte[] original = folder().original(EditedFolder.PROOF);
    ProofCodec<Proof> codec = Batch.open(folder()).keyedMachine().codec();
    for (int offset = 0; offset + Integer.BYTES <= original.length; offset += 2) {
      int count = ByteBuffer.wrap(original).order(ByteOrder.LITTLE_ENDIAN).getInt(offset);
      for (int other :
          count >>> Byte.SIZE == 0 ? List.of(count - 1, count + 1, 1 << 30) : List.<Integer>of()) {
        byte[] bytes =
            ByteBuffer.wrap(original.clone())
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(offset, other)
                .array();

        assertThatThrownBy(
                () -> {
                  Proof proof = codec.decode(bytes);
                  assertThat(proof.encode()).isEqualTo(bytes);
                  proof.shape(InvalidException::new);
                  proof.verify();
                })
            .as("%d at byte %d", other, offset)
            .isInstanceOf(InvalidException.class);
      }
    }
  }
}
