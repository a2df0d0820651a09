package org.shardspark.internal.folder;

import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Folder;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.SetupDigests;
import org.shardspark.internal.format.StoredTrace;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.trace.PackedTable;

/**
 * What all shards of a batch or a run share: its machine, its key and its preprocessed columns.
 * Damaged files are a {@link BadInputException}, and a failure of the storage is an {@link
 * UncheckedIOException}. Several threads may read at once.
 */
public final class Setup {

  private static final int HEAP_BYTES_A_FILE_BYTE = 16;

  private final FolderReader files;
  private final SetupDigests digests;
  private final KeyedMachine keyedMachine;
  private final List<PackedTable> preprocessed;
  private final long machineFileBytes;

  public Setup(FolderReader files, SetupDigests digests) {
    this.files = files;
    this.digests = digests;
    this.keyedMachine = ProofSystems.read(files, digests.machine(), digests.key());
    this.preprocessed = preprocessed().tables();
    this.machineFileBytes =
        files.attempt(FileNames.MACHINE, () -> files.folder().size(FileNames.MACHINE));
  }

  private Setup(FolderReader files, Setup parsed) {
    this.files = files;
    this.digests = parsed.digests;
    this.keyedMachine = parsed.keyedMachine;
    this.preprocessed = parsed.preprocessed;
    this.machineFileBytes = parsed.machineFileBytes;
  }

  /** The same setup in another folder. It reads nothing. */
  public Setup in(FolderReader copy) {
    return new Setup(copy, this);
  }

  public SetupDigests digests() {
    return digests;
  }

  /** An estimate, from the size of the machine's file. */
  public long heapBytes() {
    return HEAP_BYTES_A_FILE_BYTE * machineFileBytes;
  }

  public KeyedMachine keyedMachine() {
    return keyedMachine;
  }

  public String machineDigest() {
    return digests.machine();
  }

  public String keyDigest() {
    return digests.key();
  }

  /** Only a known zkVM has one, which takes the machine's digest to tell. */
  public Optional<String> programKey() {
    return keyedMachine.keyRules(machineDigest()).programKey();
  }

  public StoredTrace preprocessed() {
    return new StoredTrace(
        keyedMachine.field(),
        files,
        FileNames.PREPROCESSED,
        digests.preprocessed(),
        keyedMachine::checkPreprocessed);
  }

  /** A shard of this machine, which need not lie in its folder. */
  public StoredTrace shard(Folder folder, int shard, String headerDigest) {
    return new StoredTrace(
        keyedMachine.field(),
        new FolderReader(folder, files.remedy()),
        FileNames.trace(shard),
        headerDigest,
        header -> keyedMachine.checkShard(preprocessed, header));
  }
}
