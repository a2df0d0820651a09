package org.shardspark.internal.testing;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.JsonObject;
import org.shardspark.internal.format.JsonReader;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.format.StoredTrace;
import org.shardspark.internal.openvm.format.KeyJson;
import org.shardspark.internal.openvm.format.MachineJson;
import org.shardspark.internal.openvm.format.SegmentProofs;
import org.shardspark.internal.openvm.format.TraceRules;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.openvm.proof.SegmentProof;
import org.shardspark.internal.trace.PackedTrace;

/** An OpenVM batch on the disk, as the prover and the verifier take it. */
public record SegmentSample(
    Path batch,
    Machine machine,
    VerifyingKey key,
    PackedTrace preprocessed,
    List<PackedTrace> shards) {
  public static SegmentSample read(Path batch) {
    FolderReader files = new FolderReader(new LocalFolder(batch), "");
    JsonObject index = new JsonObject();
    var machineDigest = index.required("machine", JsonReader::digest);
    var fixed = index.required("preprocessed", JsonReader::digest);
    var shards = index.list("shards", JsonReader::digest);
    files.parse(
        FileNames.BATCH_INDEX,
        input ->
            JsonReader.read(
                input,
                json -> {
                  index.read(json);
                  return index;
                }));
    Machine machine =
        files
            .parse(FileNames.MACHINE, input -> MachineJson.read(input, machineDigest.get()))
            .machine();
    VerifyingKey key = files.parse(FileNames.KEY, input -> KeyJson.decode(input.readAllBytes()));
    KeyJson.check(key, machine);
    TraceRules rules = new TraceRules(machine, key);
    return new SegmentSample(
        batch,
        machine,
        key,
        new StoredTrace(
                BABY_BEAR, files, FileNames.PREPROCESSED, fixed.get(), rules::checkPreprocessed)
            .read(ByteBuffer::allocate),
        IntStream.range(0, shards.get().size())
            .mapToObj(
                i ->
                    new StoredTrace(
                            BABY_BEAR,
                            files,
                            FileNames.trace(i),
                            shards.get().get(i),
                            rules::checkShard)
                        .read(ByteBuffer::allocate))
            .toList());
  }

  public static SegmentProof proof(Path proofs, int shard) {
    try {
      return SegmentProofs.CODEC.decode(Files.readAllBytes(proofs.resolve(FileNames.proof(shard))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
