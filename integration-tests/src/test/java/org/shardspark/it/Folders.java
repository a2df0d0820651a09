package org.shardspark.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FileUtils;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.Sha256;

/** Looks at, copies and tampers with batches and proof folders. */
final class Folders {
  private Folders() {}

  /** The digest of each file, by name. */
  static Map<String, String> contents(Path folder) throws IOException {
    Map<String, String> digests = new TreeMap<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        digests.put(file.getFileName().toString(), Sha256.of(Files.readAllBytes(file)));
      }
    }
    return digests;
  }

  static Path copy(Path folder, Path copy) throws IOException {
    FileUtils.copyDirectory(folder.toFile(), copy.toFile());
    return copy;
  }

  static Manifest manifest(Path proofs) {
    return Manifest.read(new LocalFolder(proofs));
  }

  static List<String> proofDigests(Path proofs) {
    return manifest(proofs).shards().stream().map(Manifest.Shard::proofDigest).toList();
  }

  /** {@code offset} counts from the end if it is negative. */
  static void flipBit(Path file, int offset) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[Math.floorMod(offset, bytes.length)] ^= 1;
    Files.write(file, bytes);
  }

  /** A folder of these shards' proofs in this order, with a manifest that agrees with it. */
  static Path rearrange(Path proofs, Path copy, List<Integer> shards) throws IOException {
    Files.createDirectories(copy);
    for (String name : List.of(FileNames.KEY, FileNames.MACHINE)) {
      Files.copy(proofs.resolve(name), copy.resolve(name));
    }
    for (int i = 0; i < shards.size(); i++) {
      Files.copy(proofs.resolve(FileNames.proof(shards.get(i))), copy.resolve(FileNames.proof(i)));
    }
    relist(manifest(proofs), copy, shards.size());
    return copy;
  }

  /** Writes the manifest of the proofs that are in the folder now. */
  static void relist(Manifest original, Path proofs, int shards) throws IOException {
    List<Manifest.Shard> entries = new ArrayList<>();
    for (int i = 0; i < shards; i++) {
      entries.add(
          Manifest.Shard.of(Sha256.of(Files.readAllBytes(proofs.resolve(FileNames.proof(i))))));
    }
    try (OutputStream out = Files.newOutputStream(proofs.resolve(FileNames.MANIFEST))) {
      new Manifest(original.machineDigest(), original.keyDigest(), entries).write(out);
    }
  }

  /** Changes a batch's machine, and its digest in the index. */
  static void editMachine(Path batch, UnaryOperator<String> edit) throws IOException {
    editMachine(batch.resolve(FileNames.MACHINE), batch.resolve(FileNames.BATCH_INDEX), edit);
  }

  /** The same in a folder of proofs. */
  static void editProofsMachine(Path proofs, UnaryOperator<String> edit) throws IOException {
    editMachine(proofs.resolve(FileNames.MACHINE), proofs.resolve(FileNames.MANIFEST), edit);
  }

  private static void editMachine(Path machine, Path index, UnaryOperator<String> edit)
      throws IOException {
    byte[] before;
    try (InputStream in = new GZIPInputStream(Files.newInputStream(machine))) {
      before = in.readAllBytes();
    }
    byte[] after = edit.apply(new String(before, UTF_8)).getBytes(UTF_8);
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(machine))) {
      out.write(after);
    }
    Files.writeString(index, Files.readString(index).replace(Sha256.of(before), Sha256.of(after)));
  }

  /** From such as "0 2 1". */
  static List<Integer> order(String shards) {
    return Stream.of(shards.split(" ")).map(Integer::valueOf).toList();
  }
}
