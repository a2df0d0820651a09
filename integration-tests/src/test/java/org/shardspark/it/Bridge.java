package org.shardspark.it;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.Map;

/** {@code shardspark-sp1} and the example guests, if the build names them. */
record Bridge(Path program, Path guests) {
  /** Skips the test if it does not. */
  static Bridge orSkip() {
    String program = System.getProperty("shardspark.bridge", "");
    assumeTrue(!program.isEmpty(), "-Dshardspark.bridge does not name shardspark-sp1");
    String guests = System.getProperty("shardspark.guests", "examples/guests/target");
    return new Bridge(Commands.ROOT.resolve(program), Commands.ROOT.resolve(guests));
  }

  Outcome export(String guest, Path input, Path batch, Map<String, String> variables) {
    ProcessBuilder process =
        new ProcessBuilder(
            Commands.strings(
                    program, "export", "--elf", elf(guest), "--stdin", input, "--out", batch)
                .toList());
    process.environment().putAll(variables);
    return Commands.run(process);
  }

  Outcome prove(Path batch, Path proofs) {
    return Commands.program(program, "prove", batch, "--out", proofs);
  }

  Outcome verify(String guest, Path proofs) {
    return Commands.program(program, "verify", "--elf", elf(guest), proofs);
  }

  Outcome save(String guest, Path proofs, Path file) {
    return Commands.program(program, "save", "--elf", elf(guest), proofs, "--out", file);
  }

  Path elf(String guest) {
    return guests.resolve(guest + ".elf");
  }
}
