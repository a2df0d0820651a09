package org.shardspark.internal.hash;

import static org.shardspark.internal.field.Field.KOALA_BEAR;
import static org.shardspark.internal.field.wide.Modulus.BN254;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.field.wide.Residue;

/**
 * The hashing of SP1's wrap proof, which a circuit over BN254 checks cheaply: Poseidon2 of width 3
 * over that curve's scalar field, with the S-box x⁵.
 *
 * <p>A lane is eight words, the lowest first. It absorbs eight KoalaBear elements as digits of 31
 * bits, and gives four: its digits of 64 bits, each modulo p.
 */
public final class Bn254Poseidon2 extends Hashing {
  public static final int WIDTH = 3;
  public static final int FULL_ROUNDS = 8;
  public static final int PARTIAL_ROUNDS = 56;

  /** Each lane's of a full round and the first lane's of a partial one, round after round. */
  public static final List<BigInteger> ROUND_CONSTANTS =
      Stream.generate(
              new Grain(BN254.prime, 0, BN254.prime.bitLength(), WIDTH, FULL_ROUNDS, PARTIAL_ROUNDS)
                  ::next)
          .limit(WIDTH * FULL_ROUNDS + PARTIAL_ROUNDS)
          .toList();

  public static final Bn254Poseidon2 INSTANCE = new Bn254Poseidon2();

  private static final int LANE_WORDS = Digest.LENGTH;
  private static final int DIGITS = 8;
  private static final int DIGIT_BITS = 31;

  private final Residue[] constants =
      ROUND_CONSTANTS.stream().map(BN254::of).toArray(Residue[]::new);

  private Bn254Poseidon2() {
    super(KOALA_BEAR, WIDTH * LANE_WORDS, (WIDTH - 1) * DIGITS);
  }

  /** Whether the digest's words are those of an element of the field. */
  public static boolean isCanonical(Digest digest) {
    return load(BN254.zero(), digest.toArray(), 0).isBelow(BN254.value);
  }

  /** The number that a lane of a state holds. */
  public static BigInteger lane(int[] state, int lane) {
    ByteBuffer bigEndian = ByteBuffer.allocate(LANE_WORDS * Integer.BYTES);
    for (int word = LANE_WORDS - 1; word >= 0; word--) {
      bigEndian.putInt(state[lane * LANE_WORDS + word]);
    }
    return new BigInteger(1, bigEndian.array());
  }

  /** A lane's first digit clears it, and a lane that gets none keeps its value. */
  @Override
  public void absorb(int[] state, int place, int value) {
    int first = place / DIGITS * LANE_WORDS;
    int bit = place % DIGITS * DIGIT_BITS;
    if (bit == 0) {
      Arrays.fill(state, first, first + LANE_WORDS, 0);
    }
    long shifted = (long) value << (bit % Integer.SIZE);
    state[first + bit / Integer.SIZE] |= (int) shifted;
    state[first + bit / Integer.SIZE + 1] |= (int) (shifted >>> Integer.SIZE);
  }

  @Override
  public void permute(int[] state) {
    Residue[] lanes = BN254.zeros(WIDTH);
    Residue scratch = BN254.zero();
    for (int lane = 0; lane < WIDTH; lane++) {
      load(lanes[lane], state, lane).from(Form.CANONICAL);
    }
    mix(lanes, scratch, false);
    for (int round = 0, used = 0; round < FULL_ROUNDS + PARTIAL_ROUNDS; round++) {
      boolean partial = round >= FULL_ROUNDS / 2 && round < FULL_ROUNDS / 2 + PARTIAL_ROUNDS;
      for (int lane = 0; lane < (partial ? 1 : WIDTH); lane++) {
        Residue x = lanes[lane].add(constants[used++]);
        x.multiply(scratch.set(x).square().square());
      }
      mix(lanes, scratch, partial);
    }
    for (int lane = 0; lane < WIDTH; lane++) {
      Residue canonical = lanes[lane].to(Form.CANONICAL);
      for (int word = 0; word < LANE_WORDS; word++) {
        state[lane * LANE_WORDS + word] =
            (int) (canonical.word(word / 2) >>> (word % 2 * Integer.SIZE));
      }
    }
  }

  @Override
  public int sample(int[] state, int index) {
    return (int) Long.remainderUnsigned(pair(state, index), KOALA_BEAR.p());
  }

  @Override
  public int[] elements(Digest digest) {
    int[] words = digest.toArray();
    return IntStream.range(0, Residue.WORDS).map(index -> sample(words, index)).toArray();
  }

  /** Each lane gains the sum of all. In a partial round, the last is doubled first. */
  private static void mix(Residue[] lanes, Residue sum, boolean partial) {
    sum.set(lanes[0]).add(lanes[1]).add(lanes[2]);
    if (partial) {
      lanes[2].add(lanes[2]);
    }
    for (Residue lane : lanes) {
      lane.add(sum);
    }
  }

  private static Residue load(Residue target, int[] state, int lane) {
    int first = lane * Residue.WORDS;
    return target.load(
        pair(state, first), pair(state, first + 1), pair(state, first + 2), pair(state, first + 3));
  }

  private static long pair(int[] words, int index) {
    return Integer.toUnsignedLong(words[2 * index]) | (long) words[2 * index + 1] << Integer.SIZE;
  }
}
