package org.shardspark.internal.sp1.rows.precompile.hash;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.sp1.rows.precompile.call.CallColumns;
import org.shardspark.internal.sp1.rows.precompile.call.CallRecord;
import org.shardspark.internal.sp1.rows.record.CallChip;
import org.shardspark.internal.sp1.rows.record.Footprint.Access;
import org.shardspark.internal.sp1.rows.record.Precompile;

/**
 * SHA-256's compression. Of a call's 80 rows, 8 read the hash, 64 are rounds, and 8 add to the
 * hash. Each makes one access.
 */
public final class ShaCompressChips {
  private static final int HASH_WORDS = 8;
  private static final int ROUNDS = 64;
  private static final int STEPS = HASH_WORDS + ROUNDS + HASH_WORDS;

  /** The first 32 bits of the fractions of the first primes' cube roots. */
  private static final long[] ROUND_CONSTANTS =
      Stream.of(
              """
              428a2f98 71374491 b5c0fbcf e9b5dba5 3956c25b 59f111f1 923f82a4 ab1c5ed5
              d807aa98 12835b01 243185be 550c7dc3 72be5d74 80deb1fe 9bdc06a7 c19bf174
              e49b69c1 efbe4786 0fc19dc6 240ca1cc 2de92c6f 4a7484aa 5cb0a9dc 76f988da
              983e5152 a831c66d b00327c8 bf597fc7 c6e00bf3 d5a79147 06ca6351 14292967
              27b70a85 2e1b2138 4d2c6dfc 53380d13 650a7354 766a0abb 81c2c92e 92722c85
              a2bfe8a1 a81a664b c24b8b70 c76c51a3 d192e819 d6990624 f40e3585 106aa070
              19a4c116 1e376c08 2748774c 34b0bcb5 391c0cb3 4ed8aa4a 5b9cca4f 682e6ff3
              748f82ee 78a5636f 84c87814 8cc70208 90befffa a4506ceb bef9a3f7 c67178f2
              """
                  .strip()
                  .split("\\s+"))
          .mapToLong(HexFormat::fromHexDigitsToLong)
          .toArray();

  private static final CallRecord COMPRESSION = new CallRecord(Precompile.SHA_COMPRESS);
  private static final CallRecord CONTROL =
      new CallRecord(List.of(Precompile.SHA_COMPRESS), Access::writes);

  /**
   * A round moves a…d and e…h on by one place. So word HISTORY + t + 3 has a before round t in its
   * low half and e in its high half, and the three words before it have the other variables.
   */
  private static final int HISTORY = COMPRESSION.firstDerived();

  private static final RecordShape SHAPE = new RecordShape(HISTORY + 4 + ROUNDS, STEPS);

  private ShaCompressChips() {}

  public static List<CallChip> all() {
    return List.of(
        new CallChip(
            "ShaCompress",
            chip ->
                new RowProgram(
                    Field.KOALA_BEAR,
                    chip,
                    SHAPE,
                    ShaCompressChips::fillStep,
                    ShaCompressChips::fillPadding),
            COMPRESSION.writer(SHAPE.words(), batch -> batch.forEach(ShaCompressChips::compress))),
        CONTROL.chip("ShaCompressControl", ShaCompressChips::fillControl));
  }

  private static void compress(long[] record) {
    int hash = COMPRESSION.earlierValue(0);
    for (int i = 0; i < 4; i++) {
      record[HISTORY + 3 - i] = record[hash + i] | (record[hash + 4 + i] << Integer.SIZE);
    }
    for (int round = 0; round < ROUNDS; round++) {
      long ae = record[HISTORY + round + 3];
      long bf = record[HISTORY + round + 2];
      long cg = record[HISTORY + round + 1];
      long dh = record[HISTORY + round];
      int choice = high((ae & bf) ^ (~ae & cg));
      int majority = (int) ((ae & bf) ^ (ae & cg) ^ (bf & cg));
      int input = (int) (ROUND_CONSTANTS[round] + record[hash + HASH_WORDS + round]);
      int first = high(dh) + sigma(high(ae), 6, 11, 25) + choice + input;
      int second = sigma((int) ae, 2, 13, 22) + majority;
      record[HISTORY + round + 4] =
          Integer.toUnsignedLong(first + second) | ((dh + first) << Integer.SIZE);
    }
  }

  private static int high(long pair) {
    return (int) (pair >>> Integer.SIZE);
  }

  private static int sigma(int word, int first, int second, int third) {
    return Integer.rotateRight(word, first)
        ^ Integer.rotateRight(word, second)
        ^ Integer.rotateRight(word, third);
  }

  private static void fillStep(Row row) {
    CallColumns call = new CallColumns(row, COMPRESSION);
    ShaWords words = new ShaWords(row.columns());
    Int step = row.step();
    Int isFirst = step.isBelow(HASH_WORDS);
    Int isLast = step.isBelow(HASH_WORDS + ROUNDS).isZero();
    Int isRound = isFirst.or(isLast).isZero();
    Int round = isRound.select(step.minus(HASH_WORDS), isLast.times(ROUNDS));
    Int place = step.remainder(HASH_WORDS);
    call.clock();
    call.address("w_ptr", call.argument(0));
    call.address("h_ptr", call.argument(1));
    fillPosition(row);

    Int clock = row.word(CallRecord.CLOCK).plus(isRound).plus(isLast.times(2));
    Int earlier = call.access("mem", step, clock).bits(0, Integer.SIZE);
    Int written = row.word(place.plus(COMPRESSION.written(0)));
    Int value = words.set("mem_value", isLast.select(written, earlier));
    Int address =
        isRound.select(
            call.argument(0).plus(round.times(Long.BYTES)),
            call.argument(1).plus(place.times(Long.BYTES)));
    call.address("mem_addr", address);
    call.address("mem_addr_init", isFirst.select(address, 0));
    call.address("mem_addr_compress", isRound.select(address, 0));
    call.address("mem_addr_finalize", isLast.select(address, 0));

    List<Int> variables = new ArrayList<>();
    for (int i = 0; i < HASH_WORDS; i++) {
      Int pair = row.word(round.plus(HISTORY + 3 - i % 4));
      variables.add(words.set("variable_" + i, pair.bits(i / 4 * Integer.SIZE, Integer.SIZE)));
    }
    Int constant = fillConstant(row);
    fillRound(words, isRound, variables, isRound.select(earlier.plus(constant), 0));
    words.set("finalized_operand", isLast.select(value.minus(earlier), 0));
    words.set("finalize_add", isLast.select(value, 0));
    row.columns()
        .set("is_initialize", isFirst)
        .set("is_compression", isRound)
        .set("is_finalize", isLast)
        .set("is_real", 1);
  }

  /** In the other rows all operands are zero, and so are these columns. */
  private static void fillRound(ShaWords words, Int isRound, List<Int> variables, Int input) {
    IntFunction<Int> variable = letter -> isRound.select(variables.get(letter - 'a'), 0);
    Int a = variable.apply('a');
    Int b = variable.apply('b');
    Int c = variable.apply('c');
    Int e = variable.apply('e');
    Int s1 = words.upperSigma("s1", e, 6, 11, 25);
    Int ifSet = words.and("e_and_f", e, variable.apply('f'));
    Int notE = words.set("e_not", isRound.select(e.not(), 0));
    Int choice = words.xor("ch", ifSet, words.and("e_not_and_g", notE, variable.apply('g')));
    Int first = words.sum("temp1", variable.apply('h'), s1, choice, input);
    Int s0 = words.upperSigma("s0", a, 2, 13, 22);
    Int majority =
        words.xor(
            "maj",
            words.and("a_and_b", a, b),
            words.and("a_and_c", a, c),
            words.and("b_and_c", b, c));
    Int second = words.sum("temp2", s0, majority);
    words.sum("next_e", variable.apply('d'), first);
    words.sum("next_a", first, second);
  }

  private static void fillPadding(Row row) {
    fillPosition(row);
    fillConstant(row);
  }

  private static void fillPosition(Row row) {
    Int step = row.step();
    row.columns()
        .set("index", step)
        .set("octet", IntStream.range(0, 8).mapToObj(step.remainder(8)::isEqual).toList())
        .set(
            "octet_num",
            IntStream.range(0, STEPS / 8).mapToObj(step.dividedBy(8)::isEqual).toList());
  }

  /** It is 0 in a row that is no round. */
  private static Int fillConstant(Row row) {
    return new ShaWords(row.columns())
        .set("k", row.pick(ROUND_CONSTANTS, row.step().minus(HASH_WORDS)));
  }

  private static void fillControl(Row row) {
    CallColumns call = new CallColumns(row, CONTROL);
    call.clock();
    call.pointer("w", 0);
    call.pointer("h", 1);
    call.address("w_slice_end", call.argument(0).plus(Long.BYTES * (ROUNDS - 1L)));
    call.address("h_slice_end", call.argument(1).plus(Long.BYTES * (HASH_WORDS - 1L)));
    row.columns().set("is_real", 1);
    ShaWords words = new ShaWords(row.columns());
    for (int i = 0; i < HASH_WORDS; i++) {
      words.set("initial_state_" + i, row.word(CONTROL.earlierValue(i)));
    }
    for (int i = 0; i < HASH_WORDS; i++) {
      Int added = row.word(CONTROL.written(i)).minus(row.word(CONTROL.earlierValue(i)));
      words.set("final_state_" + i, added);
    }
  }
}
