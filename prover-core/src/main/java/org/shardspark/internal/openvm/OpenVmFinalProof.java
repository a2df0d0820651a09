package org.shardspark.internal.openvm;

import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.openvm.compressed.Commits;
import org.shardspark.internal.openvm.compressed.MachineCommit;
import org.shardspark.internal.openvm.compressed.RootMachine;
import org.shardspark.internal.openvm.compressed.RootValues;
import org.shardspark.internal.openvm.compressed.StarkBaseline;
import org.shardspark.internal.openvm.compressed.StarkProof;
import org.shardspark.internal.openvm.compressed.StarkVerifier;
import org.shardspark.internal.openvm.format.KeyJson;
import org.shardspark.internal.openvm.format.MachineJson;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.system.Baseline;
import org.shardspark.internal.system.BaselinedProof;
import org.shardspark.internal.system.ForeignProofException;
import org.shardspark.internal.system.ProofSystem;
import org.shardspark.internal.system.RunClaim;
import org.shardspark.internal.system.Security;

/** OpenVM's file with the proof of a whole run. */
public record OpenVmFinalProof(StarkProof proof) implements BaselinedProof {
  /** Of the program with this {@code verifying.key}. Throws {@link MalformedException}. */
  public static String programKey(byte[] key) throws IOException {
    return Commits.spell(programOf(KeyJson.decode(key)));
  }

  /** A program's only fixed columns are its instructions. */
  static Digest programOf(VerifyingKey key) {
    List<Digest> roots =
        key.fixed().values().stream().flatMap(fixed -> fixed.roots().stream()).toList();
    MalformedException.require(key.start().isPresent() && roots.size() == 1, "it is no program's");
    return Commits.ofProgram(roots.get(0), key.start().orElseThrow());
  }

  @Override
  public String mode() {
    return "compressed";
  }

  @Override
  public ProofSystem system() {
    return OpenVm.SYSTEM;
  }

  @Override
  public String machineName() {
    MachineCommit machine = RootValues.of(proof.root()).machine();
    return "%s (%s)"
        .formatted(machine.spelling(), machine.isRv32im() ? system().zkVmName() : "the baseline's");
  }

  @Override
  public Security security() {
    MachineJson file = RootMachine.file();
    return new OpenVmKeyedMachine(file.machine(), file.lookupBounds(), RootMachine.key())
        .security();
  }

  @Override
  public Optional<byte[]> output() {
    return Optional.of(proof.revealed().output());
  }

  @Override
  public Optional<List<Integer>> deferredDigest() {
    return Optional.empty();
  }

  @Override
  public Baseline knownBaseline(String programKey) {
    RootValues values = RootValues.of(proof.root());
    claim(values).requireProgram(programKey);
    if (!values.machine().isRv32im()) {
      // Damage to those values is no reason to ask for a baseline.
      StarkVerifier.verifyAlone(proof.root());
      throw new ForeignProofException(
          mode(),
          "a proof for a machine with extensions, or one that its prover has made up. Give the baseline that you expect with --baseline");
    }
    return StarkBaseline.usual(values.program(), values.machine());
  }

  @Override
  public RunClaim verify(Baseline baseline) {
    StarkVerifier.verify(proof, (StarkBaseline) baseline);
    return claim(RootValues.of(proof.root()));
  }

  private RunClaim claim(RootValues values) {
    byte[] digest = HexFormat.of().parseHex(Sha256.of(proof.revealed().output()));
    return new RunClaim(
        Commits.spell(values.program()),
        IntStream.range(0, digest.length).mapToObj(i -> Byte.toUnsignedInt(digest[i])).toList(),
        values.exitCode());
  }
}
