package org.shardspark.internal.storage;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.Batch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.Sha256;

/**
 * A proof folder that is being filled. Its first file names the batch, so that a later run can tell
 * its own half-done work, which it may replace, from anything else, which it must leave alone.
 */
public final class OutputFolder {
  public static final String CLAIM = "batch.digest";
  private static final Pattern PROOF = Pattern.compile("shard-(\\d{5,9})\\.proof");
  private static final Set<String> FIXED_NAMES =
      Set.of(CLAIM, FileNames.KEY, FileNames.MACHINE, FileNames.MANIFEST);

  private final HadoopFolder folder;
  private final Batch batch;

  private OutputFolder(HadoopFolder folder, Batch batch) {
    this.folder = folder;
    this.batch = batch;
  }

  /** Changes nothing. Throws {@link BadInputException} unless the batch may be proved into it. */
  public static OutputFolder of(HadoopFolder folder, Batch batch) {
    OutputFolder output = new OutputFolder(folder, batch);
    output.requireOwn();
    return output;
  }

  /** Names a batch by its contents, wherever it lies. */
  public static String digestOf(Batch batch) {
    Stream<String> shards = IntStream.range(0, batch.shardCount()).mapToObj(batch::shardDigest);
    return Sha256.of(
        Stream.concat(Stream.of(batch.machineDigest(), batch.keyDigest()), shards)
            .collect(Collectors.joining())
            .getBytes(StandardCharsets.US_ASCII));
  }

  public HadoopFolder folder() {
    return folder;
  }

  /** Comes before any proof. */
  public void claim() {
    folder.ensure(CLAIM, claimBytes());
  }

  /** Comes after all proofs. A manifest that lists these very proofs stays, with its timings. */
  public void finish(HadoopFolder source, Manifest manifest) {
    for (String name : List.of(FileNames.KEY, FileNames.MACHINE)) {
      folder.ensure(name, source.read(name, Integer.MAX_VALUE));
    }
    if (!alreadyLists(manifest)) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try {
        manifest.write(bytes);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      folder.write(FileNames.MANIFEST, bytes.toByteArray());
    }
  }

  private void requireOwn() {
    List<String> names =
        folder.list().stream()
            .filter(name -> !name.startsWith(".") && !name.equals(CLAIM))
            .toList();
    if (names.isEmpty()) {
      return;
    }
    boolean claimed = folder.holds(CLAIM, claimBytes());
    if (!claimed && folder.has(CLAIM)) {
      throw refusal("holds proofs of another batch");
    }
    for (String name : names) {
      if (!claimed || !isOwn(name)) {
        throw refusal("holds " + name + ", which no run on this batch has written");
      }
    }
  }

  private boolean isOwn(String name) {
    Matcher proof = PROOF.matcher(name);
    return proof.matches()
        ? Integer.parseInt(proof.group(1)) < batch.shardCount()
        : FIXED_NAMES.contains(name);
  }

  private BadInputException refusal(String problem) {
    return new BadInputException(
        "%s %s. Nothing in it was changed; name a new or empty folder.".formatted(folder, problem));
  }

  private boolean alreadyLists(Manifest manifest) {
    try {
      return digests(Manifest.read(folder)).equals(digests(manifest));
    } catch (BadInputException missingOrDamaged) {
      return false;
    }
  }

  private static List<String> digests(Manifest manifest) {
    return Stream.concat(
            Stream.of(manifest.machineDigest(), manifest.keyDigest()),
            manifest.shards().stream().map(Manifest.Shard::proofDigest))
        .toList();
  }

  private byte[] claimBytes() {
    return (digestOf(batch) + "\n").getBytes(StandardCharsets.US_ASCII);
  }
}
