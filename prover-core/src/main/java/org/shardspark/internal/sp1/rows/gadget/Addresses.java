package org.shardspark.internal.sp1.rows.gadget;

import static org.shardspark.internal.sp1.rows.gadget.Words.addressLimbs;

import java.util.List;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Element;
import org.shardspark.internal.rows.Int;

/** Addresses, with the inverse that shows them to be 2^16 or more, and so no register's. */
public final class Addresses {
  private Addresses() {}

  /** The address of a load or store. */
  public static void ofAccess(Columns columns, Int address) {
    columns.in("addr_operation").set("value", addressLimbs(address));
    columns.set("top_two_limb_inv", sumOfUpperLimbs(address).inverse());
  }

  /** A precompile's argument. Within the last 2^16 bytes, its end is range-checked too. */
  public static void ofArgument(Columns columns, Int address) {
    Element upper = sumOfUpperLimbs(address);
    columns.set("addr", addressLimbs(address)).set("top_two_limb_min", upper.inverse());
    Comparisons.isZero(columns.in("top_two_limb_max"), upper.minus(2 * 0xffff));
  }

  /** The address of a word that lies at an offset from an argument. */
  public static void ofWord(Columns columns, Int address) {
    columns.set("value", addressLimbs(address));
  }

  private static Element sumOfUpperLimbs(Int address) {
    List<Int> limbs = addressLimbs(address);
    return limbs.get(1).plus(limbs.get(2)).element();
  }
}
