package org.shardspark.internal.storage;

import java.io.InputStream;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.Manifest;

/** Compares the files of a proof folder with its manifest. It verifies no proof. */
record Inventory(HadoopFolder folder) {
  Optional<Manifest> manifest() {
    try {
      return Optional.of(Manifest.read(folder));
    } catch (BadInputException missingOrDamaged) {
      return Optional.empty();
    }
  }

  boolean matches(Manifest manifest) {
    int shards = manifest.shards().size();
    return has(FileNames.KEY, manifest.keyDigest(), DigestUtils::sha256Hex)
        && has(
            FileNames.MACHINE,
            manifest.machineDigest(),
            file -> {
              try (InputStream machine = new GZIPInputStream(file)) {
                return DigestUtils.sha256Hex(machine);
              }
            })
        && folder.list().keySet().stream().filter(OutputFolder.PROOF.asMatchPredicate()).count()
            == shards
        && IntStream.range(0, shards)
            .allMatch(
                shard ->
                    has(
                        FileNames.proof(shard),
                        manifest.shards().get(shard).proofDigest(),
                        DigestUtils::sha256Hex));
  }

  private boolean has(String name, String digest, FolderReader.Parser<String> digestOf) {
    try {
      return new FolderReader(folder, "").parse(name, digestOf).equals(digest);
    } catch (BadInputException missingOrDamaged) {
      return false;
    }
  }
}
