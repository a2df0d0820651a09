package org.shardspark.internal.gpu.merkle;

import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.cuda.Fp;
import org.shardspark.internal.cuda.Length;
import org.shardspark.internal.cuda.Montgomery;
import org.shardspark.internal.cuda.Queue;
import org.shardspark.internal.cuda.Symbol;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.gpu.device.Channel;
import org.shardspark.internal.hash.Poseidon2;

/**
 * The round constants as {@code poseidon2.cuh} wants them. There a lane x is held as c·x, where c
 * is 2^32 in the full rounds. Over KoalaBear it gains 2^8 in each partial round.
 */
public record Poseidon2Constants(Field field) {
  private static final int FULL = Poseidon2.FULL_ROUNDS * Poseidon2.WIDTH;
  private static final Symbol<OfKoalaBear> KOALA_BEAR =
      new Symbol<>(Field.KOALA_BEAR, "merkle", "poseidon2_constants", OfKoalaBear.class);
  private static final Symbol<OfKoalaBear> OF_GLOBAL_CHIP =
      new Symbol<>(Field.KOALA_BEAR, "global_chip", "poseidon2_constants", OfKoalaBear.class);
  private static final Symbol<OfBabyBear> BABY_BEAR =
      new Symbol<>(Field.BABY_BEAR, "merkle", "poseidon2_constants", OfBabyBear.class);

  private record OfKoalaBear(
      @Length(FULL) List<Integer> full,
      @Length(20) List<Integer> partial,
      @Length(20) List<Fp> partialRescale,
      Fp finalRescale) {}

  private record OfBabyBear(@Length(FULL) List<Integer> full, @Length(13) List<Integer> partial) {}

  public static void install(Channel channel) {
    new Poseidon2Constants(channel.field()).write(channel.queue());
  }

  private void write(Queue queue) {
    Poseidon2 permutation = Poseidon2.of(field);
    int rounds = permutation.partialRounds();
    List<Integer> full =
        IntStream.range(0, FULL)
            .mapToObj(
                i -> lessP(permutation.fullRoundConstant(i / Poseidon2.WIDTH, i % Poseidon2.WIDTH)))
            .toList();
    List<Integer> partial =
        IntStream.range(0, rounds)
            .mapToObj(
                round ->
                    lessP(field.multiply(permutation.partialRoundConstant(round), drift(round))))
            .toList();
    if (field == Field.BABY_BEAR) {
      queue.write(BABY_BEAR, new OfBabyBear(full, partial));
      return;
    }
    // A cube has the drift three times over.
    List<Fp> rescale =
        IntStream.range(0, rounds)
            .mapToObj(round -> Fp.of(field, field.inverse(field.power(drift(round), 2))))
            .toList();
    OfKoalaBear constants =
        new OfKoalaBear(full, partial, rescale, Fp.of(field, field.inverse(drift(rounds))));
    // Each module that hashes has a copy of its own.
    queue.write(KOALA_BEAR, constants);
    queue.write(OF_GLOBAL_CHIP, constants);
  }

  private int lessP(int canonical) {
    return Montgomery.from(field, canonical) - field.p();
  }

  private int drift(int partialRounds) {
    return field == Field.KOALA_BEAR ? field.power(1 << 8, partialRounds) : 1;
  }
}
