package org.shardspark.internal.storage;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.BatchIndex;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.RunFacts;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.storage.ProofWriter.Owner;

/**
 * A proof folder, as one run fills it. The runs of one batch share a {@link Claim} on it until the
 * first proof makes it theirs for good. So a later run can tell its own half-done work, which it
 * may replace, from anything else, which it must leave alone.
 */
public final class OutputFolder implements AutoCloseable {
  public static final String BATCH_DIGEST = "batch.digest";

  /** Holds a folder for each run of a program, with the checkpoints that are not proved yet. */
  public static final String WORK = "work";

  /** The same for a tree's nodes, and for shards' proofs until the halt fixes their numbers. */
  public static final String UNNUMBERED = "unnumbered";

  private static final int DIGEST_LINE_BYTES = 65;

  static final Pattern PROOF = Pattern.compile("shard-(\\d{5,9})\\.proof");
  private static final Set<String> FIXED_NAMES =
      Set.of(
          WORK,
          UNNUMBERED,
          FileNames.KEY,
          FileNames.MACHINE,
          FileNames.OUTPUT,
          FileNames.OUTPUT_PATH,
          FileNames.MANIFEST,
          FileNames.COMPRESSED,
          FileNames.WRAP,
          FileNames.GROTH16,
          FileNames.PLONK,
          FileNames.PROOF,
          FileNames.STARK_PROOF,
          FileNames.BASELINE);

  /** A run may lack them. An output comes after what proves it. */
  private static final List<String> OUTPUT_FILES = List.of(FileNames.OUTPUT_PATH, FileNames.OUTPUT);

  private final HadoopFolder folder;
  private final RunFolders work;
  private final RunFolders unnumbered;
  private final ProofWriter writer;
  private final Claim claim;
  private int mostShards = Manifest.MAX_SHARDS;
  private boolean claimed;
  private boolean usesWork;
  private boolean finished;
  private boolean discardsUnnumbered;

  /** {@code batchDigest} names the batch, or the program and its input. */
  public OutputFolder(HadoopFolder folder, String batchDigest) {
    this.folder = folder;
    this.writer = new ProofWriter(folder.uri(), batchDigest, RunId.fresh());
    this.claim = writer.claim(folder);
    this.work = new RunFolders(folder.folder(WORK), batchDigest, writer.run());
    this.unnumbered = new RunFolders(folder.folder(UNNUMBERED), batchDigest, writer.run());
  }

  /** For adding to a folder that has its manifest. One that a bridge has written gets a name. */
  public static OutputFolder ofFinished(HadoopFolder folder, Manifest manifest) {
    String digest =
        folder
            .read(BATCH_DIGEST, DIGEST_LINE_BYTES + 1)
            .map(bytes -> new String(bytes, StandardCharsets.US_ASCII))
            .filter(line -> line.matches("[0-9a-f]{64}\n"))
            .map(String::strip)
            .orElseGet(() -> Sha256.of(encode(manifest)));
    OutputFolder out = new OutputFolder(folder, digest);
    for (RunFolders ofRuns : List.of(out.work, out.unnumbered)) {
      if (ofRuns.root().isFile() || !ofRuns.holdsNothingOfAnotherBatch()) {
        throw new BadInputException(
            ofRuns.root() + " is in the way, and holds what no run has written. Move it away.");
      }
    }
    new Publisher(folder)
        .publish(BATCH_DIGEST, (digest + "\n").getBytes(StandardCharsets.US_ASCII));
    return out;
  }

  public HadoopFolder folder() {
    return folder;
  }

  public ProofWriter writer() {
    return writer;
  }

  /** Changes nothing. Throws {@link BadInputException} unless the batch may be proved into it. */
  public void requireOwn(int mostShards) {
    this.mostShards = mostShards;
    requireOnlyOwnFiles();
    if (!isOurs() && claim.isAnothers()) {
      throw taken();
    }
  }

  /** Comes before anything is written, and lasts until {@link #close}. It may be repeated. */
  public void claim() {
    if (!claimed && !isOurs()) {
      claim.take(this::requireOnlyOwnFiles, this::taken);
    }
    claimed = true;
  }

  /**
   * Claims the folder, and makes this run's own in {@code work/}, which is its owner's alone. It
   * goes with {@link #close}, since every run cuts its own checkpoints. Those that killed runs have
   * left go now.
   */
  public HadoopFolder makeWork() {
    claim();
    // Even in a folder that is the batch's for good, the claim tells others that the work is in
    // use.
    claim.join();
    usesWork = true;
    discardWorkOfKilledRuns();
    work.own().make();
    return work.own();
  }

  /** After {@link #makeWork}, this run's folder in {@code unnumbered/}. */
  public HadoopFolder makeUnnumbered() {
    unnumbered.own().make();
    return unnumbered.own();
  }

  /** The unnumbered proofs of the batch's other runs, by name. Any may go before it is read. */
  public Map<String, ProofPlace.Earlier> earlierUnnumbered() {
    Map<String, ProofPlace.Earlier> found = new HashMap<>();
    // Of several with one name, a shorter one was cut off.
    Map<String, Long> longest = new HashMap<>();
    List<HadoopFolder> others = unnumbered.others();
    List<RunId> going = claim.allies().stream().filter(run -> !run.isDead()).toList();
    for (HadoopFolder other : others) {
      boolean ended = !going.contains(RunId.atEndOf(other.name()).orElseThrow());
      for (HadoopFolder.Entry file : other.list().values()) {
        if (longest.merge(file.name(), file.bytes(), Math::max) == file.bytes()) {
          found.put(file.name(), new ProofPlace.Earlier(other.uri(), file.name(), ended));
        }
      }
    }
    return found;
  }

  public boolean hasNumberedProofs() {
    return folder.list().keySet().stream().anyMatch(PROOF.asMatchPredicate());
  }

  /** This run's unnumbered proofs will never get numbers, and are to go with {@link #close}. */
  public void discardUnnumbered() {
    discardsUnnumbered = true;
  }

  /** Whether it holds this batch's result, with every file as it was written. It reads them all. */
  public boolean holdsResultOf(HadoopFolder batch, BatchIndex index) {
    return result()
            .filter(manifest -> manifest.shards().size() == index.shards().size())
            .filter(manifest -> manifest.keyDigest().equals(index.setup().key()))
            .filter(manifest -> manifest.machineDigest().equals(index.setup().machine()))
            .isPresent()
        && OUTPUT_FILES.stream().allMatch(name -> hasAnyCopy(batch, name));
  }

  /** The same for a program's run, which its digest alone names. */
  public boolean holdsResult() {
    return result().filter(this::hasOutputOf).isPresent();
  }

  /** A manifest repeats the output only if that is short. */
  private boolean hasOutputOf(Manifest manifest) {
    Optional<String> stored =
        folder.read(FileNames.OUTPUT, RunFacts.MAX_OUTPUT_BYTES + 1).map(HexFormat.of()::formatHex);
    return manifest.run().output().isEmpty() || manifest.run().output().equals(stored);
  }

  private Optional<Manifest> result() {
    Inventory inventory = new Inventory(folder);
    return isOurs() ? inventory.manifest().filter(inventory::matches) : Optional.empty();
  }

  /** The result, if another run has finished the folder during this one, and so taken its work. */
  Optional<Manifest> finishedByAnother(Predicate<HadoopFolder> hasGoal) {
    Optional<Manifest> result =
        usesWork && !claim.stands() && hasGoal.test(folder) ? result() : Optional.empty();
    finished |= result.isPresent();
    return result;
  }

  /**
   * Changes nothing. Throws {@link BadInputException} unless {@link FileNames#PROOF} may be
   * replaced, because it is absent or a copy, perhaps cut short, of a file that stays.
   */
  public static void requireSpareCopy(HadoopFolder folder) {
    Optional<byte[]> copy = folder.read(FileNames.PROOF, Integer.MAX_VALUE);
    if (copy.isPresent()
        && Stream.of(FileNames.COMPRESSED, FileNames.GROTH16, FileNames.PLONK)
            .flatMap(name -> folder.read(name, copy.get().length).stream())
            .noneMatch(start -> Arrays.equals(start, copy.get()))) {
      throw new BadInputException(
          folder.describe(FileNames.PROOF)
              + " is no copy of another of the folder's files, and would be lost. Move it away, or remove it.");
    }
  }

  /**
   * Runs a request, and closes this. If another run has taken its work, that one's result serves.
   */
  public Manifest fill(Supplier<Manifest> request, Predicate<HadoopFolder> hasGoal) {
    try (OutputFolder closed = this) {
      try {
        return request.get();
      } catch (RuntimeException e) {
        return closed.finishedByAnother(hasGoal).orElseThrow(() -> e);
      }
    }
  }

  /** In place of {@link #finish}, if the folder has its manifest. */
  public void finishAgain() {
    finished = true;
  }

  /** Comes after all proofs. A manifest that lists these very proofs stays, with its timings. */
  public void finish(HadoopFolder source, Manifest manifest) {
    writer.secure(folder);
    Publisher files = new Publisher(folder);
    for (String name : List.of(FileNames.KEY, FileNames.MACHINE)) {
      files.publish(
          name, source.read(name, Integer.MAX_VALUE).orElseThrow(() -> gone(source, name)));
    }
    for (String name : OUTPUT_FILES) {
      source.read(name, Integer.MAX_VALUE).ifPresent(bytes -> files.publish(name, bytes));
    }
    files.publish(
        FileNames.MANIFEST,
        encode(manifest),
        Integer.MAX_VALUE,
        found ->
            new Inventory(folder).manifest().filter(manifest::listsTheSameFilesAs).isPresent());
    finished = true;
  }

  /**
   * Gives up the claim. A folder that then has no proof, no work and no other run is free for any
   * batch. A finished one loses the claims and the work of all runs.
   */
  @Override
  public void close() {
    if (claimed) {
      claimed = false;
      Waits.despiteInterrupt(this::leave);
    }
  }

  private void leave() {
    claim.release();
    List<RunFolders> ofRuns = usesWork ? List.of(work, unnumbered) : List.of();
    if (finished) {
      // In this order, a run that misses its work has lost its claim, and knows why.
      List<Set<String>> names = ofRuns.stream().map(RunFolders::names).toList();
      claim.allies().forEach(run -> claim.of(run).release());
      IntStream.range(0, ofRuns.size()).forEach(i -> ofRuns.get(i).delete(names.get(i)));
    } else if (usesWork) {
      work.deleteOwn();
      if (discardsUnnumbered) {
        unnumbered.deleteOwn();
      }
      unnumbered.own().deleteIfEmpty();
      unnumbered.root().deleteIfEmpty();
    }
  }

  /** Unless another run is going. */
  private void discardWorkOfKilledRuns() {
    // A run has its claim before its work, so each that is listed here shows among the allies.
    Set<String> names = work.names();
    if (claim.stands() && claim.allies().stream().allMatch(RunId::isDead)) {
      work.delete(names);
    }
  }

  private void requireOnlyOwnFiles() {
    List<String> names =
        folder.list().keySet().stream()
            .filter(name -> Claim.occupiesFolder(name) && !name.equals(BATCH_DIGEST))
            .toList();
    // A writer that is killed while it mends the digest leaves only its claim to name the batch.
    boolean begun = !claim.allies().isEmpty();
    Owner owner = writer.owner(folder);
    if (owner == Owner.ANOTHER_BATCH) {
      throw refusal(
          names.isEmpty()
              ? "was taken by a run on another batch, program or input"
              : "holds proofs of another batch, program or input");
    }
    for (String name : names) {
      Optional<RunFolders> ofRuns =
          Stream.of(work, unnumbered).filter(each -> each.root().name().equals(name)).findFirst();
      boolean own =
          (ofRuns.isPresent() && owner == Owner.NOBODY)
              ? ofRuns.get().holdsNothingOfAnotherBatch()
              : (begun || owner == Owner.THIS_BATCH) && isOwn(name);
      if (!own) {
        throw refusal("holds " + name + ", which no run on this batch has written");
      }
    }
  }

  private boolean isOwn(String name) {
    Matcher proof = PROOF.matcher(name);
    return proof.matches()
        ? Integer.parseInt(proof.group(1)) < mostShards
        : FIXED_NAMES.contains(name);
  }

  private boolean isOurs() {
    return writer.owner(folder) == Owner.THIS_BATCH;
  }

  /** Whether it has the batch's file, if the batch has one. */
  private boolean hasAnyCopy(HadoopFolder batch, String name) {
    return batch.read(name, Integer.MAX_VALUE).stream()
        .allMatch(bytes -> Arrays.equals(bytes, folder.read(name, bytes.length + 1).orElse(null)));
  }

  private BadInputException taken() {
    return new BadInputException(
        folder
            + " was taken by a run on another batch, which is still going or was killed. Nothing in it was changed; name another folder, or remove this one once that run has ended.");
  }

  private BadInputException refusal(String problem) {
    return new BadInputException(
        "%s %s. Nothing in it was changed; name a new or empty folder.".formatted(folder, problem));
  }

  private static BadInputException gone(HadoopFolder source, String name) {
    return new BadInputException(source.describe(name) + " was removed during the job. Run again.");
  }

  private static byte[] encode(Manifest manifest) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      manifest.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
