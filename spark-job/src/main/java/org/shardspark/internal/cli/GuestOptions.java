package org.shardspark.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.program.Guest;
import picocli.CommandLine.Option;

/** A program, its input, and how long it may run. */
final class GuestOptions {
  private static final Pattern OPENVM_INPUT = Pattern.compile("(0x)?0[12](\\p{XDigit}{2})*+");
  private static final Pattern MEANT_AS_DIGITS = Pattern.compile("0[xX].*|\\p{XDigit}*");

  @Option(
      names = "--elf",
      paramLabel = "FILE",
      description = "An SP1 or OpenVM program, or an OpenVM program's .vmexe.")
  private @Nullable String elf;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "An OpenVM program's openvm.toml, if it uses extensions.")
  private @Nullable String config;

  @Option(
      names = "--stdin",
      paramLabel = "FILE",
      description = "The bytes of one input buffer. Repeat it for each.")
  private List<String> stdin = new ArrayList<>();

  @Option(
      names = "--stdin-format",
      paramLabel = "bytes|sp1|openvm",
      description =
          "With sp1, the one --stdin is a serialized SP1Stdin. With openvm, it is what --input"
              + " takes. With bytes, it is a buffer even if it looks like one of those.")
  private @Nullable String stdinFormat;

  @Option(
      names = "--input",
      paramLabel = "HEX|FILE",
      description =
          "An OpenVM program's input, as for `cargo openvm`: one in hexadecimal, or a JSON file that lists them.")
  private @Nullable String input;

  @Option(
      names = "--proof",
      paramLabel = "FILE",
      description =
          "A compressed proof that the program verifies. Repeat it for each, in the program's order.")
  private List<String> proofs = new ArrayList<>();

  @Option(
      names = "--max-cycles",
      paramLabel = "N",
      description =
          "Stop a program that runs for longer. The default is " + Guest.DEFAULT_MAX_CYCLES + ".")
  private @Nullable Long maxCycles;

  boolean areGiven() {
    return elf != null
        || config != null
        || !stdin.isEmpty()
        || stdinFormat != null
        || input != null
        || !proofs.isEmpty()
        || maxCycles != null;
  }

  boolean nameAnInput() {
    return !stdin.isEmpty() || input != null;
  }

  Guest read(ConfOptions conf) {
    if (elf == null) {
      throw new BadInputException("Name the program with --elf.");
    }
    if (input != null && (!stdin.isEmpty() || stdinFormat != null)) {
      throw new BadInputException("--input has all inputs. Leave out --stdin and --stdin-format.");
    }
    return new Guest(
        Guest.File.of(conf.folder(elf)),
        config == null ? null : Guest.File.of(conf.folder(config)).asConfig(),
        input != null
            ? List.of(readInput(input, conf))
            : stdin.stream().map(conf::folder).map(Guest.File::of).toList(),
        input != null ? Guest.OPENVM_FORMAT : stdinFormat,
        proofs.stream().map(conf::folder).map(Guest.File::of).toList(),
        Objects.requireNonNullElse(maxCycles, Guest.DEFAULT_MAX_CYCLES));
  }

  /**
   * As in {@code cargo openvm}, what can be decoded is never taken for a path. The bridge says what
   * is wrong with other digits.
   */
  private static Guest.File readInput(String argument, ConfOptions conf) {
    boolean isDigits =
        OPENVM_INPUT.matcher(argument).matches()
            || argument.isEmpty()
            || (MEANT_AS_DIGITS.matcher(argument).matches() && !conf.folder(argument).exists());
    return isDigits
        ? Guest.File.of("--input", argument.getBytes(UTF_8))
        : Guest.File.of(conf.folder(argument));
  }
}
