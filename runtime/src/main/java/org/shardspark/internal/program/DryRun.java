package org.shardspark.internal.program;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.bridge.BridgeKey;
import org.shardspark.internal.bridge.Halt;
import org.shardspark.internal.bridge.Invocation;
import org.shardspark.internal.bridge.ProgramFiles;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.GuestFaultException;
import org.shardspark.internal.folder.Setup;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.system.ProofSystem;
import org.shardspark.internal.warm.Warm;

/**
 * What a program does, with no proof.
 *
 * @param output empty if the guest's commitment is not the digest of what it wrote
 * @param time of the execution alone
 * @param profile its cycles by function, as sampled
 */
public record DryRun(
    Halt halt,
    Optional<String> output,
    String programKey,
    Duration time,
    Map<String, Long> profile) {
  /**
   * Runs it on this machine, and verifies the proofs that it is given. {@code log} takes what it
   * prints, line by line, and {@code cycles} how far it is, about once a second. Deriving the
   * program key takes seconds, so {@code warm} keeps the setup for later runs and proofs.
   */
  public static DryRun of(
      Guest guest, Settings settings, Warm warm, Consumer<String> log, LongConsumer cycles) {
    guest.check();
    String system = guest.system().label();
    BridgeKey key =
        BridgeKey.of(localFile(guest.bridge(settings)), system, guest.programDigest(), settings);
    Listener listener = new Listener(guest.system(), log, cycles);
    Supplier<Lease<Bridge>> bridges = () -> warm.bridge(key, () -> guest.load(key));
    Halt halt = execute(guest, settings, bridges, listener);
    Duration time = Duration.ofNanos(System.nanoTime() - listener.start);
    listener.verifyLatestProof.run();
    try (Lease<ProgramFiles> files = warm.programFiles(key, () -> setUp(bridges));
        Lease<Setup> setup = warm.setup(files.get().digests(), files.get().reader())) {
      return new DryRun(
          halt, listener.output, setup.get().programKey().orElseThrow(), time, listener.profile);
    }
  }

  private static ProgramFiles setUp(Supplier<Lease<Bridge>> bridges) {
    try (Lease<Bridge> bridge = bridges.get()) {
      return bridge.get().setUp();
    }
  }

  private static Halt execute(
      Guest guest, Settings settings, Supplier<Lease<Bridge>> bridges, Listener listener) {
    try (Lease<Bridge> lease = bridges.get()) {
      Bridge bridge = lease.get();
      guest.stdin().forEach(input -> bridge.addInput(input.inPlace()));
      guest.proofs().forEach(proof -> bridge.addProof(proof.inPlace()));
      Invocation how = guest.invocation(settings.maxShards(), /* allowsProofs= */ true);
      listener.start = System.nanoTime();
      try {
        return bridge.execute(how, Bridge.ALL_SHARDS, listener);
      } catch (BadInputException e) {
        throw new GuestFaultException(Failure.of(e).message());
      } finally {
        listener.log.sendAll();
      }
    }
  }

  static Path localFile(String location) {
    Path file = location.startsWith("file:") ? Path.of(URI.create(location)) : Path.of(location);
    if (!Files.isRegularFile(file)) {
      throw new BadInputException(
          "%s names %s, which is no file of this machine.".formatted(Settings.BRIDGE, location));
    }
    return file.toAbsolutePath();
  }

  private static final class Listener implements Bridge.Listener {
    final ProofSystem system;
    final GuestLog log;
    final LongConsumer progress;
    Optional<String> output = Optional.empty();
    Map<String, Long> profile = Map.of();
    long start;

    /** The guest starts once the last proof is read, so each waits for the next or for the halt. */
    Runnable verifyLatestProof = () -> {};

    Listener(ProofSystem system, Consumer<String> reader, LongConsumer progress) {
      this.progress = progress;
      this.system = system;
      this.log =
          new GuestLog((first, lines) -> lines.stream().map(GuestLog::marked).forEach(reader));
    }

    @Override
    public void given(String name, List<Integer> digestAfter, InputStream proof, long bytes) {
      verifyLatestProof.run();
      try {
        byte[] contents = proof.readAllBytes();
        verifyLatestProof = () -> DeferredProof.verify(system, name, contents);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      start = System.nanoTime();
    }

    @Override
    public void printed(String text) {
      log.add(text);
      log.sendWholeLines();
    }

    @Override
    public void running(long cycles) {
      progress.accept(cycles);
    }

    @Override
    public void profiled(Map<String, Long> cycles) {
      profile = cycles;
    }

    @Override
    public void output(byte[] bytes) {
      output = Optional.of(HexFormat.of().formatHex(bytes));
    }
  }
}
