package org.shardspark.internal.grumpkin.gpu;

import static java.math.BigInteger.TWO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.wide.Form.CANONICAL;
import static org.shardspark.internal.field.wide.Form.MONTGOMERY;
import static org.shardspark.internal.grumpkin.Element.AFFINE;
import static org.shardspark.internal.grumpkin.Element.FIELD_BYTES;
import static org.shardspark.internal.grumpkin.Element.PROJECTIVE;
import static org.shardspark.internal.grumpkin.Element.SCALAR;

import java.nio.ByteBuffer;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.cuda.Card;
import org.shardspark.internal.cuda.Context;
import org.shardspark.internal.cuda.Queue;
import org.shardspark.internal.cuda.TestKernels;
import org.shardspark.internal.gpu.GpuBackend;
import org.shardspark.internal.gpu.GpuOptions;
import org.shardspark.internal.gpu.RequiresGpu;
import org.shardspark.internal.grumpkin.Curve;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.grumpkin.MsmShape;
import org.shardspark.internal.grumpkin.StandardPoseidon;
import org.shardspark.internal.grumpkin.cpu.CpuEngine;
import org.shardspark.internal.grumpkin.testing.Elements;
import org.shardspark.internal.grumpkin.testing.EngineConformance;
import org.shardspark.internal.grumpkin.testing.SeededMsm;
import org.shardspark.internal.grumpkin.testing.Spread;

@ExtendWith(RequiresGpu.class)
class GpuEngineTest extends EngineConformance {

  /** About 0.1 s, in which work on another stream would overtake it. */
  private static final int HOLD_CYCLES = 200_000_000;

  private static final class CallersStream extends CUstream {
    long handle() {
      return getNativePointer();
    }
  }

  @SuppressWarnings("NullAway.Init") // The suite calls openEngine first.
  private GpuBackend backend;

  @Override
  protected Engine openEngine() {
    backend = GpuBackend.open(RequiresGpu.options());
    return new GpuEngine(backend.share());
  }

  @Override
  protected int manyTerms() {
    return (1 << 20) + 1;
  }

  /** This runs before the suite's own, and a back end must outlive its engines. */
  @AfterAll
  void closeBackend() {
    engine().close();
    backend.close();
  }

  static Stream<SeededMsm> large() {
    return Stream.of(
        new SeededMsm(MsmShape.PLAIN, Spread.RANDOM, 4099),
        new SeededMsm(MsmShape.PLAIN, Spread.DOUBLING_RUNS, 65_537),
        new SeededMsm(shape(0, Curve.BITS, 1, MONTGOMERY), Spread.RANDOM, 1 << 22),
        new SeededMsm(shape(22, Curve.BITS, 1, CANONICAL), Spread.RANDOM, 100_003),
        new SeededMsm(shape(0, Curve.BITS, 16, MONTGOMERY), Spread.HALF_EQUAL, 300_007),
        // Its digits are more than one piece may have, whatever the room.
        new SeededMsm(shape(1, Curve.BITS, 1, MONTGOMERY), Spread.RANDOM, 1_100_001),
        new SeededMsm(MsmShape.PLAIN, Spread.THREE_VALUES, 10_007, 33, true),
        new SeededMsm(shape(0, Curve.BITS, 2, CANONICAL), Spread.RANDOM, 10_007, 33, false));
  }

  /** Each wants more scratch memory than the smallest budget leaves beside its buffers. */
  static Stream<SeededMsm> cut() {
    return Stream.of(
        new SeededMsm(MsmShape.PLAIN, Spread.RANDOM, (1 << 20) + 1),
        new SeededMsm(shape(0, Curve.BITS, 1, MONTGOMERY), Spread.HALF_EQUAL, (1 << 20) + 1),
        new SeededMsm(shape(0, Curve.BITS, 2, CANONICAL), Spread.RANDOM, 500_009),
        new SeededMsm(shape(0, Curve.BITS, 2, MONTGOMERY), Spread.RANDOM, 500_009),
        new SeededMsm(MsmShape.PLAIN, Spread.RANDOM, 20_011, 37, true),
        new SeededMsm(MsmShape.PLAIN, Spread.RANDOM, 20_011, 37, false),
        new SeededMsm(shape(0, Curve.BITS, 2, CANONICAL), Spread.RANDOM, 20_011, 23, false),
        new SeededMsm(MsmShape.PLAIN, Spread.RANDOM, 600_011, 2, false));
  }

  @ParameterizedTest
  @MethodSource("large")
  void sumsWhatTheCpuIsTooSlowFor(SeededMsm msm) {
    msm.check(engine());
  }

  @ParameterizedTest
  @MethodSource("cut")
  void cutsMsmsToFitTheSmallestBudget(SeededMsm msm) {
    GpuOptions smallest =
        new GpuOptions(
            0, OptionalLong.of(GpuBackend.LEAST_BYTES), RequiresGpu.options().kernelCache());
    try (GpuBackend small = GpuBackend.open(smallest);
        Engine engine = new GpuEngine(small.share())) {
      msm.check(engine);
    }
  }

  @Test
  void keepsTheOrderOfTheCallersStreamAndLeavesItOpen() {
    try (Context context = new Context(new Card(0))) {
      CallersStream stream = new CallersStream();
      assertThat(context.freeBytes()).as("which also enters the context").isPositive();
      assertThat(JCudaDriver.cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING))
          .isZero();
      try (Queue caller = new Queue(context, OptionalLong.of(stream.handle()), null);
          Engine engine = new GpuEngine(backend.share(stream.handle()));
          Engine.Allocation allocation = engine.allocate(FIELD_BYTES)) {
        Memory.Device scalar = (Memory.Device) allocation.memory();
        // The first turn loads the kernels, which may wait for every stream.
        for (int word = 1; word <= 2; word++) {
          TestKernels.hold(caller, HOLD_CYCLES);
          caller.fill(scalar.address(), FIELD_BYTES / Integer.BYTES, word);
          engine.combine(Engine.Operation.ADD, scalar, scalar, scalar);
          assertThat(caller.read(scalar.address(), FIELD_BYTES / Integer.BYTES))
              .containsOnly(2 * word);
        }
        new SeededMsm(MsmShape.PLAIN, Spread.RANDOM, 65_537).check(engine);
      }
      assertThat(JCudaDriver.cuStreamSynchronize(stream)).isZero();
      assertThat(JCudaDriver.cuStreamDestroy(stream)).isZero();
    }
  }

  @Test
  void takesTheDefaultStream() {
    try (Engine engine = new GpuEngine(backend.share(0))) {
      new SeededMsm(MsmShape.PLAIN, Spread.RANDOM, 4099).check(engine);
    }
  }

  @Test
  void commitsOnHashedBasesAsTheCpuDoes() {
    int terms = 5003;
    MsmShape shape = shape(0, Curve.BITS, 3, CANONICAL);
    try (Engine cpu = cpu()) {
      Memory scalars =
          same(
              cpu,
              "scalars",
              terms * SCALAR.bytes(),
              (engine, to) -> engine.generate(SCALAR, 1, 5, to));
      Memory bases =
          same(
              cpu,
              "bases",
              terms * AFFINE.bytes(),
              (engine, to) -> engine.hashToCurve(StandardPoseidon.of(2), TWO, 9, to));
      Memory blocks =
          same(
              cpu,
              "blocks",
              3 * terms * AFFINE.bytes(),
              (engine, to) -> engine.precompute(shape, bases, to));
      same(cpu, "sum", PROJECTIVE.bytes(), (engine, to) -> engine.msm(shape, scalars, blocks, to));
    }
  }

  /** The points take more than a queue stages at a time. */
  @Test
  void makesPointsAffineAsTheCpuDoes() {
    int count = 150_001;
    try (Engine cpu = cpu()) {
      Memory points =
          same(
              cpu,
              "projective",
              count * PROJECTIVE.bytes(),
              (engine, to) -> engine.generate(PROJECTIVE, 1, 5, to));
      same(cpu, "affine", count * AFFINE.bytes(), (engine, to) -> engine.toAffine(points, to));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4, 8, 11})
  void hashesAsTheCpuDoes(int arity) {
    int bytes = 5003 * FIELD_BYTES;
    try (Engine cpu = cpu()) {
      Memory inputs =
          same(cpu, "inputs", arity * bytes, (engine, to) -> engine.generate(SCALAR, arity, 0, to));
      same(
          cpu,
          "arity " + arity,
          bytes,
          (engine, to) -> engine.poseidon(StandardPoseidon.of(arity), inputs, to));
    }
  }

  private static Engine cpu() {
    return new CpuEngine(Runtime.getRuntime().availableProcessors());
  }

  /** Returns what both engines wrote. */
  private Memory same(Engine cpu, String what, int bytes, BiConsumer<Engine, Memory> call) {
    Memory.Host expected = new Memory.Host(ByteBuffer.allocate(bytes));
    Memory.Host actual = new Memory.Host(ByteBuffer.allocate(bytes));
    call.accept(cpu, expected);
    call.accept(engine(), actual);
    Elements.assertSame(what, Elements.of(actual.buffer()), Elements.of(expected.buffer()));
    return actual;
  }
}
