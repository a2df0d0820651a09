package org.shardspark.internal.testing.machines;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.rows.SharedTable;
import org.shardspark.internal.trace.Derivation;
import org.shardspark.internal.trace.RecordedWitness;

/**
 * A seeded row program with every operation, and its records. The cells that it must give are
 * worked out beside it in Java's own arithmetic, with none of the language's code.
 */
public final class RandomRows {
  private static final SharedTable TABLE = new SharedTable("random");
  private static final int WORDS = 5;
  private static final int SHARED_WORDS = 6;

  /** Others share no values, so a wide program is cut into pieces. */
  private static final int RELATED_COLUMNS = 100;

  /** A value of the program, and what it is on each row. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Known(Int value, long[] rows) {}

  private final Field field;
  private final long seed;
  private final int rowsPerRecord;
  private final int height;
  private final long[] records;
  private final long[] padding;
  private final long[] shared;
  private final long[] listed;
  private final int[][] columns;
  private final RowProgram program;
  private final List<Known> values = new ArrayList<>();
  private Random random;

  public RandomRows(Field field, long seed, int width, int rowsPerRecord, int count, int height) {
    this.field = field;
    this.seed = seed;
    this.rowsPerRecord = rowsPerRecord;
    this.height = height;
    this.random = new Random(seed);
    this.padding = numbers(WORDS);
    this.shared = numbers(SHARED_WORDS);
    this.listed = numbers(3);
    this.records = numbers(count * WORDS);
    this.columns = new int[width][];
    this.program =
        new RowProgram(
            field,
            chip(field, width),
            new RecordShape(WORDS, rowsPerRecord),
            this::describe,
            padding);
  }

  /** With no rules, and no names for its columns. */
  public static Chip chip(Field field, int width) {
    return new Chip("Rows", 0, width, new Air(field, List.of(), List.of(), List.of()));
  }

  public static ByteBuffer bytes(long[] words) {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * words.length);
    bytes.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().put(words);
    return bytes;
  }

  public RecordedWitness.Recorded table() {
    return new RecordedWitness.Recorded(program, bytes(records), height);
  }

  public RecordedWitness witness() {
    return new RecordedWitness(
        List.of(), List.of(table()), Map.of(TABLE, bytes(shared)), Derivation.NONE);
  }

  /** Column after column. */
  public int[] cells() {
    return Arrays.stream(columns).flatMapToInt(IntStream::of).toArray();
  }

  private void describe(Row row) {
    random = new Random(seed);
    for (int column = 0; column < columns.length; column++) {
      if (column % RELATED_COLUMNS == 0) {
        values.clear();
        values.add(known(row.number(), r -> r));
      }
      for (int i = random.nextInt(3); i >= 0; i--) {
        values.add(random.nextInt(4) == 0 ? input(row) : compute(any(), any(), any()));
      }
      Known last = values.get(values.size() - 1);
      row.append(last.value());
      columns[column] = LongStream.of(last.rows()).mapToInt(x -> (int) reduce(x)).toArray();
    }
  }

  private Known input(Row row) {
    long constant = number();
    int word = random.nextInt(WORDS);
    Known any = any();
    Known index = random.nextInt(4) == 0 ? any : of(any.value().and(7), any, x -> x & 7);
    return switch (random.nextInt(8)) {
      case 0, 1 -> known(row.constant(constant), r -> constant);
      case 2 -> known(row.step(), r -> r % rowsPerRecord);
      case 3 -> known(row.word(index.value()), r -> at(recordOf(r), index.rows()[r]));
      case 4 -> of(row.load(TABLE, index.value()), index, x -> at(shared, x));
      case 5 -> of(row.pick(listed, index.value()), index, x -> at(listed, x));
      default -> known(row.word(word), r -> recordOf(r)[word]);
    };
  }

  private Known compute(Known x, Known y, Known z) {
    Int a = x.value();
    Int b = y.value();
    int offset = random.nextInt(Long.SIZE);
    int width = 1 + random.nextInt(Long.SIZE - offset);
    return switch (random.nextInt(29)) {
      case 0 -> of(a.plus(b), x, y, Long::sum);
      case 1 -> of(a.minus(b), x, y, (i, j) -> i - j);
      case 2 -> of(a.times(b), x, y, (i, j) -> i * j);
      case 3 -> of(a.timesHigh(b), x, y, RandomRows::unsignedHigh);
      case 4 -> of(a.timesHighSigned(b), x, y, Math::multiplyHigh);
      case 5 -> of(a.dividedBy(b), x, y, (i, j) -> j == 0 ? -1 : Long.divideUnsigned(i, j));
      case 6 -> of(a.remainder(b), x, y, (i, j) -> j == 0 ? i : Long.remainderUnsigned(i, j));
      case 7 -> of(a.dividedBySigned(b), x, y, (i, j) -> j == 0 ? -1 : i / j);
      case 8 -> of(a.remainderSigned(b), x, y, (i, j) -> j == 0 ? i : i % j);
      case 9 -> of(a.and(b), x, y, (i, j) -> i & j);
      case 10 -> of(a.or(b), x, y, (i, j) -> i | j);
      case 11 -> of(a.xor(b.not()), x, y, (i, j) -> i ^ ~j);
      case 12 -> of(a.shiftLeft(b), x, y, (i, j) -> i << j);
      case 13 -> of(a.shiftRight(b), x, y, (i, j) -> i >>> j);
      case 14 -> of(a.shiftRightSigned(b), x, y, (i, j) -> i >> j);
      case 15 -> of(a.bits(offset, width), x, i -> (i << -(offset + width)) >>> -width);
      case 16 -> of(a.signExtend(width), x, i -> (i << -width) >> -width);
      case 17 -> of(a.rotateRight(offset, Long.SIZE), x, i -> Long.rotateRight(i, offset));
      case 18 -> of(a.isEqual(b), x, y, (i, j) -> i == j ? 1 : 0);
      case 19 -> of(a.isBelow(b), x, y, (i, j) -> Long.compareUnsigned(i, j) < 0 ? 1 : 0);
      case 20 -> of(a.isBelowSigned(b), x, y, (i, j) -> i < j ? 1 : 0);
      case 21 -> known(a.select(b, z.value()), r -> (x.rows()[r] != 0 ? y : z).rows()[r]);
      case 22 -> known(a.times(b).plus(z.value()), r -> x.rows()[r] * y.rows()[r] + z.rows()[r]);
      case 23 ->
          known(z.value().plusDotBytes(a, b), r -> z.rows()[r] + dot(x.rows()[r], y.rows()[r]));
      case 24 -> of(a.signedElement().canonical(), x, i -> Math.floorMod(i, (long) field.p()));
      case 25 -> of(a.element().plus(b).canonical(), x, y, (i, j) -> reduce(reduce(i) + reduce(j)));
      case 26 ->
          of(
              a.element().minus(b).canonical(),
              x,
              y,
              (i, j) -> reduce(reduce(i) + field.p() - reduce(j)));
      case 27 ->
          of(a.element().times(b).canonical(), x, y, (i, j) -> reduce(reduce(i) * reduce(j)));
      default ->
          of(
              a.element().inverse().canonical(),
              x,
              i -> reduce(i) == 0 ? 0 : field.inverse((int) reduce(i)));
    };
  }

  private Known any() {
    return values.get(values.size() - 1 - random.nextInt(Math.min(values.size(), 16)));
  }

  private Known of(Int value, Known x, LongUnaryOperator meaning) {
    return known(value, r -> meaning.applyAsLong(x.rows()[r]));
  }

  private Known of(Int value, Known x, Known y, LongBinaryOperator meaning) {
    return known(value, r -> meaning.applyAsLong(x.rows()[r], y.rows()[r]));
  }

  private Known known(Int value, IntToLongFunction onRow) {
    return new Known(value, IntStream.range(0, height).mapToLong(onRow).toArray());
  }

  private long[] recordOf(int row) {
    int first = row / rowsPerRecord * WORDS;
    return first < records.length ? Arrays.copyOfRange(records, first, first + WORDS) : padding;
  }

  private long[] numbers(int count) {
    return LongStream.generate(this::number).limit(count).toArray();
  }

  private long number() {
    long[] edges = {0, -1, Long.MIN_VALUE, field.p(), 1L << random.nextInt(Long.SIZE)};
    return switch (random.nextInt(4)) {
      case 0 -> random.nextLong();
      case 1 -> random.nextLong() >> random.nextInt(Long.SIZE);
      default -> edges[random.nextInt(edges.length)] + random.nextInt(3) - 1;
    };
  }

  private long reduce(long unsigned) {
    return Long.remainderUnsigned(unsigned, field.p());
  }

  private static long at(long[] words, long index) {
    return index >= 0 && index < words.length ? words[(int) index] : 0;
  }

  private static long unsignedHigh(long a, long b) {
    return new BigInteger(Long.toUnsignedString(a))
        .multiply(new BigInteger(Long.toUnsignedString(b)))
        .shiftRight(Long.SIZE)
        .longValue();
  }

  private static long dot(long a, long b) {
    return a == 0 ? 0 : (a & 0xff) * (b & 0xff) + dot(a >>> Byte.SIZE, b >>> Byte.SIZE);
  }
}
