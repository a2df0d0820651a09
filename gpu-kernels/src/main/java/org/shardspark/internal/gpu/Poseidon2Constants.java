package org.shardspark.internal.gpu;

import org.shardspark.internal.cuda.Context;
import org.shardspark.internal.cuda.Montgomery;
import org.shardspark.internal.cuda.Queue;
import org.shardspark.internal.cuda.Struct;
import org.shardspark.internal.field.KoalaBear;
import org.shardspark.internal.hash.Poseidon2;

/**
 * The round constants as {@code poseidon2.cuh} wants them. There a lane x is held as c·x, where c
 * is 2^32 in the full rounds and gains 2^8 in each partial round.
 */
final class Poseidon2Constants {
  private static final int SCALE_PER_ROUND = 1 << 8;

  private Poseidon2Constants() {}

  static void install(Context context, Queue queue) {
    Struct constants = constants();
    queue.write(context.constant("merkle", "poseidon2_constants", constants.bytes()), constants);
  }

  private static Struct constants() {
    Struct constants = new Struct();
    for (int round = 0; round < Poseidon2.FULL_ROUNDS; round++) {
      for (int lane = 0; lane < Poseidon2.WIDTH; lane++) {
        constants.u32(Montgomery.from(Poseidon2.fullRoundConstant(round, lane)) - KoalaBear.P);
      }
    }
    for (int round = 0; round < Poseidon2.PARTIAL_ROUNDS; round++) {
      int scale = KoalaBear.multiply(Montgomery.R, drift(round));
      constants.u32(KoalaBear.multiply(Poseidon2.partialRoundConstant(round), scale) - KoalaBear.P);
    }
    // A cube has the drift three times over.
    for (int round = 0; round < Poseidon2.PARTIAL_ROUNDS; round++) {
      constants.fp(KoalaBear.inverse(KoalaBear.power(drift(round), 2)));
    }
    return constants.fp(KoalaBear.inverse(drift(Poseidon2.PARTIAL_ROUNDS)));
  }

  private static int drift(int partialRounds) {
    return KoalaBear.power(SCALE_PER_ROUND, partialRounds);
  }
}
