package org.shardspark.internal.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.shardspark.internal.cuda.Card;
import org.shardspark.internal.gpu.jit.KernelCompiler;
import org.shardspark.internal.openvm.format.SegmentProofs;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.sp1.format.ShardProofs;
import org.shardspark.internal.sp1.testing.Batch;
import org.shardspark.internal.system.ShardProver;
import org.shardspark.internal.testing.backends.Team;
import org.shardspark.internal.testing.machines.Example;
import org.shardspark.internal.testing.machines.TestMachines;
import org.shardspark.internal.testing.machines.TestSegment;
import org.shardspark.internal.testing.machines.TestSegments;
import org.shardspark.internal.testing.machines.TestShard;

@ExtendWith(RequiresGpu.class)
class CompiledChunksTest {
  @TempDir Path cache;

  private final Set<String> launched = ConcurrentHashMap.newKeySet();

  static List<TestShard> shards() {
    return List.of(TestMachines.awkward(), TestMachines.wide(), TestMachines.tall());
  }

  @ParameterizedTest
  @MethodSource("shards")
  void makeTheInterpretersProof(TestShard shard) {
    byte[] interpreted;
    try (GpuBackend backend = open(Long.MAX_VALUE)) {
      interpreted = proveWarm(backend, shard);
    }
    assertThat(launched).contains("interpret_ext_32").noneMatch(name -> name.contains("compiled"));
    assertThat(cache).isEmptyDirectory();

    for (String source : List.of("the driver", "the cache")) {
      try (GpuBackend backend = open(0)) {
        assertThat(proveWarm(backend, shard)).as("from %s", source).isEqualTo(interpreted);
      }
      assertThat(launched)
          .contains("run_compiled_base_pairs", "run_compiled_ext_pairs")
          .noneMatch(name -> name.contains("interpret"));
      assertThat(cache).isNotEmptyDirectory();
    }
  }

  static List<TestSegment> segments() {
    return List.of(
        TestSegments.app(),
        TestSegments.leaf(),
        TestSegments.steep(),
        TestSegments.wide(),
        TestSegments.tall());
  }

  @ParameterizedTest
  @MethodSource("segments")
  void makeTheCpusProofOfASegment(TestSegment segment) {
    try (GpuBackend backend = open(0)) {
      assertThat(proveWarm(backend, () -> SegmentProofs.CODEC.encode(segment.prove(backend))))
          .isEqualTo(SegmentProofs.CODEC.encode(segment.proveOnCpu()));
    }
    assertThat(launched)
        .contains("run_compiled_lanes", "run_compiled_ext_pairs")
        .noneMatch(name -> name.contains("interpret"));
  }

  @Test
  void serveTheMembersOfASplit() {
    TestShard shard = TestMachines.awkward();
    try (GpuBackend backend = open(0)) {
      byte[] alone = proveWarm(backend, shard);

      assertThat(
              ShardProofs.CODEC.encode(
                  Team.prove(backend, shard, 4, UnaryOperator.identity()).get(0)))
          .isEqualTo(alone);
      assertThat(launched)
          .contains("sweep_columns_ext")
          .noneMatch(name -> name.contains("interpret"));
    }
  }

  @Test
  void areAbandonedWhenTheBackEndCloses() {
    TestShard shard = TestMachines.wide();
    byte[] expected = ShardProofs.CODEC.encode(shard.proveOnCpu());

    for (int i = 0; i < 3; i++) {
      try (GpuBackend backend = open(0)) {
        assertThat(ShardProofs.CODEC.encode(shard.prove(backend))).isEqualTo(expected);
      }
    }
  }

  @Test
  void areInterpretedIfTheyCannotBeLoaded() throws IOException {
    TestShard shard = TestMachines.tiny();
    try (GpuBackend backend = open(0)) {
      proveWarm(backend, shard);
    }
    try (Stream<Path> kernels = Files.list(cache)) {
      for (Path kernel : kernels.toList()) {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(kernel))) {
          out.write(new byte[64]);
        }
      }
    }

    try (GpuBackend backend = open(0)) {
      assertThat(proveWarm(backend, shard)).isEqualTo(ShardProofs.CODEC.encode(shard.proveOnCpu()));
    }
    assertThat(launched).noneMatch(name -> name.contains("compiled"));
  }

  @Test
  void ofSp1sMachineComeFromTheJarWithTheFirstProof() throws IOException {
    Card card = new Card(0);
    assumeTrue(
        KernelCompiler.class.getResource("sm_" + card.computeMajor() + card.computeMinor()) != null,
        "The build has shipped no kernels for this card.");
    Batch example = Example.batch();

    try (GpuBackend backend = open(0);
        ShardProver prover =
            example
                .keyedMachine()
                .openProver(backend, example.readPreprocessed(ByteBuffer::allocate))) {
      prover
          .prove(example.readShard(0, ByteBuffer::allocate), ProofOptions.DEFAULT)
          .proof()
          .verify();
      backend.awaitKernels();
    }

    assertThat(launched).contains("run_compiled_base_pairs", "run_compiled_ext_pairs");
    try (Stream<Path> compiledHere = Files.list(cache)) {
      assertThat(compiledHere).as("two readings of the three shortest shapes").hasSizeLessThan(7);
    }
  }

  private GpuBackend open(long leastCompiledWork) {
    GpuOptions options =
        new GpuOptions(0, OptionalLong.empty(), cache, (kernel, time) -> launched.add(kernel));
    return GpuBackend.open(options, leastCompiledWork, Long.MAX_VALUE);
  }

  private byte[] proveWarm(GpuBackend backend, TestShard shard) {
    return proveWarm(backend, () -> ShardProofs.CODEC.encode(shard.prove(backend)));
  }

  private byte[] proveWarm(GpuBackend backend, Supplier<byte[]> prove) {
    byte[] whileCompiling = prove.get();
    backend.awaitKernels();
    launched.clear();
    byte[] proof = prove.get();
    assertThat(whileCompiling).isEqualTo(proof);
    return proof;
  }
}
