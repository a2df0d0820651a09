package org.shardspark.internal.sp1.format;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.BatchIndex;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.SetupDigests;
import org.shardspark.internal.format.TraceFile;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.trace.PackedTrace;

/** Writes a batch as it is given. {@link Batch} is what checks it. */
public final class BatchWriter {
  private BatchWriter() {}

  /** Creates {@code folder} if need be, and writes the index last. */
  public static void write(
      Path folder,
      Machine machine,
      VerifyingKey key,
      PackedTrace preprocessed,
      Iterable<PackedTrace> shards)
      throws IOException {
    Files.createDirectories(folder);
    Files.write(folder.resolve(FileNames.KEY), KeyCodec.encode(key));
    String machineDigest =
        MachineJson.write(Files.newOutputStream(folder.resolve(FileNames.MACHINE)), machine);
    String preprocessedDigest = writeTrace(folder.resolve(FileNames.PREPROCESSED), preprocessed);
    List<String> shardDigests = new ArrayList<>();
    for (PackedTrace shard : shards) {
      shardDigests.add(writeTrace(folder.resolve(FileNames.trace(shardDigests.size())), shard));
    }
    try (OutputStream output = Files.newOutputStream(folder.resolve(FileNames.BATCH_INDEX))) {
      SetupDigests setup =
          new SetupDigests(machineDigest, KeyCodec.digest(key), preprocessedDigest);
      new BatchIndex(setup, shardDigests).write(output);
    }
  }

  private static String writeTrace(Path file, PackedTrace trace) throws IOException {
    try (OutputStream output = Files.newOutputStream(file)) {
      return TraceFile.write(Channels.newChannel(output), trace);
    }
  }
}
