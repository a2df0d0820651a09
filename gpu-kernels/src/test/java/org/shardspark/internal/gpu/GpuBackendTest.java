package org.shardspark.internal.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.cuda.Card;
import org.shardspark.internal.cuda.Context;
import org.shardspark.internal.cuda.PtxCompiler;
import org.shardspark.internal.cuda.TestKernels;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.gpu.zerocheck.Interpreter;
import org.shardspark.internal.openvm.format.SegmentProofs;
import org.shardspark.internal.openvm.proof.SegmentProof;
import org.shardspark.internal.sp1.format.ShardProofs;
import org.shardspark.internal.testing.backends.Starved;
import org.shardspark.internal.testing.machines.TestMachines;
import org.shardspark.internal.testing.machines.TestSegment;
import org.shardspark.internal.testing.machines.TestSegments;
import org.shardspark.internal.testing.machines.TestShard;

@ExtendWith(RequiresGpu.class)
class GpuBackendTest {
  @Test
  void launchesEveryRegisterTierInBothFields() {
    Set<String> launched = new HashSet<>();
    GpuOptions plain = RequiresGpu.options();
    GpuOptions listening =
        new GpuOptions(
            0, plain.memoryBytes(), plain.kernelCache(), (kernel, time) -> launched.add(kernel));
    try (Backend backend = GpuBackend.open(listening)) {
      // Local chunks all run at the highest of their tiers.
      for (List<Integer> tiers : List.of(List.of(32), List.of(32, 64), Interpreter.TIERS)) {
        TestShard shard = TestMachines.registerTiers(tiers);
        assertThat(ShardProofs.CODEC.encode(shard.prove(backend)))
            .isEqualTo(ShardProofs.CODEC.encode(shard.proveOnCpu()));
      }
    }

    for (String tier : List.of("32", "64", "128", "spilled")) {
      assertThat(launched).contains("interpret_base_" + tier, "interpret_ext_" + tier);
    }
  }

  /** The tables are tall enough that a workspace has room for only some of their tasks at once. */
  @Test
  void keepsToItsBudgetWithTheLargestChunks() {
    long budget = GpuBackend.LEAST_BYTES;
    TestShard shard = TestMachines.manyRegisters(14);
    TestSegment segment = TestSegments.manyRegisters(13);
    try (GpuBackend backend =
        GpuBackend.open(
            new GpuOptions(0, OptionalLong.of(budget), RequiresGpu.options().kernelCache()))) {
      long before = backend.usedBytes();

      assertThat(ShardProofs.CODEC.encode(shard.prove(backend)))
          .isEqualTo(ShardProofs.CODEC.encode(shard.proveOnCpu()));
      assertThat(SegmentProofs.CODEC.encode(segment.prove(backend)))
          .isEqualTo(SegmentProofs.CODEC.encode(segment.proveOnCpu()));

      assertThat(backend.usedBytes() - before).isLessThan(budget);
    }
  }

  @Test
  void refusesToInstallAKernelWithMoreLocalMemoryThanABudgetAllowsFor() {
    String ptx =
        """
        .version 8.0
        .target sm_80
        .address_size 64
        .visible .entry greedy(.param .u64 offset) {
          .local .align 4 .b8 cells[65536];
          .reg .b64 first, at;
          ld.param.u64 at, [offset];
          mov.u64 first, cells;
          add.u64 first, first, at;
          .reg .b32 cell;
          ld.local.u32 cell, [first];
          st.global.u32 [at], cell;
        }
        """;
    try (Context context = new Context(new Card(0));
        PtxCompiler compiler = new PtxCompiler(context)) {
      byte[] image = compiler.compile(ptx);

      assertThatThrownBy(() -> context.install(TestKernels.named("greedy", "greedy"), image))
          .hasMessageContaining("65536 bytes of local memory");
    }
  }

  /**
   * The estimate's allowance for small buffers would hide a missing term from a smaller segment.
   */
  @Test
  void provesALargeSegmentWithinItsEstimate() {
    TestSegment segment = TestSegments.tall(20);

    try (Backend backend = GpuBackend.open(RequiresGpu.options())) {
      SegmentProof lean = segment.prove(new Starved(backend));
      assertThat(segment.verifier().verify(lean)).isEqualTo(segment.shape());
      assertThat(SegmentProofs.CODEC.encode(segment.prove(backend)))
          .isEqualTo(SegmentProofs.CODEC.encode(lean));
    }
  }

  @Test
  void takesNoMoreMemoryOverASeriesOfProofs() {
    TestShard shard = TestMachines.awkward();
    try (GpuBackend backend = GpuBackend.open(RequiresGpu.options())) {
      byte[] first = ShardProofs.CODEC.encode(shard.prove(backend));
      long baseline = backend.usedBytes();

      for (int i = 0; i < 20; i++) {
        assertThat(ShardProofs.CODEC.encode(shard.prove(backend))).isEqualTo(first);
      }

      assertThat(backend.usedBytes()).isLessThanOrEqualTo(baseline);
    }
  }

  @Test
  void refusesWorkPastItsBudgetAndGoesOn() {
    GpuOptions small =
        new GpuOptions(0, OptionalLong.of(2L << 30), RequiresGpu.options().kernelCache());
    TestShard shard = TestMachines.tiny();
    try (Backend backend = GpuBackend.open(small)) {
      assertThatThrownBy(() -> backend.open(KOALA_BEAR, Footprint.of(2L << 30)))
          .isInstanceOf(DeviceException.class)
          .hasMessageContainingAll("2048 MiB", "--gpu-memory");

      assertThat(ShardProofs.CODEC.encode(shard.prove(backend)))
          .isEqualTo(ShardProofs.CODEC.encode(shard.proveOnCpu()));
    }
  }

  @Test
  void namesACardThatIsNotThere() {
    GpuOptions missing =
        new GpuOptions(
            Gpus.visible().size(), OptionalLong.empty(), RequiresGpu.options().kernelCache());

    assertThatThrownBy(() -> GpuBackend.open(missing))
        .isInstanceOf(DeviceException.class)
        .hasMessageContainingAll("GPU " + missing.ordinal(), "CUDA_ERROR_INVALID_DEVICE");
  }
}
