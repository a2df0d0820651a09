package org.shardspark.internal.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.program.Guest;
import picocli.CommandLine.Option;

/** A program, its input, and how long it may run. */
final class GuestOptions {
  private static final List<String> STDIN_FORMATS = List.of("bytes", "sp1");

  @Option(names = "--elf", paramLabel = "FILE", description = "An SP1 program.")
  private @Nullable String elf;

  @Option(
      names = "--stdin",
      paramLabel = "FILE",
      description = "The bytes of one input buffer. Repeat it for each.")
  private List<String> stdin = new ArrayList<>();

  @Option(
      names = "--stdin-format",
      paramLabel = "bytes|sp1",
      description =
          "With sp1, the one --stdin is a serialized SP1Stdin. With bytes, it is a buffer even if"
              + " it looks like one.")
  private @Nullable String stdinFormat;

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
        || !stdin.isEmpty()
        || stdinFormat != null
        || !proofs.isEmpty()
        || maxCycles != null;
  }

  Guest read(ConfOptions conf) {
    if (elf == null) {
      throw new BadInputException("Name the program with --elf.");
    }
    if (stdinFormat != null && !STDIN_FORMATS.contains(stdinFormat)) {
      throw new BadInputException("--stdin-format is bytes or sp1.");
    }
    if ("sp1".equals(stdinFormat) && stdin.size() != 1) {
      throw new BadInputException("--stdin-format sp1 takes one --stdin, which holds all buffers.");
    }
    if (maxCycles != null && maxCycles < 1) {
      throw new BadInputException("--max-cycles is 1 or more.");
    }
    if (proofs.size() > Guest.MAX_PROOFS) {
      throw new BadInputException(
          "A program may verify %d proofs, and --proof names %d. Aggregate them in several runs, and then aggregate those runs' proofs."
              .formatted(Guest.MAX_PROOFS, proofs.size()));
    }
    return new Guest(
        Guest.File.of(conf.folder(elf)),
        stdin.stream().map(conf::folder).map(Guest.File::of).toList(),
        stdinFormat,
        proofs.stream().map(conf::folder).map(Guest.File::of).toList(),
        Objects.requireNonNullElse(maxCycles, Guest.DEFAULT_MAX_CYCLES));
  }
}
