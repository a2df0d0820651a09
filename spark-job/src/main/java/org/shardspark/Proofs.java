package org.shardspark;

import static org.shardspark.internal.api.PublicFailures.translating;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.shardspark.internal.audit.FinalFiles;
import org.shardspark.internal.audit.PublicValues;
import org.shardspark.internal.audit.Statement;
import org.shardspark.internal.explore.Summary;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.folder.TrustedMachine;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.ownair.OwnMachine;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.storage.HadoopFolder;

/** A folder of verified proofs. Digests are SHA-256, in lower-case hexadecimal. */
public final class Proofs {
  private final HadoopFolder folder;
  private final Manifest verified;
  private final FinalFiles finals;
  private final Optional<TrustedMachine> trusted;

  Proofs(
      HadoopFolder folder, Manifest verified, FinalFiles finals, Optional<TrustedMachine> trusted) {
    this.folder = folder;
    this.verified = verified;
    this.finals = finals;
    this.trusted = trusted;
  }

  /** Of a request, which has verified whatever it wrote. */
  static Proofs made(HadoopFolder folder, Manifest manifest) {
    return new Proofs(folder, manifest, FinalFiles.NONE, Optional.empty());
  }

  /** A whole URI. */
  public String location() {
    return folder.location();
  }

  public int shardCount() {
    return verified.shards().size();
  }

  /** Names the program that was proved. */
  public String keyDigest() {
    return verified.keyDigest();
  }

  /** Names the constraints and the protocol's parameters. */
  public String machineDigest() {
    return verified.machineDigest();
  }

  /**
   * The program that ran, as its zkVM's users name it: SP1's {@code vk.bytes32()}, or OpenVM's
   * commitment to the executable. It is {@code 0x} and 64 hexadecimal digits. Other machines have
   * none.
   */
  public Optional<String> programKey() {
    return translating(() -> said().programKey());
  }

  /**
   * The bytes that the program committed to or revealed, checked against the proofs as they are
   * read. There are none if the folder lacks {@code output.bin}.
   */
  public Optional<byte[]> output() {
    return translating(() -> said().output());
  }

  /**
   * How long the program ran, as the prover recorded it. No proof vouches for it, and a batch need
   * not record it.
   */
  public OptionalLong cycles() {
    return verified.run().cycles();
  }

  /**
   * The URI of {@code proof.bin} or of OpenVM's {@code stark.proof}, if the folder has one. It is
   * the one proof of the whole run that every mode but {@link Mode#CORE} leaves, and is for the
   * zkVM's SDK and {@link ProofFile#verify}. SP1's is for {@link Program#withProofs} too.
   */
  public Optional<String> file() {
    return translating(
        () ->
            Optional.of(folder.folder(Goal.resultIn(folder)))
                .filter(HadoopFolder::isFile)
                .map(HadoopFolder::location));
  }

  public int securityBits() {
    return translating(() -> said().securityBits());
  }

  /** What was proved, for people, as {@code shardspark verify} prints it. */
  public String statement() {
    return translating(() -> said().text(Optional.empty(), ownName()));
  }

  /**
   * Those that a shard's proof shows, in its order, by the names of the machine that was trusted.
   * One that has no name of its own is called {@code public[i]}.
   */
  public Map<String, Integer> publicValues(int shard) {
    return translating(
        () -> {
          if (shard < 0 || shard >= shardCount()) {
            throw new BadInputException(
                "%s has no shard %d. Name one from 0 to %d."
                    .formatted(folder, shard, shardCount() - 1));
          }
          return PublicValues.of(reopen().readProof(shard), trusted);
        });
  }

  /** With the timings of the job that finished the folder. */
  public Inspection inspect() {
    return translating(() -> new Inspection(Summary.of(folder, reopen(), ownName())));
  }

  @Override
  public String toString() {
    return "Proofs " + folder;
  }

  private Statement said() {
    return new Statement(folder, reopen(), finals);
  }

  private Optional<String> ownName() {
    return trusted.flatMap(TrustedMachine::own).map(OwnMachine::name);
  }

  private ProofFolder reopen() {
    ProofFolder proofs = ProofFolder.open(folder);
    if (!proofs.manifest().listsTheSameFilesAs(verified)) {
      throw new InvalidException(folder + " has changed since it was verified. Verify it again.");
    }
    return proofs;
  }
}
