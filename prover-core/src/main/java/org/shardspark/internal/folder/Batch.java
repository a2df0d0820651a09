package org.shardspark.internal.folder;

import java.nio.ByteBuffer;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import org.shardspark.internal.format.BatchIndex;
import org.shardspark.internal.format.Folder;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.StoredTrace;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.system.Shape;
import org.shardspark.internal.trace.PackedTrace;

/** A batch folder: a {@link Setup} and its shards. */
public final class Batch {
  private final Folder folder;
  private final BatchIndex index;
  private final Setup setup;

  private Batch(Folder folder) {
    this.folder = folder;
    this.index = BatchIndex.read(folder);
    this.setup = new Setup(reader(folder), index.setup());
  }

  /** Reads the index, the key, the machine and the header of the preprocessed columns. */
  public static Batch open(Folder folder) {
    return new Batch(folder);
  }

  /** Names the remedy for a damaged batch. */
  public static FolderReader reader(Folder folder) {
    return new FolderReader(folder, "Copy or export the batch again.");
  }

  /** As {@link #digest}, from the index alone. */
  public static String digestOf(Folder folder) {
    return BatchIndex.read(folder).digest();
  }

  /** Names the batch by its contents, wherever it lies. */
  public String digest() {
    return index.digest();
  }

  public Setup setup() {
    return setup;
  }

  public KeyedMachine keyedMachine() {
    return setup.keyedMachine();
  }

  public String machineDigest() {
    return setup.machineDigest();
  }

  public String keyDigest() {
    return setup.keyDigest();
  }

  public OptionalLong cycles() {
    return index.cycles();
  }

  public int shardCount() {
    return index.shards().size();
  }

  public StoredTrace shard(int shard) {
    return setup.shard(folder, shard, index.shards().get(shard));
  }

  /** Reads only the shard's header. */
  public Shape shape(int shard) {
    return keyedMachine().shape(shard(shard).tables());
  }

  public PackedTrace readPreprocessed(IntFunction<ByteBuffer> allocate) {
    return setup.preprocessed().read(allocate);
  }

  public PackedTrace readShard(int shard, IntFunction<ByteBuffer> allocate) {
    return shard(shard).read(allocate);
  }
}
