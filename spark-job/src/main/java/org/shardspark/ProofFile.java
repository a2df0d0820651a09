package org.shardspark;

import static org.shardspark.internal.api.PublicFailures.translating;

import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.shardspark.internal.audit.FileAudit;
import org.shardspark.internal.audit.FileStatement;
import org.shardspark.internal.folder.Trusted;
import org.shardspark.internal.platform.Jdks;
import org.shardspark.internal.storage.HadoopFolder;

/**
 * A verified proof in one file, that a program ran to its end with exit code 0. The file is a
 * compressed proof of SP1's or OpenVM's, whichever prover made it, or a wrap proof. Verifying takes
 * no Spark, no Rust and no GPU. It is immutable.
 *
 * <pre>{@code
 * byte[] file = Files.readAllBytes(Path.of("proofs/proof.bin"));
 * byte[] output = ProofFile.verify(file, "0x00a5…").output().orElseThrow();
 * }</pre>
 */
public final class ProofFile {
  private final FileStatement said;

  private ProofFile(FileStatement said) {
    this.said = said;
  }

  /**
   * Throws a {@link ShardsparkException}. Its kind is {@code INVALID} if the proof is damaged,
   * false or of another program, and {@code BAD_INPUT} if the file is something else.
   *
   * @param programKey the program that you expect: SP1's {@code vk.bytes32()}, or OpenVM's
   *     commitment to an executable that has no extensions
   */
  public static ProofFile verify(byte[] contents, String programKey) {
    return translating(() -> new ProofFile(FileAudit.verify(contents, trusting(programKey))));
  }

  /** The same for what {@link Trust#withBaseline} or {@link Trust#withKey} names. */
  public static ProofFile verify(byte[] contents, Trust trust, Configuration hadoop) {
    return translating(
        () -> {
          Jdks.requireSupported();
          return new ProofFile(FileAudit.verify(contents, trust.resolve(hadoop)));
        });
  }

  /** The same for the file at a path or a URI. */
  public static ProofFile verify(String location, String programKey, Configuration hadoop) {
    return verify(location, Trust.zkVms().withProgramKey(programKey), hadoop);
  }

  public static ProofFile verify(String location, Trust trust, Configuration hadoop) {
    return translating(
        () -> {
          Jdks.requireSupported();
          HadoopFolder file = HadoopFolder.at(location, hadoop);
          return new ProofFile(FileAudit.verify(file, trust.resolve(hadoop)));
        });
  }

  /** {@code "compressed"} or {@code "wrap"}. */
  public String mode() {
    return said.proof().mode();
  }

  /** {@code 0x} and 64 hexadecimal digits, in lower case. */
  public String programKey() {
    return said.claim().programKey();
  }

  /** The bytes that the program committed to. A wrap proof has only their {@link #outputDigest}. */
  public Optional<byte[]> output() {
    return said.proof().output().map(byte[]::clone);
  }

  /**
   * The output's SHA-256 or BLAKE3, as an SP1 program has chosen, or its SHA-256 for OpenVM, in
   * lower-case hexadecimal.
   */
  public String outputDigest() {
    return said.outputDigest();
  }

  public int securityBits() {
    return said.proof().security().bits();
  }

  /** What was proved, for people, as {@code shardspark verify} prints it. */
  public String statement() {
    return said.text();
  }

  @Override
  public String toString() {
    return "ProofFile %s of %s".formatted(mode(), programKey());
  }

  private static Trusted trusting(String programKey) {
    return new Trusted(
        Optional.empty(),
        Optional.empty(),
        Optional.of(programKey),
        Optional.empty(),
        Optional.empty());
  }
}
