package org.shardspark.internal.testing;

import static org.shardspark.internal.field.Field.BABY_BEAR;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;

/** What a fuzz test does to a file. */
public final class Damage {
  private static final int[] EDGES = {
    0, 1, 2, 31, 32, KOALA_BEAR.p(), BABY_BEAR.p(), Integer.MAX_VALUE, -1
  };

  private Damage() {}

  /** Overwrites, cuts out or repeats some bytes. */
  public static byte[] spoil(byte[] original, Random random) {
    if (random.nextInt(4) > 0) {
      byte[] bytes = original.clone();
      overwrite(bytes, 0, bytes.length, random);
      return bytes;
    }
    int end = random.nextInt(original.length);
    int resume = Math.max(0, Math.min(original.length, end + random.nextInt(-40, 41)));
    return ByteBuffer.allocate(end + original.length - resume)
        .put(original, 0, end)
        .put(original, resume, original.length - resume)
        .array();
  }

  public static void overwrite(byte[] bytes, int start, int end, Random random) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    do {
      if (random.nextBoolean()) {
        buffer.put(random.nextInt(start, end), (byte) random.nextInt());
      } else {
        buffer.putInt(
            random.nextInt(start, end - Integer.BYTES + 1), EDGES[random.nextInt(EDGES.length)]);
      }
    } while (random.nextInt(3) == 0);
  }
}
