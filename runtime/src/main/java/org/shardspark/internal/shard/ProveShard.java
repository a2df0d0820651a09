package org.shardspark.internal.shard;

import java.util.List;
import java.util.function.Consumer;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.system.Proof;
import org.shardspark.internal.work.SplitWork;
import org.shardspark.internal.work.Worker;

/** Makes sure that a verified proof of one shard is in its place. */
public record ProveShard(ShardName shard, ShardSource source, ProofPlace place)
    implements SplitWork<ProofReceipt> {
  /** Those that the manifest times. */
  public static final List<String> STEPS = List.of("expand", "read", "prove", "verify", "write");

  @Override
  public String name() {
    return "Shard " + shard;
  }

  @Override
  public Class<ProofReceipt> resultType() {
    return ProofReceipt.class;
  }

  @Override
  public ProofReceipt run(Worker worker) {
    return run(worker, proof -> {});
  }

  /**
   * {@code meanwhile} gets a new proof on this thread, while another verifies it. Its failure is
   * thrown only once the proof is verified and written.
   */
  public ProofReceipt run(Worker worker, Consumer<Proof> meanwhile) {
    try (DeviceAccess device = new DeviceAccess(shard, source, worker)) {
      return new Proving(this, worker, device).lead(meanwhile);
    }
  }

  @Override
  public void help(Worker worker) {
    try (DeviceAccess device = new DeviceAccess(shard, source, worker)) {
      new Proving(this, worker, device).follow();
    }
  }
}
