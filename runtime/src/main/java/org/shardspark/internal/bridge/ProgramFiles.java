package org.shardspark.internal.bridge;

import java.util.Map;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.HeldFiles;
import org.shardspark.internal.format.SetupDigests;

/** A program's machine, key and preprocessed columns, as its bridge has derived them. */
public record ProgramFiles(SetupDigests digests, Map<String, byte[]> contents) {
  public long bytes() {
    return contents.values().stream().mapToLong(file -> file.length).sum();
  }

  public FolderReader reader() {
    return new FolderReader(new HeldFiles("the bridge's ", contents), Bridge.REMEDY);
  }
}
