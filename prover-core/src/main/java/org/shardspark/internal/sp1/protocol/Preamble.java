package org.shardspark.internal.sp1.protocol;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.sp1.machine.ShardShape;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.transcript.Challenger;

/** What a shard's transcript holds before its first challenge. */
public final class Preamble {
  /** Slots of the key that only SP1's page-protection build fills. */
  private static final int RESERVED_KEY_WORDS = 6;

  private Preamble() {}

  public static void observe(
      Challenger challenger,
      VerifyingKey key,
      List<Integer> publicValues,
      Digest mainCommitment,
      ShardShape shape) {
    challenger.observe(key.preprocessedCommitment());
    key.startPc().forEach(challenger::observe);
    key.initialSum().forEach(challenger::observe);
    challenger.observe(key.untrustedPrograms());
    for (int i = 0; i < RESERVED_KEY_WORDS; i++) {
      challenger.observe(0);
    }
    publicValues.forEach(challenger::observe);
    challenger.observe(mainCommitment);
    challenger.observe(shape.tables().size());
    for (ShardShape.Table table : shape.tables()) {
      byte[] name = table.chip().name().getBytes(StandardCharsets.UTF_8);
      challenger.observe(table.height());
      challenger.observe(name.length);
      for (byte character : name) {
        challenger.observe(Byte.toUnsignedInt(character));
      }
    }
  }
}
