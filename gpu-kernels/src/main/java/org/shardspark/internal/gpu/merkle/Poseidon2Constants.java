package org.shardspark.internal.gpu.merkle;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.shardspark.internal.cuda.Aligned;
import org.shardspark.internal.cuda.Fp;
import org.shardspark.internal.cuda.Length;
import org.shardspark.internal.cuda.Montgomery;
import org.shardspark.internal.cuda.Queue;
import org.shardspark.internal.cuda.Symbol;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.gpu.device.Channel;
import org.shardspark.internal.hash.KoalaBearLayers;
import org.shardspark.internal.hash.Poseidon2;

/**
 * The round constants as {@code poseidon2.cuh} wants them. There a lane x is held as c·x, where c
 * is 2^32 in the full rounds. Over KoalaBear it gains 2^8 in each partial round.
 */
public record Poseidon2Constants(Field field) {
  private static final int WIDTH = Poseidon2.WIDTH;
  private static final int FULL = Poseidon2.FULL_ROUNDS * WIDTH;
  private static final int HALF = Poseidon2.FULL_ROUNDS / 2;

  /** 35 times the first row of the inverse of circ(2, 3, 1, 1). */
  private static final List<Integer> INVERSE_ROW = List.of(-4, 3, -11, 17);

  private static final int LEAST_ADDEND = 1 << 15;

  private static final Symbol<OfKoalaBear> KOALA_BEAR =
      new Symbol<>(Field.KOALA_BEAR, "merkle", "poseidon2_constants", OfKoalaBear.class);
  private static final Symbol<OfKoalaBear> OF_GLOBAL_CHIP =
      new Symbol<>(Field.KOALA_BEAR, "global_chip", "poseidon2_constants", OfKoalaBear.class);
  private static final Symbol<Plain> PLAIN =
      new Symbol<>(Field.KOALA_BEAR, "global_chip", "plain_constants", Plain.class);
  private static final Symbol<OfBabyBear> BABY_BEAR =
      new Symbol<>(Field.BABY_BEAR, "merkle", "poseidon2_constants", OfBabyBear.class);

  @Aligned(8)
  private record Partial(int rescale, int addend) {}

  private record KoalaBearRounds(
      @Length(20) List<Partial> partial,
      @Length(WIDTH) @Aligned(16) List<Integer> finalAddends,
      int finalRescale,
      int firstConstant) {}

  private record BabyBearRounds(
      @Length(13) List<Integer> partial, @Length(WIDTH) List<Integer> finalConstants) {}

  private record OfKoalaBear(
      @Length(WIDTH) @Aligned(16) List<Integer> firstConstants,
      @Length(FULL) @Aligned(16) List<Integer> boxAddends,
      KoalaBearRounds rounds) {}

  private record OfBabyBear(
      @Length(WIDTH) @Aligned(16) List<Integer> firstConstants,
      @Length(FULL) @Aligned(16) List<Integer> boxAddends,
      BabyBearRounds rounds) {}

  private record Plain(@Length(FULL) List<Fp> full, @Length(20) List<Fp> partial) {}

  public static void install(Channel channel) {
    new Poseidon2Constants(channel.field()).write(channel.queue());
  }

  private void write(Queue queue) {
    List<Integer> first = list(WIDTH, lane -> lessP(beforeLayer(0, lane)));
    List<Integer> addends =
        list(
            FULL,
            i -> addend((i / WIDTH + 1) % HALF == 0 ? 0 : beforeLayer(i / WIDTH + 1, i % WIDTH)));
    if (field == Field.BABY_BEAR) {
      BabyBearRounds rounds =
          new BabyBearRounds(
              list(
                  permutation().partialRounds(),
                  round -> lessP(permutation().partialRoundConstant(round))),
              list(WIDTH, lane -> lessP(permutation().fullRoundConstant(HALF, lane))));
      queue.write(BABY_BEAR, new OfBabyBear(first, addends, rounds));
      return;
    }

    OfKoalaBear constants = new OfKoalaBear(first, addends, koalaBearRounds());
    // Each module that hashes has a copy of its own.
    queue.write(KOALA_BEAR, constants);
    queue.write(OF_GLOBAL_CHIP, constants);
    queue.write(
        PLAIN,
        new Plain(
            list(FULL, i -> Fp.of(field, permutation().fullRoundConstant(i / WIDTH, i % WIDTH))),
            list(
                permutation().partialRounds(),
                round -> Fp.of(field, permutation().partialRoundConstant(round)))));
  }

  /** Follows what the addends have added to each lane, as a state without the S-box's part. */
  private KoalaBearRounds koalaBearRounds() {
    int rounds = permutation().partialRounds();
    int overTwoTo32 = field.inverse(field.power(2, Integer.SIZE));
    int[] offsets = new int[WIDTH];
    List<Partial> partial = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      offsets[0] = 0;
      KoalaBearLayers.partial(offsets);
      // The cube is taken from lane 0, and added to the others.
      int constant = round + 1 < rounds ? permutation().partialRoundConstant(round + 1) : 0;
      int added = field.subtract(offsets[0], constant);
      Arrays.setAll(offsets, lane -> field.add(offsets[lane], added));
      // A cube has the drift three times over.
      int rescale =
          field.multiply(overTwoTo32, field.divide(drift(round + 1), field.power(drift(round), 3)));
      partial.add(
          new Partial(
              field.signed(Montgomery.from(field, rescale)),
              addend(field.multiply(added, drift(round + 1)))));
    }
    offsets[0] = 0;
    return new KoalaBearRounds(
        partial,
        list(
            WIDTH,
            lane ->
                addend(field.subtract(permutation().fullRoundConstant(HALF, lane), offsets[lane]))),
        Montgomery.from(field, field.inverse(drift(rounds))),
        lessP(permutation().partialRoundConstant(0)));
  }

  /**
   * A lane of what the external layer turns into a round's constants. That layer adds to each lane
   * the sum of its class, which is undone by taking a fifth of the new sum away.
   */
  private int beforeLayer(int round, int lane) {
    long sum = 0;
    for (int other = 0; other < WIDTH; other++) {
      int fifths = other / 4 == lane / 4 ? 4 : -1;
      sum +=
          (long) fifths
              * INVERSE_ROW.get(Math.floorMod(other - lane, 4))
              * permutation().fullRoundConstant(round, other);
    }
    return field.divide(Math.floorMod(sum, field.p()), 5 * 35);
  }

  /** For {@code loose_reduce}. */
  private int addend(int canonical) {
    int shifted = field.multiply(Montgomery.from(field, canonical), 1 << Byte.SIZE);
    return shifted < LEAST_ADDEND ? shifted + field.p() : shifted;
  }

  private int lessP(int canonical) {
    return Montgomery.from(field, canonical) - field.p();
  }

  private int drift(int partialRounds) {
    return field.power(1 << 8, partialRounds);
  }

  private Poseidon2 permutation() {
    return Poseidon2.of(field);
  }

  private static <T> List<T> list(int count, IntFunction<T> element) {
    return IntStream.range(0, count).mapToObj(element).toList();
  }
}
