package org.shardspark.internal.audit;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.Setup;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.RunFacts;
import org.shardspark.internal.hash.OutputHasher;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.system.OutputRoot;

/**
 * Holds a folder's copy of a guest's output to the digest that the guest committed, or to the root
 * of its last memory.
 */
public final class OutputAudit {
  private static final HexFormat HEX = HexFormat.of();

  /** The first bytes of an output, and how many it has. */
  @SuppressWarnings("ArrayRecordComponent")
  record Output(byte[] start, long bytes) {
    Optional<String> wholeInHex() {
      return bytes == start.length ? Optional.of(HEX.formatHex(start)) : Optional.empty();
    }
  }

  private OutputAudit() {}

  /**
   * Throws {@link InvalidException} if the folder has an output that is not the committed one.
   *
   * @param publicValues those of the run's last shard
   */
  public static void check(
      HadoopFolder folder, KeyedMachine keyedMachine, List<Integer> publicValues) {
    Optional<Output> unused = read(folder, keyedMachine, publicValues, 0);
  }

  /** The same, and then what the manifest is to say of the run. */
  public static RunFacts checkedFacts(
      HadoopFolder folder, Setup setup, List<Integer> publicValues, OptionalLong cycles) {
    KeyedMachine keyedMachine = setup.keyedMachine();
    return new RunFacts(
        cycles,
        setup.programKey(),
        committedDigest(keyedMachine, publicValues),
        read(folder, keyedMachine, publicValues, RunFacts.MAX_OUTPUT_BYTES)
            .flatMap(Output::wholeInHex));
  }

  /** In hexadecimal. */
  static Optional<String> committedDigest(KeyedMachine keyedMachine, List<Integer> publicValues) {
    return keyedMachine.outputDigest(publicValues).map(OutputAudit::hex);
  }

  static String hex(List<Integer> digest) {
    return digest.stream().map("%02x"::formatted).collect(Collectors.joining());
  }

  /**
   * As {@link #check}. What it returns are the very bytes that were hashed, whoever changes the
   * file.
   */
  static Optional<Output> read(
      HadoopFolder folder, KeyedMachine keyedMachine, List<Integer> publicValues, int keptBytes) {
    if (!folder.has(FileNames.OUTPUT)) {
      return Optional.empty();
    }
    String file = folder.describe(FileNames.OUTPUT);
    Optional<List<Integer>> committed = keyedMachine.outputDigest(publicValues);
    Optional<OutputRoot> root = keyedMachine.outputRoot(publicValues);
    if (committed.isEmpty() && root.isEmpty()) {
      throw new InvalidException(
          file
              + " is not the output that the program committed: this machine's proofs vouch for none. Remove it.");
    }
    try (InputStream in = folder.open(FileNames.OUTPUT)) {
      Optional<Output> output =
          root.isPresent()
              ? readIfUnder(root.get(), folder, in)
              : readIfHashesTo(committed.orElseThrow(), in, keptBytes);
      if (output.isEmpty()) {
        throw new InvalidException(
            file + " is not the output that the program committed. Restore it or remove it.");
      }
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException("Reading " + file + " failed: " + e, e);
    }
  }

  /** Whether a run with these last public values has this output, whatever file it came from. */
  static boolean isProved(
      byte[] output, HadoopFolder folder, KeyedMachine keyedMachine, List<Integer> publicValues) {
    return keyedMachine
        .outputDigest(publicValues)
        .map(digest -> OutputHasher.hashesTo(digest, output))
        .or(() -> keyedMachine.outputRoot(publicValues).map(root -> opens(root, folder, output)))
        .orElse(false);
  }

  private static Optional<Output> readIfUnder(OutputRoot root, HadoopFolder folder, InputStream in)
      throws IOException {
    byte[] output = in.readNBytes(root.outputBytes() + 1);
    return opens(root, folder, output)
        ? Optional.of(new Output(output, output.length))
        : Optional.empty();
  }

  /** The path is part of the proof, so one that is missing or damaged is invalid. */
  private static boolean opens(OutputRoot root, HadoopFolder folder, byte[] output) {
    try {
      return new FolderReader(folder, "It proves the output, so restore it or prove the run again.")
          .parse(FileNames.OUTPUT_PATH, path -> root.opensTo(output, path));
    } catch (BadInputException e) {
      throw new InvalidException(String.valueOf(e.getMessage()), e);
    }
  }

  private static Optional<Output> readIfHashesTo(
      List<Integer> digest, InputStream in, int keptBytes) throws IOException {
    OutputHasher hasher = new OutputHasher();
    ByteArrayOutputStream start = new ByteArrayOutputStream();
    long bytes = 0;
    byte[] piece = IOUtils.byteArray();
    for (int length = in.read(piece); length >= 0; length = in.read(piece)) {
      hasher.update(piece, length);
      start.write(piece, 0, Math.min(length, keptBytes - start.size()));
      bytes += length;
    }
    return hasher.finishesAs(digest)
        ? Optional.of(new Output(start.toByteArray(), bytes))
        : Optional.empty();
  }
}
