package org.shardspark.internal.sp1.testing;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.shardspark.internal.sp1.testing.Mnemonic.SD;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.sp1.rows.record.Precompile;

/** A seeded guest that calls every precompile, on ordinary operands and on those at the edges. */
public final class PrecompileProgram {
  /** They put cuts right behind both retained and deferred calls. */
  public static final Map<String, String> SMALL_SHARDS = Bridge.shardsOf(4_400_000);

  /** y² = x³ + ax + b. Each p is 3 mod 4. */
  private record Curve(String name, BigInteger p, int words, int a, BigInteger b) {
    Curve(String name, String p, int a, String b) {
      this(name, new BigInteger(p, 16), p.length() / 16, a, new BigInteger(b, 16));
    }

    /** The first point from x on, in the direction of the step. */
    List<BigInteger> pointFrom(BigInteger x, int step) {
      BigInteger square = x.pow(3).add(x.multiply(BigInteger.valueOf(a))).add(b).mod(p);
      BigInteger y = square.modPow(p.add(ONE).shiftRight(2), p);
      return y.pow(2).mod(p).equals(square)
          ? List.of(x, y)
          : pointFrom(x.add(BigInteger.valueOf(step)), step);
    }
  }

  private static final Curve BN254 =
      new Curve(
          "BN254", "30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47", 0, "3");
  private static final Curve BLS12381 =
      new Curve(
          "BLS12381",
          "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
              + "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab",
          0,
          "4");
  private static final Curve SECP256K1 =
      new Curve(
          "SECP256K1", "fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f", 0, "7");
  private static final Curve SECP256R1 =
      new Curve(
          "SECP256R1",
          "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff",
          -3,
          "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b");

  /** The y of Ed25519's base point is 4/5. */
  private static final BigInteger EDWARDS_Y = new BigInteger("66".repeat(31) + "58", 16);

  private static final int A0 = 10;
  private static final int BASE = 6;
  private static final int VALUE = 7;

  private final Assembler code;
  private final Random random;

  /** Three words below a multiple of 2^32. */
  private long belowCarry = (3L << 32) - 3 * Long.BYTES;

  private PrecompileProgram(Assembler code, Random random) {
    this.code = code;
    this.random = random;
  }

  public static byte[] elf(long seed) {
    return new RandomProgram(seed)
        .with((code, random) -> new PrecompileProgram(code, random).callAll())
        .elf();
  }

  private void callAll() {
    acrossClockCarry();
    keccak();
    sha256();
    poseidon2();
    uint256();
    edwards();
    List.of(SECP256K1, SECP256R1, BN254, BLS12381).forEach(this::points);
    List.of(BN254, BLS12381).forEach(this::tower);
    // More calls than the host derives at once.
    long counter = data(4, ZERO, ONE);
    code.repeat(150, () -> call(Precompile.BN254_FP_ADD, counter, counter + 32));
  }

  /**
   * Idles in system calls, until the clock passes 2^24 within the 48 steps of SHA_EXTEND, whose
   * call carries the pc too. The next call then reads registers that were set before.
   */
  private void acrossClockCarry() {
    long high = code.data(new long[4]);
    long schedule = code.data(halfWords(64));
    code.set(A0 + 3, schedule);
    code.set(A0 + 4, high);
    code.idleUntil((1 << 24) - 56);
    code.carryingPc(() -> call(Precompile.SHA_EXTEND, schedule, 0));
    call(Precompile.UINT256_MUL_CARRY, schedule, schedule + 32, schedule + 64);
  }

  private void keccak() {
    long state = stored(random.longs(25).toArray());
    for (long each :
        List.of(state, state, code.data(new long[25]), code.data(filled(25, -1)), state)) {
      call(Precompile.KECCAK_PERMUTE, each, 0);
    }
  }

  private void sha256() {
    long hash = stored(halfWords(8));
    // The words that the extension overwrites may have 64 bits.
    long[] block = LongStream.concat(LongStream.of(halfWords(16)), random.longs(48)).toArray();
    long ones = code.data(filled(64, 0xffff_ffffL));
    for (long schedule : List.of(stored(block), code.data(new long[64]), ones, code.data(block))) {
      call(Precompile.SHA_EXTEND, schedule, 0);
      call(Precompile.SHA_COMPRESS, schedule, hash);
    }
    call(Precompile.SHA_COMPRESS, ones, ones + Long.BYTES);
  }

  private void poseidon2() {
    long top = Field.KOALA_BEAR.p() - 1L;
    long state = stored(filled(8, (top << 32) | (top - 1)));
    for (long each : List.of(state, state, code.data(new long[8]))) {
      call(Precompile.POSEIDON2, each, 0);
    }
  }

  private void uint256() {
    BigInteger most = ONE.shiftLeft(256).subtract(ONE);
    List<BigInteger> values =
        List.of(ZERO, ONE, most, ONE.shiftLeft(128), new BigInteger(256, random));
    for (BigInteger a : values) {
      for (BigInteger b : values) {
        BigInteger c = random.nextBoolean() ? most : new BigInteger(256, random);
        long[] operands = {data(4, a), data(4, b), data(4, c), data(4, c), data(4, a)};
        call(Precompile.UINT256_MUL_CARRY, operands);
        call(Precompile.UINT256_ADD_CARRY, operands);
        for (BigInteger modulus : List.of(ZERO, ONE, ONE.shiftLeft(128).add(TWO), c)) {
          if (modulus.signum() == 0 || a.multiply(b).divide(modulus).bitLength() <= 256) {
            call(Precompile.UINT256_MUL, data(4, a), data(4, b, modulus));
          }
        }
      }
    }
    long same = stored(words(4, new BigInteger(255, random), most.subtract(ONE)));
    call(Precompile.UINT256_MUL, same, same);
    call(Precompile.UINT256_MUL_CARRY, same, same, same, same, same + Long.BYTES);
    call(Precompile.UINT256_ADD_CARRY, same, same, same, same, same);
  }

  private void edwards() {
    long point = stored(words(4, ZERO, EDWARDS_Y));
    long opposite = data(4, ZERO, EDWARDS_Y);
    long neutral = data(4, ZERO, ONE);
    call(Precompile.ED_DECOMPRESS, point, 0);
    call(Precompile.ED_DECOMPRESS, opposite, 1);
    for (long other : List.of(opposite, opposite, point, neutral, point, opposite)) {
      call(Precompile.ED_ADD, point, other);
    }
    call(Precompile.ED_DECOMPRESS, point, 1);
  }

  private void points(Curve curve) {
    List<List<BigInteger>> points =
        List.of(
            curve.pointFrom(ONE, 1),
            curve.pointFrom(curve.p().subtract(ONE), -1),
            curve.pointFrom(below(curve.p()), 1),
            curve.pointFrom(below(curve.p()), 1));
    Function<List<BigInteger>, long[]> words =
        point -> words(curve.words(), point.get(0), point.get(1));
    Precompile add = Precompile.valueOf(curve.name() + "_ADD");
    long running = stored(words.apply(curve.pointFrom(below(curve.p()), 1)));
    for (List<BigInteger> point : points) {
      for (List<BigInteger> other : points) {
        if (!other.equals(point)) {
          call(add, code.data(words.apply(point)), code.data(words.apply(other)));
        }
      }
      long doubled = code.data(words.apply(point));
      call(Precompile.valueOf(curve.name() + "_DOUBLE"), doubled, 0);
      call(add, running, doubled);
      call(Precompile.valueOf(curve.name() + "_DOUBLE"), running, 0);
    }
  }

  /** The chips take operands that are not reduced, except on the left of a difference. */
  private void tower(Curve curve) {
    BigInteger p = curve.p();
    int words = curve.words();
    BigInteger most = ONE.shiftLeft(Long.SIZE * words).subtract(ONE);
    List<BigInteger> values = List.of(ZERO, ONE, p.subtract(ONE), below(p), p, most);
    for (String operator : List.of("ADD", "SUB", "MUL")) {
      Precompile inField = Precompile.valueOf(curve.name() + "_FP_" + operator);
      Precompile inExtension = Precompile.valueOf(curve.name() + "_FP2_" + operator);
      for (BigInteger a : values) {
        for (BigInteger b : values) {
          boolean provable =
              switch (operator) {
                case "SUB" -> a.compareTo(p) < 0 && b.compareTo(a.add(p)) <= 0;
                case "MUL" -> a.multiply(b).divide(p).compareTo(most) <= 0;
                default -> true;
              };
          if (provable) {
            call(inField, data(words, a), data(words, b));
            call(inExtension, data(words, a, below(p)), data(words, b, below(p)));
          }
        }
      }
      long same = stored(words(words, below(p), below(p)));
      call(inField, same, same);
      call(inExtension, same, same);
    }
  }

  private void call(Precompile precompile, long... arguments) {
    code.call((int) precompile.code(), arguments);
  }

  private BigInteger below(BigInteger bound) {
    return new BigInteger(bound.bitLength() + Long.SIZE, random).mod(bound);
  }

  private long data(int wordsEach, BigInteger... numbers) {
    return code.data(words(wordsEach, numbers));
  }

  /** Has the guest store the words, where their addresses carry. */
  private long stored(long[] words) {
    belowCarry += 1L << 32;
    code.set(BASE, belowCarry);
    for (int i = 0; i < words.length; i++) {
      code.set(VALUE, words[i]);
      code.emit(SD, VALUE, BASE, Long.BYTES * i);
    }
    return belowCarry;
  }

  private long[] halfWords(int count) {
    return random.longs(count, 0, 1L << Integer.SIZE).toArray();
  }

  private static long[] filled(int count, long word) {
    return LongStream.generate(() -> word).limit(count).toArray();
  }

  private static long[] words(int wordsEach, BigInteger... numbers) {
    return IntStream.range(0, wordsEach * numbers.length)
        .mapToLong(i -> numbers[i / wordsEach].shiftRight(Long.SIZE * (i % wordsEach)).longValue())
        .toArray();
  }
}
