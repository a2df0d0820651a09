package org.shardspark.internal.node;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.shardspark.internal.format.Crc32c;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.host.WholeFile;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What bridges have compiled, on a disk that a machine's executors share without locks: a file
 * appears whole, and any two writers of one name write the same bytes. Each begins with the CRC-32C
 * of the rest, and a damaged one is made again. Past the budget, the least recently used go.
 */
record ProgramStore(Path folder, long budgetBytes) {
  private static final Logger LOG = LoggerFactory.getLogger(ProgramStore.class);

  /** No other file of the folder is touched. */
  private static final Pattern OWN_FILE =
      Pattern.compile("[0-9a-f]{64}\\.bin(\\d+" + Pattern.quote(WholeFile.PARTIAL) + ")?");

  /** The result is mapped, unless the folder cannot be written, and so takes none of the heap. */
  ByteBuffer get(String name, Supplier<byte[]> maker) {
    String digest = Sha256.of(name.getBytes(StandardCharsets.UTF_8));
    return read(digest)
        .orElseGet(
            () -> {
              byte[] made = maker.get();
              write(digest, made);
              return read(digest).orElseGet(() -> ByteBuffer.wrap(made));
            });
  }

  private Optional<ByteBuffer> read(String digest) {
    try (FileChannel channel = FileChannel.open(file(digest))) {
      ByteBuffer bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
      if (bytes.remaining() < Integer.BYTES || bytes.getInt() != Crc32c.of(bytes)) {
        return Optional.empty();
      }
      boolean unused = file(digest).toFile().setLastModified(System.currentTimeMillis());
      return Optional.of(bytes.slice());
    } catch (IOException missing) {
      return Optional.empty();
    }
  }

  private void write(String digest, byte[] bytes) {
    try {
      WholeFile.write(
          file(digest),
          out -> {
            new DataOutputStream(out).writeInt(Crc32c.of(ByteBuffer.wrap(bytes)));
            out.write(bytes);
          });
      trim();
    } catch (IOException e) {
      LOG.info("A recursion program cannot be kept in {}: {}", folder, e.toString());
    }
  }

  /** A file that goes stays readable for those who have mapped it. */
  private void trim() throws IOException {
    record Kept(Path file, long used, long bytes) {}
    List<Kept> newestFirst;
    try (Stream<Path> files = Files.list(folder)) {
      newestFirst =
          files
              .filter(file -> OWN_FILE.matcher(file.getFileName().toString()).matches())
              .map(file -> new Kept(file, file.toFile().lastModified(), file.toFile().length()))
              .sorted(Comparator.comparingLong(Kept::used).reversed())
              .toList();
    }
    long total = 0;
    for (Kept kept : newestFirst) {
      total += kept.bytes();
      if (total > budgetBytes) {
        Files.deleteIfExists(kept.file());
      }
    }
  }

  private Path file(String digest) {
    return folder.resolve(digest + ".bin");
  }
}
