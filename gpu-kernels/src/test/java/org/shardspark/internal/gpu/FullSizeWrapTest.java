package org.shardspark.internal.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.format.ProofCodec;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.sp1.compressed.RecursionMachines;
import org.shardspark.internal.sp1.format.ShardProofs;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sp1.prover.Prover;
import org.shardspark.internal.sp1.verifier.ShardVerifier;
import org.shardspark.internal.sp1.wrap.WrapVerifier;
import org.shardspark.internal.testing.backends.Starved;
import org.shardspark.internal.testing.machines.ShardBuilder;
import org.shardspark.internal.testing.machines.TestShard;

/**
 * Proofs at the parameters of shrink and of wrap, whose codewords, trees and grinding are as large
 * as theirs whatever the chips. The arena holds them to their estimates of memory.
 */
@ExtendWith(RequiresGpu.class)
class FullSizeWrapTest {
  @Test
  void shrinksParametersGiveAValidProof() {
    check(RecursionMachines.shrink());
  }

  @Test
  void wrapsParametersGiveAValidProof() {
    check(WrapVerifier.machine());
  }

  private static void check(Machine model) {
    int rows = 1 << model.parameters().logStackingHeight();
    TestShard shard =
        new ShardBuilder(model.parameters(), 4096, 1)
            .plain("Plain", rows, 22)
            .arithmetic("Arithmetic", 1027)
            .build("full-size")
            .withHashing(model.hashing());

    try (Backend backend = GpuBackend.open(RequiresGpu.options());
        Prover prover = shard.prover(backend)) {
      ShardProof proof = prover.prove(shard.main(), ProofOptions.DEFAULT).proof();
      ShardProof lean = shard.prove(new Starved(backend));

      assertThat(new ShardVerifier(shard.machine(), prover.key()).verify(proof))
          .isEqualTo(shard.shape());
      ProofCodec<ShardProof> codec = ShardProofs.codec(model.hashing());
      assertThat(Arrays.mismatch(codec.encode(lean), codec.encode(proof))).isEqualTo(-1);
    }
  }
}
