package org.shardspark.internal.sp1.format;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import org.shardspark.internal.format.BinaryReader;
import org.shardspark.internal.format.BinaryWriter;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.sp1.machine.VerifyingKey;

/** A {@link VerifyingKey} as SP1 encodes it. */
public final class KeyCodec {
  public static final int PC_LIMBS = 3;
  public static final int POINT_ELEMENTS = 14;
  private static final int BYTES = (PC_LIMBS + POINT_ELEMENTS + Digest.LENGTH + 1) * Integer.BYTES;

  private KeyCodec() {}

  public static byte[] encode(VerifyingKey key) {
    BinaryWriter out = new BinaryWriter();
    key.startPc().forEach(out::u32);
    key.initialSum().forEach(out::u32);
    out.digest(key.preprocessedCommitment());
    out.u32(key.untrustedPrograms());
    return out.toByteArray();
  }

  public static String digest(VerifyingKey key) {
    return Sha256.of(encode(key));
  }

  public static VerifyingKey decode(byte[] bytes) {
    MalformedException.require(bytes.length == BYTES, "a key has " + BYTES + " bytes");
    BinaryReader in = new BinaryReader(KOALA_BEAR, bytes);
    return new VerifyingKey(
        in.list(PC_LIMBS, in::element),
        in.list(POINT_ELEMENTS, in::element),
        in.digest(),
        in.element());
  }
}
