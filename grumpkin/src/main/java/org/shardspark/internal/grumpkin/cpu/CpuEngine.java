package org.shardspark.internal.grumpkin.cpu;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntPredicate;
import org.shardspark.internal.cpu.device.Workers;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.field.wide.Modulus;
import org.shardspark.internal.grumpkin.Element;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.grumpkin.MsmShape;
import org.shardspark.internal.grumpkin.PoseidonConstants;

/** Grumpkin's operations on the processor. Each call has run when it returns. */
public final class CpuEngine implements Engine {
  /** The longest array that every JVM makes. */
  private static final int MAX_ALLOCATION = Integer.MAX_VALUE - 8;

  private final Loops loops;
  private final Vectors vectors;
  private final Points points;
  private final AtomicLong allocated = new AtomicLong();

  public CpuEngine(int threads) {
    this.loops = new Loops(new Workers(threads), threads);
    this.vectors = new Vectors(loops);
    this.points = new Points(loops);
  }

  @Override
  public String describe() {
    return loops.workers().describe();
  }

  /** Half of the heap is the engine's. */
  @Override
  public long room() {
    long free = Runtime.getRuntime().maxMemory() / 2 - allocated.get();
    return Math.max(0, Math.min(free, MAX_ALLOCATION));
  }

  @Override
  public Allocation allocate(long bytes) {
    if (bytes > MAX_ALLOCATION) {
      throw new BadInputException(
          "A buffer on the CPU holds under 2 GiB, and not %d bytes. Work in pieces, or on a GPU."
              .formatted(bytes));
    }
    Memory memory = new Memory.Host(ByteBuffer.allocate((int) bytes));
    allocated.addAndGet(bytes);
    return new Allocation() {
      private final AtomicBoolean released = new AtomicBoolean();

      @Override
      public Memory memory() {
        return memory;
      }

      @Override
      public void close() {
        if (!released.getAndSet(true)) {
          allocated.addAndGet(-bytes);
        }
      }
    };
  }

  @Override
  public void finish() {}

  @Override
  public void copy(Memory from, Memory to) {
    view(to).put(view(from));
  }

  @Override
  public OptionalLong firstInvalid(Element element, Form form, int scalarBits, Memory elements) {
    ByteBuffer buffer = view(elements);
    int count = (int) elements.count(element);
    AtomicInteger least = new AtomicInteger(count);
    loops.forEach(
        count,
        Loops.LIGHT,
        () -> {
          IntPredicate valid =
              element == Element.SCALAR
                  ? Validity.ofScalars(buffer, form, scalarBits)
                  : Validity.ofPoints(buffer, form, element);
          return i -> {
            if (i < least.get() && !valid.test(i)) {
              least.accumulateAndGet(i, Math::min);
            }
          };
        });
    return least.get() < count ? OptionalLong.of(least.get()) : OptionalLong.empty();
  }

  @Override
  public void convert(Element element, Form form, Memory from, Memory to) {
    Modulus modulus = element == Element.SCALAR ? Moduli.SCALAR : Moduli.BASE;
    vectors.convert(modulus, form, view(from), view(to));
  }

  @Override
  public void combine(Operation operation, Memory a, Memory b, Memory result) {
    vectors.combine(operation, view(a), view(b), view(result));
  }

  @Override
  public void transpose(Memory from, long rows, long columns, Memory to) {
    vectors.transpose(view(from), (int) rows, (int) columns, view(to));
  }

  @Override
  public void reverseBits(Memory from, Memory to) {
    vectors.reverseBits(view(from), view(to));
  }

  @Override
  public void generate(Element element, long seed, long first, Memory to) {
    if (element == Element.SCALAR) {
      vectors.generate(seed, first, view(to));
    } else {
      points.generate(element, seed, first, view(to));
    }
  }

  @Override
  public void hashToCurve(PoseidonConstants hash, BigInteger domain, long first, Memory to) {
    ByteBuffer buffer = view(to);
    loops.forEach(
        (int) to.count(Element.AFFINE),
        Loops.HEAVY,
        () -> {
          CurveHash curveHash = new CurveHash(hash, domain);
          return i -> curveHash.write(first + i, buffer, i);
        });
  }

  @Override
  public void toAffine(Memory projective, Memory affine) {
    points.toAffine(view(projective), view(affine));
  }

  @Override
  public void equal(Memory a, Memory b, Memory results) {
    points.equal(view(a), view(b), view(results));
  }

  @Override
  public void precompute(MsmShape shape, Memory bases, Memory blocks) {
    points.precompute(shape, view(bases), view(blocks));
  }

  @Override
  public void msm(MsmShape shape, Memory scalars, Memory bases, Memory results) {
    new Msm(shape, view(scalars), view(bases), view(results)).run(loops);
  }

  @Override
  public void poseidon(PoseidonConstants constants, Memory inputs, Memory digests) {
    ByteBuffer from = view(inputs);
    ByteBuffer to = view(digests);
    loops.forEach(
        (int) digests.count(Element.SCALAR),
        Loops.HEAVY,
        () -> {
          Poseidon poseidon = new Poseidon(constants);
          return i -> {
            for (int j = 0; j < constants.arity(); j++) {
              poseidon.input(j).load(from, i * constants.arity() + j).from(Form.CANONICAL);
            }
            poseidon.digest().to(Form.CANONICAL).store(to, i);
          };
        });
  }

  @Override
  public void close() {
    loops.workers().close();
  }

  private static ByteBuffer view(Memory memory) {
    if (memory instanceof Memory.Host host) {
      return host.view();
    }
    throw new BadInputException("The CPU cannot reach a GPU's memory. Copy it to the host first.");
  }
}
