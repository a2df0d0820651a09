package org.shardspark.internal.testing.machines;

import java.util.Collections;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.ShardShape;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sp1.prover.Prover;
import org.shardspark.internal.trace.PackedTrace;

/** A machine, its preprocessed columns, and a shard that satisfies it. */
public record TestShard(Machine machine, PackedTrace preprocessed, PackedTrace main) {
  public ShardShape shape() {
    return ShardShape.of(machine, main.tables());
  }

  public TestShard withHashing(Hashing hashing) {
    return new TestShard(machine.withHashing(hashing), preprocessed, main);
  }

  /** The caller closes it. */
  public Prover prover(Backend backend) {
    return Prover.setUp(backend, machine, TestShard::keyFor, preprocessed);
  }

  public ShardProof prove(Backend backend) {
    try (Prover prover = prover(backend)) {
      return prover.prove(main, ProofOptions.DEFAULT).proof();
    }
  }

  /** Proves the shard anew. */
  public ShardProof proveOnCpu() {
    try (Backend backend = new CpuBackend(1)) {
      return prove(backend);
    }
  }

  /** Commits to the preprocessed columns anew, on the CPU. */
  public VerifyingKey key() {
    try (Backend backend = new CpuBackend(1);
        Prover prover = prover(backend)) {
      return prover.key();
    }
  }

  @Override
  public String toString() {
    return machine.name();
  }

  private static VerifyingKey keyFor(Digest commitment) {
    return new VerifyingKey(Collections.nCopies(3, 0), Collections.nCopies(14, 0), commitment, 0);
  }
}
