package org.shardspark.internal.sp1.testing;

import java.nio.ByteBuffer;
import java.util.function.IntFunction;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.format.Folder;
import org.shardspark.internal.format.StoredTrace;
import org.shardspark.internal.sp1.Sp1KeyedMachine;
import org.shardspark.internal.sp1.format.ShardProofs;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.ShardShape;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.trace.PackedTrace;

/** A batch of SP1's, with the types that its prover and verifier take. */
public final class Batch {
  private final org.shardspark.internal.folder.Batch files;

  private Batch(Folder folder) {
    this.files = org.shardspark.internal.folder.Batch.open(folder);
  }

  public static Batch open(Folder folder) {
    return new Batch(folder);
  }

  public static ShardProof proof(ProofFolder proofs, int shard) {
    return ShardProofs.CODEC.decode(proofs.readProof(shard).encode());
  }

  public Sp1KeyedMachine keyedMachine() {
    return (Sp1KeyedMachine) files.keyedMachine();
  }

  public String machineDigest() {
    return files.machineDigest();
  }

  public Machine machine() {
    return keyedMachine().machine();
  }

  public VerifyingKey key() {
    return keyedMachine().key();
  }

  public int shardCount() {
    return files.shardCount();
  }

  public StoredTrace shard(int shard) {
    return files.shard(shard);
  }

  public ShardShape shape(int shard) {
    return ShardShape.of(machine(), shard(shard).tables());
  }

  public PackedTrace readPreprocessed(IntFunction<ByteBuffer> allocate) {
    return files.readPreprocessed(allocate);
  }

  public PackedTrace readShard(int shard, IntFunction<ByteBuffer> allocate) {
    return files.readShard(shard, allocate);
  }
}
