package org.shardspark.internal.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.Folder;
import org.shardspark.internal.report.HostException;
import org.shardspark.internal.report.Waits;

/**
 * Finds a proof system's bridge among those that are named or on the PATH, or else has the
 * launcher's script build it.
 */
public final class BridgeFinder {
  /** The paths of built bridges, with colons between them. Each has the name that Cargo gave it. */
  public static final String BRIDGES = "SHARDSPARK_BRIDGES";

  public static final String BUILDER = "SHARDSPARK_BRIDGE_BUILDER";

  /** The magic number, the class of 32 or 64 bits, and at byte 18 the machine, which is RISC-V. */
  private static final String ELF_HEADER = "7f454c460[12].{26}f300";

  private static final int ELF_HEADER_BYTES = 20;

  private final Map<String, String> environment;

  public BridgeFinder(Map<String, String> environment) {
    this.environment = environment;
  }

  /** A JVM that runs already cannot be given variables, so properties of their names stand in. */
  public static BridgeFinder ofThisProcess() {
    Map<String, String> environment = new HashMap<>(System.getenv());
    for (String name : List.of(BRIDGES, BUILDER)) {
      environment.compute(name, System::getProperty);
    }
    return new BridgeFinder(environment);
  }

  /**
   * Returns the path of the bridge of the system with this label. A build takes minutes, so none is
   * made unless the folder's file {@code elf} can be a program. An interrupt ends it.
   */
  public String find(String system, Folder folder, String elf) {
    return built(system)
        .orElseGet(
            () -> {
              requireProgram(folder, elf);
              return build(system);
            });
  }

  /** The same, for what is known to be that system's. */
  public String find(String system) {
    return built(system).orElseGet(() -> build(system));
  }

  private Optional<String> built(String system) {
    String program = programOf(system);
    return Stream.concat(
            paths(BRIDGES).filter(file -> file.endsWith(program)).map(BridgeFinder::requireFile),
            paths("PATH")
                .map(folder -> folder.resolve(program))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file)))
        .findFirst()
        .map(file -> file.toAbsolutePath().toString());
  }

  private Stream<Path> paths(String variable) {
    return Stream.of(environment.getOrDefault(variable, "").split(File.pathSeparator, -1))
        .map(Path::of);
  }

  private static String programOf(String system) {
    return "shardspark-" + system;
  }

  private static Path requireFile(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new BadInputException("%s names %s, which is no file.".formatted(BRIDGES, file));
    }
    return file;
  }

  private static void requireProgram(Folder folder, String elf) {
    try (InputStream in = folder.open(elf)) {
      if (!HexFormat.of().formatHex(in.readNBytes(ELF_HEADER_BYTES)).matches(ELF_HEADER)) {
        throw new BadInputException(
            folder.describe(elf)
                + " is no program for a zkVM, which is a RISC-V ELF file. Name the file that the linker wrote.");
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Reading " + folder.describe(elf) + " failed: " + e, e);
    }
  }

  private String build(String system) {
    String builder = environment.get(BUILDER);
    if (builder == null) {
      throw new BadInputException(
          "%s is not on the PATH. Build bridges/%s and put it there, or name it in spark.shardspark.bridge."
              .formatted(programOf(system), system));
    }
    try {
      return run(builder, system);
    } catch (IOException e) {
      throw new UncheckedIOException(builder + " could not be run: " + e, e);
    }
  }

  /** It answers in one line, which is the path or the reason, and so cannot fill its pipe. */
  private String run(String builder, String system) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(builder, system).redirectError(ProcessBuilder.Redirect.INHERIT);
    command.environment().putAll(environment);
    Process process = command.start();
    try {
      int code = Waits.result(process.onExit()).exitValue();
      String answer = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      if (code != 0) {
        throw new HostException(
            answer.isEmpty()
                ? "%s ended with exit code %d. Run it to see why.".formatted(builder, code)
                : answer);
      }
      return answer;
    } finally {
      List<ProcessHandle> compilers = process.descendants().toList();
      process.destroy();
      compilers.forEach(ProcessHandle::destroy);
    }
  }
}
