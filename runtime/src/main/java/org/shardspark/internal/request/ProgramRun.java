package org.shardspark.internal.request;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.bridge.Halt;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.GuestFaultException;
import org.shardspark.internal.folder.Setup;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.SetupDigests;
import org.shardspark.internal.node.Compression;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.program.Checkpoint;
import org.shardspark.internal.program.CutShard;
import org.shardspark.internal.program.DeferredProof;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.program.GuestLog;
import org.shardspark.internal.program.Report;
import org.shardspark.internal.program.SetUpProgram;
import org.shardspark.internal.program.ShippedBridge;
import org.shardspark.internal.program.ShippedProgram;
import org.shardspark.internal.program.StartExecution;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.shard.ProofReceipt;
import org.shardspark.internal.shard.ProveShard;
import org.shardspark.internal.shard.ShardName;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Node;
import org.shardspark.internal.work.Scheduler;
import org.slf4j.LoggerFactory;

/**
 * The graph of one run of a program. A shard is proved as soon as its checkpoint and the setup
 * exist, and its checkpoint then goes. The <em>feeder</em>, the pass that cuts the checkpoints,
 * stays only so far ahead.
 *
 * <p>In a long run, a <em>scout</em> passes over the program at full speed and stores nothing. It
 * finds the shards' numbers, or the guest's fault, long before the feeder would.
 */
final class ProgramRun implements Resource {
  /** A shorter run is not worth a second pass. */
  private static final Duration BEFORE_SCOUT = Duration.ofSeconds(5);

  /** Ready for the slots that come free while the next is cut. */
  private static final int SPARE_CHECKPOINTS = 2;

  private final Guest guest;
  private final ShippedProgram program;
  private final HadoopFolder work;
  private final OutputFolder out;
  private final Goal goal;
  private final Settings settings;
  private final Scheduler scheduler;
  private final Graph graph;
  private final Progress progress;
  private final Pass feeder;
  private final Pass scout;
  private final Numbering numbering;
  private final Unnumbered unnumbered;
  private final Node<SetupDigests> setup = new Node<>();
  private final Node<List<DeferredProof>> deferred = new Node<>();

  /** No shard is proved before this is known. */
  private final Node<Feed> leaves = new Node<>();

  private final Node<Boolean> compressed = new Node<>();
  private final Node<Halt> halt = new Node<>();

  /** The feeder's halt. A scout leaves no Merkle path of the output. */
  private final Node<Boolean> fedAll = new Node<>();

  private final Node<Tally> tally = new Node<>();
  private final long startNanos = System.nanoTime();
  private @Nullable Lease<Setup> parsed;
  private long provedShards;
  private long shownLines;

  ProgramRun(
      Guest guest,
      ShippedProgram program,
      HadoopFolder work,
      OutputFolder out,
      Goal goal,
      Settings settings,
      Scheduler scheduler,
      Graph graph,
      Watcher lines) {
    this.guest = guest;
    this.program = program;
    this.work = work;
    this.out = out;
    this.goal = goal;
    this.settings = settings;
    this.scheduler = scheduler;
    this.graph = graph;
    this.progress = new Progress(lines);
    this.unnumbered = new Unnumbered(out);
    this.numbering =
        new Numbering(
            out,
            unnumbered,
            graph,
            halt,
            (shard, proof) -> tally.then(all -> all.add(shard, proof)));
    this.feeder =
        new Pass(graph, scheduler, settings.stepTimeout(), this::execution, lines, this::fed);
    this.scout =
        new Pass(graph, scheduler, settings.stepTimeout(), this::execution, lines, this::hear);
  }

  Manifest prove() {
    progress.say("Executing %s on %s.".formatted(program.elfName(), scheduler.name()));
    setPace();
    if (out.hasNumberedProofs()) {
      // A task finds an earlier run's numbered proof only once it has its number.
      scout.allow(Bridge.ALL_SHARDS);
      scout.start(Bridge.ALL_SHARDS, true);
      halt.then(known -> feeder.start(0, true));
    } else {
      feeder.start(0, true);
      // Later, it would have to wait behind the shards for a slot.
      scout.start(Bridge.ALL_SHARDS, false);
    }
    graph.add(new SetUpProgram(program)).then(this::setUp);
    scheduler.ownChoice(settings).ifPresent(progress::chose);
    Node<Tally> full = new Node<>();
    tally.then(
        begun ->
            begun
                .full()
                .then(all -> compressed.and(fedAll, (done, fed) -> all).then(full::complete)));
    return graph
        .await(full, this::watch)
        .finish(out, work, OptionalLong.of(halt.now().orElseThrow().cycles()));
  }

  @Override
  public void close() {
    List.of(feeder, scout).forEach(Pass::awaitStop);
    graph.close();
    List.of(feeder, scout).forEach(Pass::close);
    if (parsed != null) {
      parsed.close();
    }
  }

  private StartExecution execution(long skip, String mailbox) {
    return guest.execution(
        program, guest.invocation(settings.maxShards(), goal.compresses()), skip, mailbox);
  }

  private void setUp(SetupDigests digests) {
    Lease<Setup> lease = scheduler.warm().setup(digests, ShippedProgram.files(work));
    parsed = lease;
    if (goal.compresses()) {
      compress(lease.get());
    } else {
      leaves.complete(Feed.NO_TREE);
      compressed.complete(false);
    }
    setup.complete(digests);
    halt.and(
            deferred,
            (end, proofs) -> new Tally(lease.get(), end.shards(), DeferredProof.digestOf(proofs)))
        .then(tally::complete);
  }

  private void compress(Setup ready) {
    Compressing tree =
        new Compressing(
            new Compression(
                new ShippedBridge(program.system(), program.bridge()),
                work.uri(),
                ready.machineDigest(),
                ready.keyDigest()),
            goal,
            out,
            unnumbered,
            graph,
            progress,
            Compressing.recursionOf(ready.keyedMachine(), ready.machineDigest(), work));
    deferred
        .and(tree.needsLeaves(), (proofs, needed) -> needed ? feed(tree, proofs) : Feed.NO_TREE)
        .then(leaves::complete);
    Node<Halt> withOutput = tree.layering().isEmpty() ? halt : halt.and(fedAll, (end, fed) -> end);
    withOutput.and(deferred, (end, proofs) -> end.shards() + proofs.size()).then(tree::plan);
    tree.done().then(compressed::complete);
  }

  private Feed feed(Compressing tree, List<DeferredProof> proofs) {
    return tree.layering().map(Feed.class::cast).orElseGet(() -> new Leaves(tree, halt, proofs));
  }

  private void watch() {
    setPace();
    feeder.watch();
    scout.watch();
  }

  private void setPace() {
    feeder.allow(provedShards + scheduler.slotsOfEachRequest() + SPARE_CHECKPOINTS);
    if (System.nanoTime() - startNanos > BEFORE_SCOUT.toNanos()) {
      scout.allow(Bridge.ALL_SHARDS);
    }
  }

  private void fed(Report.Event event) {
    hear(event);
    if (event instanceof Report.Halted) {
      guest.removeInputFrom(work);
      fedAll.complete(true);
    }
  }

  private void hear(Report.Event event) {
    if (event instanceof Report.Printed printed) {
      show(printed);
    } else if (event instanceof Report.Cut cut) {
      setup.then(digests -> leaves.then(tree -> prove(cut.checkpoint(), digests, tree)));
    } else if (event instanceof Report.Deferred given) {
      deferred.complete(given.proofs());
    } else if (event instanceof Report.Halted halted && halt.now().isEmpty()) {
      scout.stop();
      number(halted.halt());
    } else if (event instanceof Report.Failed failed) {
      Failure failure = failed.failure().in("Execution");
      throw failed.isGuests() ? fault(failure.message()) : abandon(failure.toException());
    }
  }

  /** Each pass and each attempt prints the same lines. */
  private void show(Report.Printed printed) {
    printed.lines().stream()
        .skip(Math.max(0, shownLines - printed.first()))
        .forEach(line -> progress.say(GuestLog.marked(line)));
    shownLines = Math.max(shownLines, printed.first() + printed.lines().size());
  }

  private void number(Halt end) {
    if (end.shards() > Manifest.MAX_SHARDS) {
      throw fault(
          "%s has %d shards, and a folder holds %d. Raise %s, or prove a shorter run."
              .formatted(
                  program.elfName(), end.shards(), Manifest.MAX_SHARDS, Settings.SHARD_CELLS));
    }
    if (goal.compresses() && !work.has(FileNames.OUTPUT)) {
      throw fault(Failure.sentence(Compressing.lackOfOutput(program.elfName())));
    }
    progress.announce("Proving", end.shards(), program.elfName(), scheduler);
    halt.complete(end);
  }

  private RuntimeException fault(String message) {
    return abandon(new GuestFaultException(message));
  }

  /**
   * No later run gets further with a guest's fault, so the folder is left free for another. But an
   * earlier run's proofs stay: this one may only have a lower limit or a wrong bridge.
   */
  private RuntimeException abandon(RuntimeException cause) {
    if (cause instanceof BadInputException && !unnumbered.resumes()) {
      out.discardUnnumbered();
    }
    return cause;
  }

  private void prove(Checkpoint checkpoint, SetupDigests digests, Feed tree) {
    ShardName cut = checkpoint.shard();
    progress.began();
    ProofPlace place = numbering.placeOf(cut);
    ProveShard shard =
        new ProveShard(numbering.nameOf(cut), new CutShard(program, digests, checkpoint), place);
    tree.prove(graph, shard, cut)
        .then(
            proved -> {
              ProofReceipt receipt = proved.receipt();
              progress.proved(numbering.nameOf(cut), receipt);
              scheduler.count(receipt.entry(), receipt.choice() == null);
              remove(checkpoint);
              numbering.made(cut, proved.place(), receipt);
            });
  }

  private void remove(Checkpoint checkpoint) {
    try {
      work.delete(checkpoint.file());
    } catch (UncheckedIOException e) {
      // It goes with the run's folder.
      LoggerFactory.getLogger(ProgramRun.class).warn("A checkpoint stays: {}", e.getMessage());
    }
    provedShards++;
  }
}
