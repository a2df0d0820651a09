package org.shardspark.internal.openvm;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.openvm.compressed.KeyCommit;
import org.shardspark.internal.openvm.compressed.MachineCommit;
import org.shardspark.internal.openvm.format.Parts;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.system.NodeHost;
import org.shardspark.internal.system.NodeKind;
import org.shardspark.internal.system.NodeProgram;
import org.shardspark.internal.system.Recursion;
import org.shardspark.internal.system.ShardProver;
import org.shardspark.internal.trace.Witness;

/** The layers of OpenVM's trees for one machine. They depend on no program. */
record Aggregation(List<NodeLayer> layers, long heapBytes) implements NodeProgram {
  /** The first three layers have a key each, and all above them share the fourth. */
  static final int KEYS = 4;

  static final int LOWEST_ROOT = 2;
  static final String REMEDY = "Build the bridge from this release, and empty the program cache.";

  /** The layers keep their parts, and what was parsed from them. */
  private static final int COPIES = 2;

  static Aggregation of(ByteBuffer compiled) {
    try {
      long heapBytes = (long) COPIES * compiled.remaining();
      List<byte[]> parts = Parts.split(compiled);
      MalformedException.require(parts.size() == KEYS * NodeLayer.PARTS, "some are missing");
      List<NodeLayer> layers = new ArrayList<>();
      for (int first = 0; first < parts.size(); first += NodeLayer.PARTS) {
        List<byte[]> own = parts.subList(first, first + NodeLayer.PARTS);
        layers.add(new NodeLayer(own, layers.size() >= LOWEST_ROOT));
      }
      return new Aggregation(List.copyOf(layers), heapBytes);
    } catch (MalformedException | IOException e) {
      throw new BadInputException(
          "Cannot read the layers that the bridge has compiled: %s. %s"
              .formatted(e.getMessage(), REMEDY),
          e);
    }
  }

  @Override
  public Witness run(
      Recursion.Statement statement, NodeHost host, IntFunction<ByteBuffer> allocate) {
    return layer(statement.kind()).fill(statement.input(), host, allocate);
  }

  @Override
  public ShardProver openProver(NodeKind kind, Backend backend, IntFunction<ByteBuffer> allocate) {
    return layer(kind).openProver(backend, allocate);
  }

  NodeLayer layer(NodeKind kind) {
    return layers.get(kind.sizes().get(0));
  }

  /** {@code preHash} is that of the segments' key. */
  MachineCommit commit(Digest preHash) {
    List<VerifyingKey> keys = layers.stream().map(NodeLayer::key).toList();
    return new MachineCommit(
        KeyCommit.of(keys.get(0), preHash),
        KeyCommit.of(keys.get(1), keys.get(0).preHash()),
        KeyCommit.of(keys.get(2), keys.get(1).preHash()));
  }
}
