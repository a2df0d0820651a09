package org.shardspark.internal.grumpkin;

import java.math.BigInteger;
import java.util.OptionalLong;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.field.wide.Form;

/**
 * Grumpkin's operations on one device, for one thread at a time. A card takes memory of the host
 * and its own, and the CPU that of the host. Calls run in order, and may return before they have
 * run unless they touch the host's memory.
 *
 * <p>Callers see to it that sizes agree, and that no result overlaps an input except where that is
 * allowed. Any count may be zero. Elements are canonical unless a form is given. One that {@link
 * #firstInvalid} would find gives a meaningless result, and does no other harm.
 */
public interface Engine extends Resource {
  /** Memory that is the engine's until it is closed, which waits for the calls so far. */
  interface Allocation extends Resource {
    Memory memory();
  }

  /** An operation on two vectors of scalars. */
  enum Operation {
    ADD,
    SUBTRACT,
    MULTIPLY
  }

  String describe();

  /**
   * The bytes that further allocations and one call may take together. A call takes as much as its
   * memory on the host. An MSM wants at least a third of the room beside that, and works in pieces.
   */
  long room();

  /** Of unknown contents. */
  Allocation allocate(long bytes);

  /** Waits for the calls so far, and gives back their scratch memory. */
  void finish();

  void copy(Memory from, Memory to);

  /**
   * The index of the first element that has a value past its modulus or is not on the curve, as (0,
   * 0, 0) is not, or that is a scalar of more than {@code scalarBits} bits. It waits.
   */
  OptionalLong firstInvalid(Element element, Form form, int scalarBits, Memory elements);

  /** From the other form to {@code form}. The result may be the input. */
  void convert(Element element, Form form, Memory from, Memory to);

  /** The result may be either input. */
  void combine(Operation operation, Memory a, Memory b, Memory result);

  /** Of a matrix of scalars that is stored row after row. */
  void transpose(Memory from, long rows, long columns, Memory to);

  /** Scalar i goes to place reverse(i), among a power of two. The result may be the input. */
  void reverseBits(Memory from, Memory to);

  /**
   * Elements {@code first}, {@code first} + 1, … of a seed's sequence, all below 2^40. They are for
   * tests and benchmarks: a point's logarithm is known.
   *
   * <p>Word k of attempt a at scalar i is SplitMix64's output number 4·(a·2^40 + i) + k, counted
   * from 0. The scalar is the low 254 bits of the first attempt where they are below the modulus.
   * Affine point i is (s_0 + i·s_1)·G, and its projective twin is (x·y, y·y, y).
   */
  void generate(Element element, long seed, long first, Memory to);

  /**
   * Affine points {@code first}, {@code first} + 1, … of a domain, whose logarithms nobody knows.
   * The x of point i is the first of hash(domain, i·2^32 + a), for a = 0, 1, …, that is one of a
   * point, and its y is even.
   *
   * @param hash of arity 2
   */
  void hashToCurve(PoseidonConstants hash, BigInteger domain, long first, Memory to);

  void toAffine(Memory projective, Memory affine);

  /** A byte for each pair of projective points: 1 if they are equal, and 0 if not. */
  void equal(Memory a, Memory b, Memory results);

  /** All blocks of {@code shape}, in the form of its bases. */
  void precompute(MsmShape shape, Memory bases, Memory blocks);

  /**
   * As many MSMs as there are results, which is at least one: each takes an equal run of the
   * scalars. A block of bases has one for each scalar of a run, or else one for each of all
   * scalars. Results are projective, with Z = 1 unless they are infinity.
   */
  void msm(MsmShape shape, Memory scalars, Memory bases, Memory results);

  /** One digest for each {@code arity} inputs. */
  void poseidon(PoseidonConstants constants, Memory inputs, Memory digests);
}
