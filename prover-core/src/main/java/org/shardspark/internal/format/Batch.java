package org.shardspark.internal.format;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.shardspark.internal.air.Machine;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.proof.VerifyingKey;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.ShardShape;

/**
 * A batch folder. Damaged files are a {@link BadInputException}, and a failure of the storage is an
 * {@link UncheckedIOException}. Several threads may read at once.
 */
public final class Batch {
  private interface Use<T> {
    T of(TraceFile file) throws IOException;
  }

  private final FolderReader files;
  private final BatchIndex index;
  private final Machine machine;
  private final VerifyingKey key;
  private final List<PackedTable> preprocessed;

  private Batch(Folder folder) {
    this.files = new FolderReader(folder, "Copy or export the batch again.");
    this.index =
        new FolderReader(folder, "Name a finished batch, or export it again.")
            .parse(FileNames.BATCH_INDEX, input -> JsonReader.read(input, BatchIndex::read));
    this.key = files.parse(FileNames.KEY, input -> KeyCodec.read(input, index.key()));
    this.machine =
        files.parse(FileNames.MACHINE, input -> MachineFile.read(input, index.machine()));
    this.preprocessed = withPreprocessed(file -> file.header().tables());
  }

  /** Reads the index, the key, the machine and the header of the preprocessed columns. */
  public static Batch open(Folder folder) {
    return new Batch(folder);
  }

  public Machine machine() {
    return machine;
  }

  public VerifyingKey key() {
    return key;
  }

  public String machineDigest() {
    return index.machine();
  }

  public String keyDigest() {
    return index.key();
  }

  public int shardCount() {
    return index.shards().size();
  }

  /** The digest of the shard's header, which covers the checksums of its cells. */
  public String shardDigest(int shard) {
    return index.shards().get(shard);
  }

  /** Reads only the shard's header. */
  public ShardShape shape(int shard) {
    return withShard(shard, file -> ShardShape.of(machine, file.header().tables()));
  }

  /** Reads only the shard's header. */
  public List<Integer> publicValues(int shard) {
    return withShard(shard, file -> file.header().publicValues());
  }

  /** See {@link #readShard}. */
  public PackedTrace readPreprocessed(IntFunction<ByteBuffer> allocate) {
    return withPreprocessed(file -> file.readBody(allocate));
  }

  /**
   * Once the header has passed, asks {@code allocate} for a buffer of at least so many bytes, which
   * may be direct, and reads the cells to its start.
   */
  public PackedTrace readShard(int shard, IntFunction<ByteBuffer> allocate) {
    return withShard(shard, file -> file.readBody(allocate));
  }

  private <T> T withPreprocessed(Use<T> use) {
    Consumer<TraceHeader> rules = header -> TraceRules.checkPreprocessed(machine, header);
    return withTrace(FileNames.PREPROCESSED, index.preprocessed(), rules, use);
  }

  private <T> T withShard(int shard, Use<T> use) {
    Consumer<TraceHeader> rules = header -> TraceRules.checkShard(machine, preprocessed, header);
    return withTrace(FileNames.trace(shard), shardDigest(shard), rules, use);
  }

  private <T> T withTrace(String name, String digest, Consumer<TraceHeader> rules, Use<T> use) {
    return files.attempt(
        name,
        () -> {
          try (ReadableByteChannel channel = files.folder().channel(name)) {
            return use.of(new TraceFile(channel, files.folder().size(name), digest, rules));
          }
        });
  }
}
