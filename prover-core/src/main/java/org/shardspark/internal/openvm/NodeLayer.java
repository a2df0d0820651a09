package org.shardspark.internal.openvm;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.BinaryWriter;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Folder;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.HeldFiles;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.format.StoredTrace;
import org.shardspark.internal.openvm.compressed.RootMachine;
import org.shardspark.internal.openvm.format.KeyJson;
import org.shardspark.internal.openvm.format.MachineJson;
import org.shardspark.internal.openvm.format.Parts;
import org.shardspark.internal.openvm.machine.SegmentShape;
import org.shardspark.internal.openvm.machine.ShapeRules;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.system.Assembler;
import org.shardspark.internal.system.NodeHost;
import org.shardspark.internal.system.Shape;
import org.shardspark.internal.system.ShardProver;
import org.shardspark.internal.trace.Witness;

/** What all nodes in one layer of a tree share, as the bridge has compiled it. */
final class NodeLayer {
  /** The bridge's own description, the three files of a setup, and the digests of two of them. */
  static final int PARTS = 6;

  private final byte[] description;
  private final OpenVmKeyedMachine keyed;
  private final StoredTrace columns;
  private final Assembler assembler;

  /** A machine that can end a tree is the jar's, so the bridge must have made the same. */
  NodeLayer(List<byte[]> parts, boolean canEnd) throws IOException {
    String machineDigest = new String(parts.get(4), StandardCharsets.US_ASCII);
    MalformedException.require(
        !canEnd || machineDigest.equals(RootMachine.DIGEST), "their last machine is another");
    MachineJson file =
        canEnd
            ? RootMachine.file()
            : MachineJson.read(new ByteArrayInputStream(parts.get(1)), machineDigest);
    VerifyingKey key = KeyJson.decode(parts.get(2));
    KeyJson.check(key, file.machine());
    Folder held = new HeldFiles("a layer's ", Map.of(FileNames.PREPROCESSED, parts.get(3)));
    this.description = parts.get(0);
    this.keyed = new OpenVmKeyedMachine(file.machine(), file.lookupBounds(), key);
    this.columns =
        new StoredTrace(
            BABY_BEAR,
            new FolderReader(held, Aggregation.REMEDY),
            FileNames.PREPROCESSED,
            new String(parts.get(5), StandardCharsets.US_ASCII),
            keyed::checkPreprocessed);
    this.assembler = keyed.assembler().orElseThrow();
  }

  VerifyingKey key() {
    return keyed.key();
  }

  /** {@code children} are joined as {@link Parts}. */
  Witness fill(int[] children, NodeHost host, IntFunction<ByteBuffer> allocate) {
    BinaryWriter request = new BinaryWriter();
    request.bytes(Parts.join(List.of(description)).array());
    request.u32s(children);
    Witness tables = host.record(request.toByteArray(), assembler, allocate);
    new ShapeRules(keyed.machine(), key(), NodeLayer::tooLarge)
        .check(SegmentShape.of(keyed.machine(), tables.tables()));
    return tables;
  }

  ShardProver openProver(Backend backend, IntFunction<ByteBuffer> allocate) {
    return keyed.openProver(backend, columns.read(allocate));
  }

  void verify(byte[] node) {
    Shape unused = keyed.codec().decode(node).verify();
  }

  private static BadInputException tooLarge(String cause) {
    return new BadInputException(
        "OpenVM's aggregation has no room for its shards: %s. Prove the program again, with a greater stacking height or smaller shards."
            .formatted(cause));
  }
}
