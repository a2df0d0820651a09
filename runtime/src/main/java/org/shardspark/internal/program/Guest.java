package org.shardspark.internal.program;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.bridge.BridgeFinder;
import org.shardspark.internal.bridge.GuestFile;
import org.shardspark.internal.bridge.Invocation;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.ProofSystems;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.system.ProofSystem;

/**
 * A program and its input, as the user has named them to the driver.
 *
 * @param stdinFormat as the bridge names it, or null if the user has stated none
 * @param proofs the compressed proofs that it verifies, in that order
 */
public record Guest(
    File elf, List<File> stdin, @Nullable String stdinFormat, List<File> proofs, long maxCycles) {
  /** Twice the longest run that SP1's users report. */
  public static final long DEFAULT_MAX_CYCLES = 250_000_000_000L;

  /** As in the bridge, which holds them all in its memory. */
  public static final int MAX_PROOFS = 1024;

  private static final byte[] ELF_32 = {0x7f, 'E', 'L', 'F', 1};

  /** A file, with the digest that it had when the run began. */
  public record File(HadoopFolder location, String digest) {
    public static File of(HadoopFolder location) {
      try (InputStream in = location.parent().open(location.name())) {
        return new File(location, DigestUtils.sha256Hex(in));
      } catch (FileNotFoundException | AccessDeniedException e) {
        throw new BadInputException(
            location + " is missing, or no file that may be read. Check the path.", e);
      } catch (IOException e) {
        throw new UncheckedIOException("Reading " + location + " failed: " + e, e);
      }
    }

    /** The driver may be alone in reaching the file. */
    void copyTo(HadoopFolder work, String name) {
      work.copyFrom(location.parent(), location.name(), name);
      requireSame(work.folder(name));
    }

    GuestFile inPlace() {
      requireSame(location);
      return new GuestFile(location.parent(), location.name(), toString());
    }

    private void requireSame(HadoopFolder file) {
      if (!of(file).digest.equals(digest)) {
        throw new BadInputException(
            location + " has changed, or is a pipe. Name a file that stays as it is.");
      }
    }

    @Override
    public String toString() {
      return location.toString();
    }
  }

  /** Names all that the proofs depend on. Proof folders store it, so its form is fixed. */
  public String digest(int shardCells) {
    String run =
        String.join(
            " ",
            elf.digest(),
            digestsOf(stdin),
            stdin.isEmpty() ? "" : Objects.requireNonNullElse(stdinFormat, "auto"),
            Integer.toString(shardCells));
    return DigestUtils.sha256Hex(proofs.isEmpty() ? run : run + " " + digestsOf(proofs));
  }

  /** Puts into a run's private folder what its executors read there. */
  public void copyTo(HadoopFolder work) {
    elf.copyTo(work, ShippedProgram.ELF);
    for (int i = 0; i < stdin.size(); i++) {
      stdin.get(i).copyTo(work, stdinFile(i));
    }
    for (int i = 0; i < proofs.size(); i++) {
      proofs.get(i).copyTo(work, proofFile(i));
    }
  }

  /** Only execution needs the input. */
  public void removeInputFrom(HadoopFolder work) {
    for (int i = 0; i < stdin.size(); i++) {
      work.delete(stdinFile(i));
    }
    for (int i = 0; i < proofs.size(); i++) {
      work.delete(proofFile(i));
    }
  }

  public Invocation invocation(int maxShards, boolean allowsProofs) {
    return new Invocation(elf.toString(), stdinFormat, maxCycles, maxShards, allowsProofs);
  }

  /** Runs it on an executor, from the files that {@link #copyTo} has left. */
  public StartExecution execution(
      ShippedProgram program, Invocation how, long skip, String mailbox) {
    return new StartExecution(program, namesOf(stdin), namesOf(proofs), how, skip, mailbox);
  }

  /**
   * The system whose bridge runs it, by the ELF's class. That of 64 bits says what is wrong with a
   * file that has none.
   */
  public ProofSystem system() {
    byte[] start =
        elf.location().parent().read(elf.location().name(), ELF_32.length).orElse(new byte[0]);
    ProofSystem system = ProofSystems.ofElf(Arrays.equals(start, ELF_32) ? 32 : 64);
    if (system.bridge().isEmpty()) {
      throw new BadInputException(
          elf
              + " is a 32-bit program, for OpenVM or for SP1 5 and earlier. Prove the batch that shardspark-openvm exports of it, or build it again with SP1 6, as RV64IM.");
    }
    return system;
  }

  /** The path or URI of its bridge. One that must be built first takes minutes. */
  public String bridge(Settings settings) {
    return Objects.requireNonNullElseGet(
        settings.bridge(),
        () ->
            BridgeFinder.ofThisProcess()
                .find(system().label(), elf.location().parent(), elf.location().name()));
  }

  static String stdinFile(int index) {
    return "stdin-" + index;
  }

  static String proofFile(int index) {
    return "given-proof-" + index;
  }

  private static List<String> namesOf(List<File> files) {
    return files.stream().map(File::toString).toList();
  }

  private static String digestsOf(List<File> files) {
    return files.stream().map(File::digest).collect(Collectors.joining(","));
  }
}
