package org.shardspark.internal.grumpkin.gpu;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.OptionalLong;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.cuda.CardShare;
import org.shardspark.internal.cuda.Context;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.Queue;
import org.shardspark.internal.cuda.SlabPool;
import org.shardspark.internal.cuda.Words;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.grumpkin.Element;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.grumpkin.MsmShape;
import org.shardspark.internal.grumpkin.Point;
import org.shardspark.internal.grumpkin.PoseidonConstants;
import org.shardspark.internal.grumpkin.Seeded;

/** Grumpkin's operations on one stream of a card. */
public final class GpuEngine implements Engine {
  private static final long NONE_INVALID = -1;

  private final Context context;
  private final Queue queue;
  private final SlabPool slabs;
  private final Scratch scratch;
  private final Pairing pairing;
  private final PoseidonKernels poseidon = new PoseidonKernels();
  private boolean closed;

  /** It closes the share's queue. */
  public GpuEngine(CardShare card) {
    this(card, Pairing.of(card.context().card()));
  }

  GpuEngine(CardShare card, Pairing pairing) {
    this.pairing = pairing;
    this.context = card.context();
    this.queue = card.queue();
    this.slabs = card.slabs();
    this.scratch = new Scratch(queue, slabs);
  }

  @Override
  public String describe() {
    return context.card().name();
  }

  @Override
  public long room() {
    return Math.max(0, slabs.room() - 2 * Scratch.MARGIN);
  }

  @Override
  public Allocation allocate(long bytes) {
    // Otherwise it might wait for its own scratch memory.
    scratch.giveBack();
    SlabPool.Slab slab = slabs.acquire(Footprint.of(Math.max(1, bytes)), true);
    return new Allocation() {
      private boolean released;

      @Override
      public Memory memory() {
        return new Memory.Device(slab.address(), bytes);
      }

      /** The driver waits for all queued work before it frees memory. */
      @Override
      public void close() {
        if (!released) {
          released = true;
          slabs.release(slab);
        }
      }
    };
  }

  @Override
  public void finish() {
    scratch.giveBack();
    queue.finish();
  }

  @Override
  public void copy(Memory from, Memory to) {
    if (from instanceof Memory.Host source) {
      if (to instanceof Memory.Device target) {
        queue.write(target.address(), source.view());
        queue.finish();
      } else {
        ((Memory.Host) to).view().put(source.view());
      }
    } else if (to instanceof Memory.Device target) {
      queue.copy(((Memory.Device) from).address(), target.address(), from.bytes());
    } else {
      queue.read(((Memory.Device) from).address(), ((Memory.Host) to).view());
    }
  }

  @Override
  public OptionalLong firstInvalid(Element element, Form form, int scalarBits, Memory elements) {
    Call call = begin(0, elements);
    long count = elements.count(element);
    Pointer least = call.upload(new Words().u64(NONE_INVALID));
    Pointer input = call.input(elements);
    boolean montgomery = form == Form.MONTGOMERY;
    if (element == Element.SCALAR) {
      BigInteger bound = BigInteger.ONE.shiftLeft(scalarBits);
      call.launch(
          VectorKernels.CHECK,
          count,
          new VectorKernels.Check(input, count, montgomery, bound, least));
    } else {
      call.launch(
          PointKernels.CHECK,
          count,
          new PointKernels.Check(input, count, element.coordinates(), montgomery, least));
    }
    ByteBuffer found = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    queue.read(least.address(), found);
    return found.getLong(0) == NONE_INVALID
        ? OptionalLong.empty()
        : OptionalLong.of(found.getLong(0));
  }

  @Override
  public void convert(Element element, Form form, Memory from, Memory to) {
    Call call = begin(0, from, to);
    long count = from.count(Element.SCALAR);
    call.launch(
        element == Element.SCALAR
            ? VectorKernels.CONVERT_SCALARS
            : VectorKernels.CONVERT_COORDINATES,
        count,
        new VectorKernels.Convert(
            call.input(from), count, form == Form.MONTGOMERY, call.output(to)));
    call.end();
  }

  @Override
  public void combine(Operation operation, Memory a, Memory b, Memory result) {
    Call call = begin(0, a, b, result);
    long count = a.count(Element.SCALAR);
    call.launch(
        Objects.requireNonNull(VectorKernels.COMBINE.get(operation)),
        count,
        new VectorKernels.Combine(call.input(a), call.input(b), count, call.output(result)));
    call.end();
  }

  @Override
  public void transpose(Memory from, long rows, long columns, Memory to) {
    Call call = begin(0, from, to);
    call.launch(
        VectorKernels.TRANSPOSE,
        rows * columns,
        new VectorKernels.Transpose(call.input(from), rows, columns, call.output(to)));
    call.end();
  }

  @Override
  public void reverseBits(Memory from, Memory to) {
    long count = from.count(Element.SCALAR);
    if (count > 0) {
      Call call = begin(0, from, to);
      call.launch(
          VectorKernels.REVERSE_BITS,
          count,
          new VectorKernels.ReverseBits(call.input(from), Bits.logCeiling(count), call.output(to)));
      call.end();
    }
  }

  @Override
  public void generate(Element element, long seed, long first, Memory to) {
    Call call = begin(0, to);
    long count = to.count(element);
    if (element == Element.SCALAR) {
      call.launch(
          VectorKernels.GENERATE,
          count,
          new VectorKernels.Generate(seed, first, count, call.output(to)));
    } else {
      PointKernels.Affine start =
          PointKernels.Affine.of(Point.GENERATOR.times(Seeded.logarithm(seed, first)));
      PointKernels.Affine step =
          PointKernels.Affine.of(Point.GENERATOR.times(Seeded.scalar(seed, 1)));
      call.launch(
          PointKernels.GENERATE,
          count,
          new PointKernels.Generate(start, step, count, element.coordinates(), call.output(to)));
    }
    call.end();
  }

  @Override
  public void hashToCurve(PoseidonConstants hash, BigInteger domain, long first, Memory to) {
    Call call = begin(0, to);
    poseidon.hashToCurve(call, hash, domain, first, to);
    call.end();
  }

  @Override
  public void toAffine(Memory projective, Memory affine) {
    Call call = begin(0, projective, affine);
    long count = affine.count(Element.AFFINE);
    call.launch(
        PointKernels.TO_AFFINE,
        count,
        new PointKernels.ToAffine(call.input(projective), count, call.output(affine)));
    call.end();
  }

  @Override
  public void equal(Memory a, Memory b, Memory results) {
    Call call = begin(0, a, b, results);
    long count = results.bytes();
    call.launch(
        PointKernels.EQUAL,
        count,
        new PointKernels.Equal(call.input(a), call.input(b), count, call.output(results)));
    call.end();
  }

  @Override
  public void precompute(MsmShape shape, Memory bases, Memory blocks) {
    Call call = begin(0, bases, blocks);
    long count = bases.count(Element.AFFINE);
    call.launch(
        PointKernels.PRECOMPUTE,
        count,
        new PointKernels.Precompute(
            call.input(bases),
            count,
            shape.bases() == Form.MONTGOMERY,
            shape.precomputed(),
            shape.blockShift(shape.precomputedWindow(count)),
            call.output(blocks)));
    call.end();
  }

  @Override
  public void msm(MsmShape shape, Memory scalars, Memory bases, Memory results) {
    MsmPlan plan =
        MsmPlan.of(
            shape,
            pairing,
            Math.toIntExact(results.count(Element.PROJECTIVE)),
            scalars.count(Element.SCALAR),
            bases.count(Element.AFFINE),
            room() - Call.stagingBytes(scalars, bases, results));
    Call call = begin(plan.scratchBytes(), scalars, bases, results);
    new Msm(call, plan, context.multiprocessors())
        .run(call.input(scalars), call.input(bases), call.output(results));
    call.end();
  }

  @Override
  public void poseidon(PoseidonConstants constants, Memory inputs, Memory digests) {
    Call call = begin(0, inputs, digests);
    poseidon.hash(call, constants, inputs, digests);
    call.end();
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      try (queue) {
        scratch.giveBack();
      } catch (DeviceException e) {
        // Only finish reports what went wrong with queued work.
      }
    }
  }

  private Call begin(long scratchBytes, Memory... memories) {
    return new Call(queue, scratch.take(scratchBytes + Call.stagingBytes(memories)));
  }
}
