package org.shardspark.internal.folder;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.io.UncheckedIOException;
import java.util.List;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Folder;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.SetupDigests;
import org.shardspark.internal.format.StoredTrace;
import org.shardspark.internal.sp1.format.KeyCodec;
import org.shardspark.internal.sp1.format.MachineJson;
import org.shardspark.internal.sp1.format.TraceRules;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.trace.PackedTable;

/**
 * What all shards of a program share: its machine, its key and its preprocessed columns. Damaged
 * files are a {@link BadInputException}, and a failure of the storage is an {@link
 * UncheckedIOException}. Several threads may read at once.
 */
public final class Setup {

  private final FolderReader files;
  private final SetupDigests digests;
  private final Machine machine;
  private final VerifyingKey key;
  private final List<PackedTable> preprocessed;

  Setup(FolderReader files, SetupDigests digests) {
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
