package org.shardspark.internal.sp1.compressed;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.BinaryReader;
import org.shardspark.internal.format.BinaryWriter;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.format.ProofCodec;
import org.shardspark.internal.sp1.format.KeyCodec;
import org.shardspark.internal.sp1.format.ShardProofs;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sp1.verifier.ShardVerifier;
import org.shardspark.internal.system.RunClaim;

/**
 * SP1's {@code SP1RecursionProof}: a node of the tree, or shrink. The checks throw {@link
 * InvalidException}.
 *
 * @param key that of the recursion program, and not the guest's
 */
public record RecursionProof(VerifyingKey key, ShardProof proof, KeyPath path) {
  /** Three times the size that every node has. */
  static final int MAX_BYTES = 4 << 20;

  public static final ProofCodec<RecursionProof> CODEC =
      new ProofCodec<>(MAX_BYTES, RecursionProof::encode, RecursionProof::parse);

  /** Takes only what {@link #encode} writes. */
  public static RecursionProof decode(byte[] bytes) {
    return CODEC.decode(bytes);
  }

  /** Reads one that lies among other fields. It throws {@link MalformedException}. */
  public static RecursionProof read(BinaryReader in) {
    return new RecursionProof(KeyCodec.read(in), readShardProof(in), KeyPath.read(in));
  }

  static ShardProof readShardProof(BinaryReader in) {
    return in.within(MAX_BYTES, () -> ShardProofs.read(in));
  }

  public byte[] encode() {
    BinaryWriter out = new BinaryWriter();
    out.bytes(KeyCodec.encode(key));
    out.bytes(ShardProofs.CODEC.encode(proof));
    path.write(out);
    return out.toByteArray();
  }

  /** It is a proof of one of SP1's recursion programs, as are all the proofs below it. */
  public void verifyNode(Machine machine) {
    checkValues();
    verifyProof(machine);
  }

  /** It is the root of a whole run that ended with exit code 0, of any program and output. */
  public void verifyComplete() {
    checkValues();
    require(
        NodeValues.COMPLETE_FLAG.of(proof.publicValues()).equals(List.of(1)),
        "The proof covers only a part of a run. Use the tree's root.");
    claim().requireSuccess();
    verifyProof(RecursionMachines.compress());
  }

  /** What it says of its run. Verify it first. */
  public RunClaim claim() {
    return NodeValues.claim(proof.publicValues());
  }

  /** The machine binds only the digest, so it is this that binds the other values. */
  private void checkValues() {
    List<Integer> values = proof.publicValues();
    require(
        values.size() == NodeValues.COUNT
            && NodeValues.DIGEST.digestOf(values).equals(NodeValues.reduceDigest(values)),
        "The proof's public values are not those that it committed to.");
    require(
        NodeValues.KEY_ROOT.digestOf(values).equals(KeyPath.ROOT),
        "The proofs below this one were held to other keys than those that SP1 allows.");
  }

  private void verifyProof(Machine machine) {
    require(
        path.allows(key),
        "The proof's recursion key is not among those that SP1 allows in version %s."
            .formatted(CompressedProof.VERSION));
    new ShardVerifier(machine, key).verify(proof);
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new InvalidException(problem);
    }
  }

  private static RecursionProof parse(byte[] bytes) {
    BinaryReader in = new BinaryReader(KOALA_BEAR, bytes);
    RecursionProof proof = read(in);
    in.finish();
    return proof;
  }
}
