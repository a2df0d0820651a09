package org.shardspark.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.field.wide.Modulus;
import org.shardspark.internal.hash.Bn254Poseidon2;
import org.shardspark.internal.sp1.format.KeyCodec;
import org.shardspark.internal.sp1.machine.ShardShape;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.sp1.verifier.ShardVerifier;
import org.shardspark.internal.sp1.wrap.WrapProof;
import org.shardspark.internal.testing.Damage;
import org.shardspark.internal.testing.machines.TestMachines;
import org.shardspark.internal.testing.machines.TestShard;
import org.shardspark.internal.testing.plain.PlainBn254;

/** A tiny machine's proof in the wrap proof's encoding, and under its hashing. */
class WrapProofFuzzTest {
  private static final TestShard SHARD = TestMachines.tiny().withHashing(Bn254Poseidon2.INSTANCE);
  private static final VerifyingKey KEY = SHARD.key();
  private static final byte[] STORED = new WrapProof(KEY, SHARD.proveOnCpu()).encode();

  /** Of the length before the key's digest. */
  private static final int DIGEST_OFFSET =
      (KeyCodec.PC_LIMBS + KeyCodec.POINT_ELEMENTS) * Integer.BYTES;

  @Test
  void theTrueProofVerifies() {
    assertThat(verify(STORED)).isEqualTo(SHARD.shape());
  }

  @Property(seed = "1", tries = 600)
  void aProofHasOneEncodingAndNoOtherVerifies(@ForAll long seed) {
    byte[] bytes = Damage.spoil(STORED, new Random(seed));
    Assume.that(!Arrays.equals(bytes, STORED));

    assertThatThrownBy(() -> verify(bytes)).isInstanceOf(InvalidException.class);
  }

  @Test
  void aProofIsRejectedUnderTheOtherHashing() {
    ShardVerifier verifier = new ShardVerifier(SHARD.machine(), TestMachines.tiny().key());

    assertThatThrownBy(() -> verifier.verify(TestMachines.tiny().proveOnCpu()))
        .isInstanceOf(InvalidException.class);
  }

  /** The sum would hash as the digest does. */
  @Test
  void aDigestPlusTheModulusIsRefused() {
    BigInteger digest = Bn254Poseidon2.lane(KEY.preprocessedCommitment().toArray(), 0);
    ByteBuffer bytes = ByteBuffer.wrap(STORED.clone()).order(ByteOrder.LITTLE_ENDIAN);
    bytes
        .position(DIGEST_OFFSET + Long.BYTES)
        .asIntBuffer()
        .put(PlainBn254.words(List.of(digest.add(Modulus.BN254.prime))));

    assertThatThrownBy(() -> WrapProof.decode(bytes.array()))
        .isInstanceOf(InvalidException.class)
        .hasMessageContaining("a digest is outside BN254's field");
  }

  @Test
  void aDigestOfAnotherLengthIsRefused() {
    byte[] bytes = STORED.clone();
    bytes[DIGEST_OFFSET]++;

    assertThatThrownBy(() -> WrapProof.decode(bytes))
        .isInstanceOf(InvalidException.class)
        .hasMessageContaining("a digest does not have 32 bytes");
  }

  private static ShardShape verify(byte[] bytes) {
    WrapProof wrap = WrapProof.decode(bytes);
    assertThat(Arrays.mismatch(wrap.encode(), bytes)).isEqualTo(-1);
    return new ShardVerifier(SHARD.machine(), wrap.key()).verify(wrap.proof());
  }
}
