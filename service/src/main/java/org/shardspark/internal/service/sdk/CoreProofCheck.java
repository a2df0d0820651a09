package org.shardspark.internal.service.sdk;

import java.util.List;
import org.shardspark.internal.chain.ChainVerifier;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.BinaryReader;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.format.ProofCodec;
import org.shardspark.internal.hash.OutputHasher;
import org.shardspark.internal.sp1.format.ShardProofs;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.system.Proof;
import org.shardspark.internal.system.Shape;

/** Verifies the SDK's form of a core proof, as a proof folder's audit does its files. */
public final class CoreProofCheck {
  private CoreProofCheck() {}

  /** Throws {@link InvalidException} unless it proves a whole run with the output that it holds. */
  public static void verify(byte[] file, KeyedMachine machine) {
    BinaryReader in = new BinaryReader(machine.field(), file);
    ChainVerifier chain = new ChainVerifier(machine.chain());
    List<Integer> last = List.of();
    for (int left = ProofCodec.decoding(() -> shardCount(in)); left > 0; left--) {
      byte[] shard = ShardProofs.CODEC.encode(ProofCodec.decoding(() -> ShardProofs.read(in)));
      Proof proof = machine.codec().decode(shard);
      Shape unused = proof.verify();
      last = proof.publicValues();
      chain.add(last);
    }
    chain.finish();
    byte[] output = ProofCodec.decoding(() -> in.bytes(in.u64()));
    if (machine
        .outputDigest(last)
        .filter(digest -> OutputHasher.hashesTo(digest, output))
        .isEmpty()) {
      throw new InvalidException("The proof's output is not the one that the program committed.");
    }
  }

  private static int shardCount(BinaryReader in) {
    MalformedException.require(in.word() == SdkProof.CORE_VARIANT, "it is no core proof");
    return in.u64();
  }
}
