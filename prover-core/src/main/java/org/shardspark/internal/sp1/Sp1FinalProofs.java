package org.shardspark.internal.sp1;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.List;
import java.util.Optional;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.sp1.compressed.CompressedProof;
import org.shardspark.internal.sp1.compressed.FileKind;
import org.shardspark.internal.sp1.compressed.KeyDigests;
import org.shardspark.internal.sp1.compressed.NodeValues;
import org.shardspark.internal.sp1.compressed.RecursionMachines;
import org.shardspark.internal.sp1.compressed.RecursionProof;
import org.shardspark.internal.sp1.compressed.ShrinkInput;
import org.shardspark.internal.sp1.format.KeyCodec;
import org.shardspark.internal.sp1.wrap.WrapProof;
import org.shardspark.internal.sp1.wrap.WrapVerifier;
import org.shardspark.internal.system.FinalProof;
import org.shardspark.internal.system.ForeignProofException;
import org.shardspark.internal.system.ProofSystem;
import org.shardspark.internal.system.RunClaim;
import org.shardspark.internal.system.Security;

/** Reads whichever of SP1's files holds a proof of a whole run. */
public final class Sp1FinalProofs {
  private static final String SDK = "which 'shardspark-sp1 verify' or SP1's SDK verifies";

  private record Compressed(RecursionProof root, Optional<byte[]> output) implements FinalProof {
    @Override
    public String mode() {
      return "compressed";
    }

    @Override
    public ProofSystem system() {
      return Sp1.SYSTEM;
    }

    @Override
    public Security security() {
      return new Sp1KeyedMachine(RecursionMachines.compress(), root.key()).security();
    }

    @Override
    public Optional<List<Integer>> deferredDigest() {
      return Optional.of(NodeValues.DEFERRED_DIGEST.of(root.proof().publicValues()));
    }

    @Override
    public RunClaim verify(String programKey) {
      root.verifyComplete();
      RunClaim claim = root.claim();
      claim.requireProgram(programKey);
      output.ifPresent(claim::requireOutput);
      return claim;
    }
  }

  private record Wrapped(WrapProof wrap) implements FinalProof {
    @Override
    public String mode() {
      return "wrap";
    }

    @Override
    public ProofSystem system() {
      return Sp1.SYSTEM;
    }

    @Override
    public Security security() {
      return new Sp1KeyedMachine(WrapVerifier.machine(), wrap.key()).security();
    }

    @Override
    public Optional<byte[]> output() {
      return Optional.empty();
    }

    /** Wrap's digest of its public values leaves it out. */
    @Override
    public Optional<List<Integer>> deferredDigest() {
      return Optional.empty();
    }

    @Override
    public RunClaim verify(String programKey) {
      WrapVerifier.verify(wrap);
      RunClaim claim = wrap.claim();
      claim.requireProgram(programKey);
      return claim;
    }
  }

  private Sp1FinalProofs() {}

  /**
   * Throws {@link InvalidException} for a damaged proof, {@link ForeignProofException} for one that
   * only SP1 verifies, and {@link MalformedException} for any other file.
   */
  public static FinalProof read(InputStream input) throws IOException {
    PushbackInputStream file = new PushbackInputStream(input, FileKind.HEAD_BYTES);
    byte[] head = file.readNBytes(FileKind.HEAD_BYTES);
    file.unread(head);
    return switch (FileKind.of(head)) {
      case COMPRESSED -> {
        CompressedProof proof = CompressedProof.decode(whole(file));
        yield new Compressed(proof.root(), Optional.of(proof.output()));
      }
      case BARE -> new Compressed(RecursionProof.decode(whole(file)), Optional.empty());
      case SHRINK_INPUT -> new Compressed(ShrinkInput.decode(whole(file)), Optional.empty());
      case WRAP -> new Wrapped(WrapProof.decode(whole(file)));
      case CORE ->
          throw new ForeignProofException(
              "core",
              "core proofs in the SDK's form, which SP1's SDK verifies. Shardspark verifies the folder that they were saved from");
      case PLONK -> throw new ForeignProofException("plonk", "a Plonk proof, " + SDK);
      case GROTH16 -> throw new ForeignProofException("groth16", "a Groth16 proof, " + SDK);
      case SHARD ->
          throw new MalformedException("it proves one shard, and is verified with its folder");
      case UNKNOWN ->
          throw new MalformedException("it is no compressed or wrap proof of SP1's or OpenVM's");
    };
  }

  /** Of the program with this {@code verifying.key}. Throws {@link MalformedException}. */
  public static String programKey(byte[] key) {
    return KeyDigests.programKey(KeyCodec.decode(key));
  }

  private static byte[] whole(InputStream file) throws IOException {
    byte[] bytes = CompressedProof.CODEC.readBytes(file);
    MalformedException.require(
        bytes.length <= CompressedProof.MAX_BYTES,
        "it is longer than the limit of %s MiB".formatted(CompressedProof.MAX_BYTES >> 20));
    return bytes;
  }
}
