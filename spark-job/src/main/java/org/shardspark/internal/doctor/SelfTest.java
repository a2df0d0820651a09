package org.shardspark.internal.doctor;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.sp1.prover.Prover;
import org.shardspark.internal.sp1.verifier.ShardVerifier;
import org.shardspark.internal.trace.PackedTrace;

/** A small proof that shows whether a device works. */
final class SelfTest {
  private SelfTest() {}

  /** Throws {@link InvalidException} if the verifier rejects the device's proof. */
  static void run(Backend backend) {
    Machine machine = SelfTestMachine.machine(Machine.Chain.NONE, 0);
    int[] roots = IntStream.range(0, SelfTestMachine.ROWS).toArray();
    PackedTrace shard = SelfTestMachine.shard(List.of(), roots, SelfTestMachine.squaresOf(roots));
    try (Prover prover =
        Prover.setUp(backend, machine, SelfTest::key, SelfTestMachine.preprocessed())) {
      new ShardVerifier(machine, prover.key())
          .verify(prover.prove(shard, ProofOptions.DEFAULT).proof());
    }
  }

  private static VerifyingKey key(Digest commitment) {
    return new VerifyingKey(Collections.nCopies(3, 0), Collections.nCopies(14, 0), commitment, 0);
  }
}
