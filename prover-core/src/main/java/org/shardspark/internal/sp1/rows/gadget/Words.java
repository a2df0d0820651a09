package org.shardspark.internal.sp1.rows.gadget;

import java.util.List;
import org.shardspark.internal.rows.Int;

/** How SP1's chips cut a 64-bit word into cells. The lowest part always comes first. */
public final class Words {
  public static final int LIMB_BITS = 16;
  public static final int LIMBS = 4;

  private Words() {}

  public static List<Int> limbs(Int word) {
    return word.split(LIMB_BITS, LIMBS);
  }

  /** An address has 48 bits. */
  public static List<Int> addressLimbs(Int address) {
    return address.split(LIMB_BITS, LIMBS - 1);
  }

  public static List<Int> bytes(Int word) {
    return word.split(Byte.SIZE, Long.BYTES);
  }

  /** The lower byte of each limb. Constraints find the other as (limb − lower) / 256. */
  public static List<Int> lowBytes(Int word) {
    return limbs(word).stream().map(limb -> limb.bits(0, Byte.SIZE)).toList();
  }
}
