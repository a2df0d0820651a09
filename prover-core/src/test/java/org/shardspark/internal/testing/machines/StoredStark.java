package org.shardspark.internal.testing.machines;

import java.nio.file.Path;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.openvm.compressed.StarkBaseline;
import org.shardspark.internal.openvm.compressed.StarkProof;

/** Our compressed proof of {@code examples/openvm}, as the files of {@code cargo openvm}. */
public final class StoredStark {
  public static final Path FOLDER = Segments.MIXTURE.resolveSibling("openvm-compressed");
  public static final Path PROOF = FOLDER.resolve(FileNames.STARK_PROOF);
  public static final Path BASELINE = FOLDER.resolve(FileNames.BASELINE);

  private StoredStark() {}

  public static StarkProof proof() {
    return read(FileNames.STARK_PROOF, StarkProof::read);
  }

  public static StarkBaseline baseline() {
    return read(FileNames.BASELINE, StarkBaseline::read);
  }

  private static <T> T read(String name, FolderReader.Parser<T> parser) {
    return new FolderReader(new LocalFolder(FOLDER), "").parse(name, parser);
  }
}
