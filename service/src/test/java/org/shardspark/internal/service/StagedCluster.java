package org.shardspark.internal.service;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.shardspark.internal.failure.GuestFaultException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.RunFacts;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.program.GuestLog;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.request.Watcher;
import org.shardspark.internal.service.proving.Cluster;
import org.shardspark.internal.service.sdk.SdkKey;
import org.shardspark.internal.storage.HadoopFolder;

/**
 * Stands in for executors. Each run ends in the stored proof of the example, unless a word in its
 * input stages something else.
 */
final class StagedCluster implements Cluster {
  static final SdkKey KEY = SdkKey.of(read("examples/fibonacci/verifying.key"));
  static final byte[] PROOF_FILE = read("prover-core/src/test/resources/fibonacci-compressed.bin");
  static final long CYCLES = 1000;
  static final String LAST_WORDS = "<script>alert('x')</script> \033[2J";

  /** The goal of each run that has begun. */
  final List<Goal> runs = new CopyOnWriteArrayList<>();

  /** Ends each run that "holds". */
  final CompletableFuture<Boolean> release = new CompletableFuture<>();

  volatile boolean up = true;
  volatile Optional<String> circuits = Optional.empty();

  @Override
  public Optional<String> circuits() {
    return circuits;
  }

  @Override
  public boolean isUp() {
    return up;
  }

  @Override
  public Map<String, Double> cardSeconds() {
    return Map.of("0/gpu0", 2.5);
  }

  @Override
  public String keyDigestOf(Guest.File elf, HadoopFolder scratch) {
    return Sha256.of(text(elf).contains("another program") ? new byte[0] : KEY.bytes());
  }

  @Override
  public Proved prove(Guest guest, Goal goal, HadoopFolder parent, Watcher progress) {
    String input = text(guest.stdin().get(0));
    parent.make();
    runs.add(goal);
    if (input.contains("holds")) {
      Waits.result(release);
    }
    if (input.contains("faults")) {
      progress.accept("Reading <script>.elf");
      progress.accept(GuestLog.marked(LAST_WORDS));
      throw new GuestFaultException("It panicked, and exited with code 1.\n  " + LAST_WORDS);
    }
    if (input.contains("hints") && guest.maxCycles() < 2 * CYCLES) {
      throw new GuestFaultException("It has spent too many cycles in unconstrained blocks.");
    }
    parent.create(FileNames.PROOF, PROOF_FILE);
    List<String> shards = List.of("first", "second");
    for (int i = 0; i < shards.size(); i++) {
      parent.create(FileNames.proof(i), shards.get(i).getBytes(UTF_8));
    }
    parent.create(FileNames.OUTPUT, "out".getBytes(UTF_8));
    RunFacts facts =
        new RunFacts(OptionalLong.of(CYCLES), Optional.empty(), Optional.empty(), Optional.empty());
    return new Proved(
        parent, new Manifest("", "", facts, shards.stream().map(Manifest.Shard::of).toList()));
  }

  static Path inCheckout(String path) {
    return Path.of(System.getProperty("shardspark.root"), path);
  }

  private static String text(Guest.File file) {
    return new FolderReader(file.source().folder(), "")
        .parse(file.source().name(), in -> new String(in.readAllBytes(), US_ASCII));
  }

  private static byte[] read(String path) {
    try {
      return Files.readAllBytes(inCheckout(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
