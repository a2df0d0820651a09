package org.shardspark.internal.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.bridge.BridgeFinder;
import org.shardspark.internal.bridge.BridgeKey;
import org.shardspark.internal.bridge.GuestFile;
import org.shardspark.internal.bridge.Invocation;
import org.shardspark.internal.bridge.VmConfig;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.ProofSystems;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.HeldFiles;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.system.ProofSystem;

/**
 * A program and its input, as the user has named them to the driver.
 *
 * @param elf or an OpenVM program's {@code .vmexe}
 * @param config an OpenVM program's, if the user has named one
 * @param stdinFormat as the bridge names it, or null if the user has stated none
 * @param proofs the compressed proofs that it verifies, in that order
 */
public record Guest(
    File elf,
    @Nullable VmConfig config,
    List<File> stdin,
    @Nullable String stdinFormat,
    List<File> proofs,
    long maxCycles) {
  /** Twice the longest run that SP1's users report. */
  public static final long DEFAULT_MAX_CYCLES = 250_000_000_000L;

  /** As in the bridge, which holds them all in its memory. */
  public static final int MAX_PROOFS = 1024;

  /** The {@code stdinFormat} of {@code cargo openvm}'s JSON, or of one input in hexadecimal. */
  public static final String OPENVM_FORMAT = "openvm";

  private static final String ELF_MAGIC = "\177ELF";
  private static final String ELF_32 = ELF_MAGIC + "\1";

  /** A file, with the digest that it had when the run began. */
  public record File(GuestFile source, String digest) {
    public static File of(HadoopFolder location) {
      return of(new GuestFile(location.parent(), location.name(), location.toString()));
    }

    /** Bytes in memory, which must stay as they are. */
    public static File of(String shownName, byte[] contents) {
      return of(
          new GuestFile(new HeldFiles("", Map.of(shownName, contents)), shownName, shownName));
    }

    public static File of(GuestFile source) {
      try (InputStream in = source.folder().open(source.name())) {
        return new File(source, DigestUtils.sha256Hex(in));
      } catch (FileNotFoundException | AccessDeniedException e) {
        throw new BadInputException(
            source.shownName() + " is missing, or no file that may be read. Check the path.", e);
      } catch (IOException e) {
        throw new UncheckedIOException("Reading " + source.shownName() + " failed: " + e, e);
      }
    }

    public VmConfig asConfig() {
      return VmConfig.read(inPlace());
    }

    /** The driver may be alone in reaching the file. */
    void copyTo(HadoopFolder work, String name) {
      work.copyFrom(source.folder(), source.name(), name);
      requireSame(of(work.folder(name)));
    }

    GuestFile inPlace() {
      requireSame(of(source));
      return source;
    }

    private void requireSame(File now) {
      if (!now.digest.equals(digest)) {
        throw new BadInputException(
            this + " has changed, or is a pipe. Name a file that stays as it is.");
      }
    }

    @Override
    public String toString() {
      return source.shownName();
    }
  }

  /** On its zkVM's default machine. */
  public Guest(
      File elf, List<File> stdin, @Nullable String stdinFormat, List<File> proofs, long maxCycles) {
    this(elf, null, stdin, stdinFormat, proofs, maxCycles);
  }

  /**
   * Throws {@link BadInputException} for what its zkVM cannot take. It reads only the ELF's start.
   */
  public void check() {
    ProofSystem system = system();
    List<String> formats = List.of("bytes", system.label());
    if (stdinFormat != null && !formats.contains(stdinFormat)) {
      throw new BadInputException(
          "%s is taken for a program of %s, whose --stdin-format is %s.%s"
              .formatted(
                  elf,
                  system.bridge().zkVm(),
                  String.join(" or ", formats),
                  stdinFormat.equals(OPENVM_FORMAT) ? " Give it --stdin, and no --input." : ""));
    }
    if (config != null && !system.label().equals(OPENVM_FORMAT)) {
      throw new BadInputException(
          "%s is a program of %s, which has no openvm.toml. Leave out --config."
              .formatted(elf, system.bridge().zkVm()));
    }
    if ("sp1".equals(stdinFormat) && stdin.size() != 1) {
      throw new BadInputException("--stdin-format sp1 takes one --stdin, which holds all buffers.");
    }
    if (maxCycles < 1) {
      throw new BadInputException("--max-cycles is 1 or more.");
    }
    if (!proofs.isEmpty() && !system.bridge().wraps()) {
      throw new BadInputException(
          "%s is a program of %s, which cannot be given proofs. Leave out --proof."
              .formatted(elf, system.bridge().zkVm()));
    }
    if (proofs.size() > MAX_PROOFS) {
      throw new BadInputException(
          "A program may verify %d proofs, and --proof names %d. Aggregate them in several runs, and then aggregate those runs' proofs."
              .formatted(MAX_PROOFS, proofs.size()));
    }
  }

  /** The same program, with this as its one input. */
  public Guest on(File input) {
    return new Guest(elf, config, List.of(input), stdinFormat, proofs, maxCycles);
  }

  /** Whether the file that messages call so is the program itself, or its configuration. */
  public boolean isMadeOf(String shownName) {
    return shownName.equals(elf.toString()) || (config != null && shownName.equals(config.name()));
  }

  /** Names the program in its machine. */
  public String programDigest() {
    return config == null ? elf.digest() : DigestUtils.sha256Hex(elf.digest() + config.digest());
  }

  /** Names all that the proofs depend on. Proof folders store it, so its form is fixed. */
  public String digest(Settings settings) {
    String run =
        String.join(
            " ",
            programDigest(),
            digestsOf(stdin),
            stdin.isEmpty() ? "" : Objects.requireNonNullElse(stdinFormat, "auto"),
            system().bridge().describe(settings.sizes()));
    return DigestUtils.sha256Hex(proofs.isEmpty() ? run : run + " " + digestsOf(proofs));
  }

  /** As the executors will find it, once {@link #copyTo} has filled {@code work}. */
  public ShippedProgram shipped(String bridge, HadoopFolder work) {
    return new ShippedProgram(
        system().label(), bridge, programDigest(), elf.toString(), config, work.uri());
  }

  /** Starts a bridge on this machine. */
  Bridge load(BridgeKey key) {
    return Bridge.start(key, elf.inPlace(), config);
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
    return ProofSystems.ofElf(isVmExe() || start().equals(ELF_32) ? 32 : 64);
  }

  /** The path or URI of its bridge. One that must be built first takes minutes. */
  public String bridge(Settings settings) {
    if (settings.bridge() != null) {
      return settings.bridge();
    }
    BridgeFinder finder = BridgeFinder.ofThisProcess();
    return isVmExe()
        ? finder.find(system().label())
        : finder.find(system().label(), elf.source().folder(), elf.source().name());
  }

  /** Such a file has no mark of its own, so its name or a configuration must tell. */
  private boolean isVmExe() {
    boolean isMeantForOpenVm =
        config != null || elf.toString().toLowerCase(Locale.ROOT).endsWith(".vmexe");
    return isMeantForOpenVm && !start().startsWith(ELF_MAGIC);
  }

  private String start() {
    return new FolderReader(elf.source().folder(), "Check the path.")
        .parse(elf.source().name(), in -> new String(in.readNBytes(ELF_32.length()), ISO_8859_1));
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
