package org.shardspark.internal.format;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;
import org.shardspark.internal.air.Machine;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.proof.VerifyingKey;
import org.shardspark.internal.trace.PackedTable;

/**
 * What all shards of a program share: its machine, its key and its preprocessed columns. Damaged
 * files are a {@link BadInputException}, and a failure of the storage is an {@link
 * UncheckedIOException}. Several threads may read at once.
 */
public final class Setup {
  /** The digests by which an index names these files. */
  record Digests(String machine, String key, String preprocessed) {
    static Supplier<Digests> membersOf(JsonObject index) {
      var machine = index.required("machine", JsonReader::digest);
      var key = index.required("key", JsonReader::digest);
      var preprocessed = index.required("preprocessed", JsonReader::digest);
      return () -> new Digests(machine.get(), key.get(), preprocessed.get());
    }
  }

  private final FolderReader files;
  private final Digests digests;
  private final Machine machine;
  private final VerifyingKey key;
  private final List<PackedTable> preprocessed;

  Setup(FolderReader files, Digests digests) {
    this.files = files;
    this.digests = digests;
    this.key = files.parse(FileNames.KEY, input -> KeyCodec.read(input, digests.key()));
    this.machine =
        files.parse(FileNames.MACHINE, input -> MachineJson.read(input, digests.machine()));
    this.preprocessed = preprocessed().tables();
  }

  public Machine machine() {
    return machine;
  }

  public VerifyingKey key() {
    return key;
  }

  public String machineDigest() {
    return digests.machine();
  }

  public String keyDigest() {
    return digests.key();
  }

  public StoredTrace preprocessed() {
    return new StoredTrace(
        KOALA_BEAR,
        files,
        FileNames.PREPROCESSED,
        digests.preprocessed(),
        header -> TraceRules.checkPreprocessed(machine, header));
  }

  /** A shard of this program, which need not lie in its folder. */
  public StoredTrace shard(Folder folder, int shard, String headerDigest) {
    return new StoredTrace(
        KOALA_BEAR,
        new FolderReader(folder, files.remedy()),
        FileNames.trace(shard),
        headerDigest,
        header -> TraceRules.checkShard(machine, preprocessed, header));
  }
}
