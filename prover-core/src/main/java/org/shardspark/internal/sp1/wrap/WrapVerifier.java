package org.shardspark.internal.sp1.wrap;

import java.util.List;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.sp1.compressed.CompressedProof;
import org.shardspark.internal.sp1.compressed.KeyPath;
import org.shardspark.internal.sp1.compressed.NodeValues;
import org.shardspark.internal.sp1.compressed.RecursionMachines;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.sp1.verifier.ShardVerifier;

/** Verifies SP1's wrap proofs. The checks throw {@link InvalidException}. */
public final class WrapVerifier {
  /** To the wrap program of SP1's circuits of version {@value CompressedProof#VERSION}. */
  private static final Digest COMMITMENT =
      Digest.read(
          new int[] {
            0x4a591e02, 0xc557b6b6, 0x95e22979, 0x6eda3850,
            0x8a2954a7, 0x8d0d4c25, 0x507dc696, 0x05a371d3
          },
          0);

  private WrapVerifier() {}

  public static Machine machine() {
    return RecursionMachines.wrap().withHashing(WrapProof.HASHING);
  }

  /** The one that SP1's Groth16 and Plonk circuits are built around. */
  public static VerifyingKey key() {
    return RecursionMachines.keyOf(COMMITMENT);
  }

  /** It proves a whole run that ended with exit code 0, of any program and output. */
  public static void verify(WrapProof wrap) {
    if (!wrap.key().equals(key())) {
      throw new InvalidException(
          "The proof's key is not SP1's wrap key of version %s."
              .formatted(CompressedProof.VERSION));
    }
    new ShardVerifier(machine(), key()).verify(wrap.proof());
    checkValues(wrap.proof().publicValues());
  }

  /** That run is also of this program, and has this output. */
  public static void verify(WrapProof wrap, String programKey, byte[] output) {
    verify(wrap);
    wrap.claim().requireProgram(programKey);
    wrap.claim().requireOutput(output);
  }

  /** The wrap machine binds only the digest, and leaves the other values to the prover. */
  static void checkValues(List<Integer> values) {
    if (!NodeValues.DIGEST.digestOf(values).equals(NodeValues.rootDigest(values))) {
      throw new InvalidException("The proof's public values are not those that it committed to.");
    }
    if (!NodeValues.COMPLETE_FLAG.of(values).equals(List.of(1))) {
      throw new InvalidException("The proof covers only a part of a run. Wrap the tree's root.");
    }
    NodeValues.claim(values).requireSuccess();
    if (!NodeValues.KEY_ROOT.digestOf(values).equals(KeyPath.ROOT)) {
      throw new InvalidException(
          "The proofs below this one were held to other keys than those that SP1 allows.");
    }
  }
}
