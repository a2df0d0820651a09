package org.shardspark.it;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.gpu.GpuBackend;
import org.shardspark.internal.gpu.GpuOptions;
import org.shardspark.internal.gpu.Gpus;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.testing.machines.Segments;

/**
 * {@code shardspark-openvm}, if the build names it, and the program beside it that exports OpenVM's
 * fixtures.
 */
record OpenVmBridge(Path program) {
  static final Path GUEST = Segments.EXAMPLE.resolve("guest.elf");

  /** Skips the test if it does not. */
  static OpenVmBridge orSkip() {
    String program = System.getProperty("shardspark.openvmBridge", "");
    assumeTrue(!program.isEmpty(), "-Dshardspark.openvmBridge does not name shardspark-openvm");
    return new OpenVmBridge(Commands.ROOT.resolve(program));
  }

  /** The card, if there is one. */
  static Backend device(Path work) {
    return Gpus.visible().isEmpty()
        ? new CpuBackend(Runtime.getRuntime().availableProcessors())
        : GpuBackend.open(new GpuOptions(0, OptionalLong.empty(), work.resolve("kernels")));
  }

  Outcome exportFixture(String name, Path batch, Object... options) {
    return Commands.program(fixtures(), "export", name, "--out", batch, List.of(options));
  }

  Outcome verifyFixture(String name, Path proofs) {
    return Commands.program(fixtures(), "verify", name, proofs);
  }

  /** At the least stacking height, and with a segment for every 1,000 instructions. */
  Outcome exportGuest(Path input, Path batch) {
    return Commands.program(
        program,
        "export",
        "--elf",
        GUEST,
        "--stdin",
        input,
        "--out",
        batch,
        "--log-stacking-height=19",
        "--segment-memory=160");
  }

  Outcome verifyGuest(Path proofs) {
    return Commands.program(program, "verify", "--elf", GUEST, proofs);
  }

  Outcome save(Path proofs, Path file) {
    return Commands.program(program, "save", "--elf", GUEST, proofs, "--out", file);
  }

  /** What has the job run the guest as {@link #exportGuest} does. */
  List<Object> guestOptions() {
    return List.of(
        "--elf",
        GUEST,
        "--conf=" + Settings.BRIDGE + "=" + program,
        "--conf=" + Settings.LOG_STACKING_HEIGHT + "=19",
        "--conf=" + Settings.SHARD_CELLS + "=" + (1 << 22));
  }

  Outcome prove(Path batch, Path proofs) {
    return Commands.program(program, "prove", batch, "--out", proofs);
  }

  private Path fixtures() {
    return program.resolveSibling("shardspark-openvm-fixture");
  }
}
