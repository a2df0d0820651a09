package org.shardspark.internal.program;

import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.bridge.GuestFile;
import org.shardspark.internal.bridge.Halt;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.ProofSystems;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.HostException;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.shard.ShardName;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.Publisher;
import org.shardspark.internal.work.Watchdog;
import org.shardspark.internal.work.Wire;
import org.shardspark.internal.work.Worker;
import org.slf4j.LoggerFactory;

/**
 * A program that runs on an executor. It stores each checkpoint as it is cut, and waits while the
 * driver allows no more, or before it begins if that is none. It ends when the driver says so or
 * cannot be reached.
 */
final class Execution implements Bridge.Listener {
  private static final Duration POLL = Duration.ofMillis(25);

  /** More than the proofs that are under way will take. */
  private static final long MAX_RESERVE_BYTES = 512L << 20;

  private final StartExecution order;
  private final Supplier<Lease<Bridge>> bridges;
  private final HadoopFolder work;
  private final String executor;
  private final ToLongFunction<String> driver;
  private final Watchdog watchdog;
  private final String id = UUID.randomUUID().toString().substring(0, 8);
  private final GuestLog log =
      new GuestLog((first, lines) -> tell(new Report.Printed(first, lines)));
  private final List<DeferredProof> proofs = new ArrayList<>();
  private final long reserve;
  private final CompletableFuture<Boolean> waitsOrEnded = new CompletableFuture<>();
  private volatile boolean hasBegun;
  private long shards;
  private long allowed;

  Execution(StartExecution order, Worker worker) {
    this.order = order;
    this.bridges = order.program().bridges(worker);
    this.work = order.program().folder(worker.hadoop());
    this.executor = worker.executorId();
    this.driver = worker.mailbox(order.mailbox());
    this.watchdog = new Watchdog(worker.settings().stepTimeout());
    this.reserve = Math.min(MAX_RESERVE_BYTES, work.freeBytes().orElse(0) / 4);
    this.shards = order.skip();
  }

  /** Returns once it has ended or must wait, and says whether the driver has wanted it. */
  boolean runUntilItWaits() {
    allowed = ask(new Report.Began(executor));
    if (allowed == Report.STOP) {
      return false;
    }
    new DaemonThreads("shardspark-execution").newThread(this::runAndReport).start();
    return Waits.result(waitsOrEnded);
  }

  @Override
  public void given(String name, List<Integer> digestAfter, InputStream proof, long bytes) {
    if (reportsProofs()) {
      requireRoom(bytes);
      String file = "deferred-%d-%s.bin".formatted(proofs.size(), id);
      WorkFile stored = WorkFile.write(work, file, proof);
      tellOfFile(new Report.Alive(), file);
      DeferredProof.verify(ProofSystems.of(order.program().system()), name, stored.read(work));
      proofs.add(new DeferredProof(name, digestAfter, stored));
    }
  }

  @Override
  public void began() {
    if (reportsProofs()) {
      tell(new Report.Deferred(proofs));
    }
  }

  @Override
  public void printed(String text) {
    log.add(text);
  }

  @Override
  public void running(long cycles) {
    log.sendWholeLines();
    tell(new Report.Alive());
  }

  @Override
  public void cut(String kind, int index, InputStream checkpoint, long bytes) {
    log.sendWholeLines();
    awaitMoreThan(shards);
    requireRoom(bytes);
    Checkpoint written = Checkpoint.write(work, new ShardName(kind, index), id, checkpoint);
    tellOfFile(new Report.Cut(written), written.file());
    shards++;
  }

  @Override
  public void outputPath(byte[] bytes) {
    new Publisher(work).publish(FileNames.OUTPUT_PATH, bytes);
  }

  @Override
  public void output(byte[] bytes) {
    new Publisher(work).publish(FileNames.OUTPUT, bytes);
  }

  private void runAndReport() {
    Report.Event end;
    try {
      end = new Report.Halted(watchdog.run(() -> false, this::execute));
    } catch (RuntimeException | Error e) {
      boolean forGood = e instanceof BadInputException || e instanceof HostException;
      end = new Report.Failed(Failure.of(e), !forGood, hasBegun && e instanceof BadInputException);
    }
    try {
      // A bridge that has died may have left half a line, which the next attempt will have whole.
      if (!(end instanceof Report.Failed failed && failed.worthRetrying())) {
        log.sendAll();
      }
      tell(end);
    } catch (SystemException | CancellationException unheard) {
      LoggerFactory.getLogger(Execution.class).info("The driver has left an execution", unheard);
    } finally {
      waitsOrEnded.complete(true);
    }
  }

  private Halt execute() {
    watchdog.begin("execute");
    awaitMoreThan(0);
    try (Lease<Bridge> lease = bridges.get()) {
      Bridge bridge = lease.get();
      for (int i = 0; i < order.stdinNames().size(); i++) {
        bridge.addInput(new GuestFile(work, Guest.stdinFile(i), order.stdinNames().get(i)));
      }
      for (int i = 0; i < order.proofNames().size(); i++) {
        bridge.addProof(new GuestFile(work, Guest.proofFile(i), order.proofNames().get(i)));
      }
      hasBegun = true;
      return bridge.execute(order.how(), order.skip(), this);
    }
  }

  /** A driver that has a shard has the proofs too, and one that skips all wants no file. */
  private boolean reportsProofs() {
    return order.skip() == 0;
  }

  private void awaitMoreThan(long count) {
    while (allowed <= count) {
      waitsOrEnded.complete(true);
      Waits.pause(POLL);
      tell(new Report.Alive());
    }
  }

  private void requireRoom(long bytes) {
    long free = work.freeBytes().orElse(Long.MAX_VALUE);
    if (free - bytes < reserve) {
      throw new HostException(
          "The checkpoints and proofs would fill the storage of %s, which has %s left. Make room or give another --out; if the program may never halt, lower --max-cycles."
              .formatted(work.parent().parent(), Words.bytes(free)));
    }
  }

  private void tellOfFile(Report.Event event, String file) {
    try {
      tell(event);
    } catch (RuntimeException e) {
      // On an object store, it may have appeared after the driver has cleared the folder.
      work.delete(file);
      throw e;
    }
  }

  private void tell(Report.Event event) {
    allowed = ask(event);
    if (allowed == Report.STOP) {
      throw new CancellationException("The driver has ended the execution.");
    }
    watchdog.begin("execute");
  }

  private long ask(Report.Event event) {
    return driver.applyAsLong(Wire.encode(new Report(id, event)));
  }
}
