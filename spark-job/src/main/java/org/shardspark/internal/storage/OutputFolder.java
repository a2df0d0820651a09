package org.shardspark.internal.storage;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Manifest;

/**
 * A proof folder that is being filled. Its first file names the batch, so that a later run can tell
 * its own half-done work, which it may replace, from anything else, which it must leave alone.
 *
 * @param batchDigest names the batch, or the program and its input
 */
public record OutputFolder(HadoopFolder folder, String batchDigest) {
  public static final String CLAIM = "batch.digest";

  /** The folder within it that holds a program's plan until all its shards are proved. */
  public static final String WORK = "work";

  private static final Pattern PROOF = Pattern.compile("shard-(\\d{5,9})\\.proof");
  private static final Set<String> FIXED_NAMES =
      Set.of(WORK, FileNames.KEY, FileNames.MACHINE, FileNames.OUTPUT, FileNames.MANIFEST);

  /** Changes nothing. Throws {@link BadInputException} unless the batch may be proved into it. */
  public void requireOwn(int mostShards) {
    List<String> names =
        folder.list().keySet().stream()
            .filter(name -> !name.startsWith(".") && !name.equals(CLAIM))
            .toList();
    if (names.isEmpty()) {
      return;
    }
    boolean claimed = isClaimed();
    if (!claimed && folder.has(CLAIM)) {
      throw refusal("holds proofs of another batch");
    }
    for (String name : names) {
      if (!claimed || !isOwn(name, mostShards)) {
        throw refusal("holds " + name + ", which no run on this batch has written");
      }
    }
  }

  /** Comes before any proof. */
  public void claim() {
    new Publisher(folder).publish(CLAIM, claimBytes());
  }

  /**
   * Whether a run on this batch has ended here, and its files are still there. It verifies none.
   */
  public boolean isFinished() {
    Set<String> names = folder.list().keySet();
    return isClaimed()
        && names.containsAll(List.of(FileNames.KEY, FileNames.MACHINE))
        && listed().stream()
            .anyMatch(
                manifest ->
                    IntStream.range(0, manifest.shards().size())
                        .allMatch(shard -> names.contains(FileNames.proof(shard))));
  }

  /** Comes after all proofs. A manifest that lists these very proofs stays, with its timings. */
  public void finish(HadoopFolder source, Manifest manifest) {
    if (!isClaimed()) {
      throw new BadInputException(
          folder
              + " was taken by a run on another batch meanwhile. Give each a folder of its own.");
    }
    Publisher files = new Publisher(folder);
    for (String name : List.of(FileNames.KEY, FileNames.MACHINE)) {
      files.publish(
          name, source.read(name, Integer.MAX_VALUE).orElseThrow(() -> gone(source, name)));
    }
    source
        .read(FileNames.OUTPUT, Integer.MAX_VALUE)
        .ifPresent(output -> files.publish(FileNames.OUTPUT, output));
    files.publish(
        FileNames.MANIFEST,
        encode(manifest),
        Integer.MAX_VALUE,
        found -> listed().filter(manifest::listsTheSameFilesAs).isPresent());
  }

  /** Does nothing once a run on another batch has taken the folder. */
  public void discardWork() {
    if (isClaimed()) {
      folder.delete(WORK);
    }
  }

  private static boolean isOwn(String name, int mostShards) {
    Matcher proof = PROOF.matcher(name);
    return proof.matches()
        ? Integer.parseInt(proof.group(1)) < mostShards
        : FIXED_NAMES.contains(name);
  }

  private boolean isClaimed() {
    byte[] claim = claimBytes();
    return Arrays.equals(folder.read(CLAIM, claim.length + 1).orElse(null), claim);
  }

  private Optional<Manifest> listed() {
    try {
      return Optional.of(Manifest.read(folder));
    } catch (BadInputException missingOrDamaged) {
      return Optional.empty();
    }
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

  private byte[] claimBytes() {
    return (batchDigest + "\n").getBytes(StandardCharsets.US_ASCII);
  }
}
