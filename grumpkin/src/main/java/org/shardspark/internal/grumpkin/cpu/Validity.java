package org.shardspark.internal.grumpkin.cpu;

import static org.shardspark.internal.grumpkin.cpu.Moduli.BASE;
import static org.shardspark.internal.grumpkin.cpu.Moduli.SCALAR;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.function.IntPredicate;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.field.wide.Residue;
import org.shardspark.internal.grumpkin.Element;

/** Whether the element at an index is valid. Each predicate is for one thread. */
final class Validity {
  private Validity() {}

  static IntPredicate ofScalars(ByteBuffer scalars, Form form, int bits) {
    Residue scalar = SCALAR.zero();
    Residue bound = SCALAR.zero().load(BigInteger.ONE.shiftLeft(bits));
    return i ->
        scalar.load(scalars, i).isBelow(SCALAR.value)
            && (form == Form.CANONICAL ? scalar : scalar.to(Form.CANONICAL)).isBelow(bound);
  }

  static IntPredicate ofPoints(ByteBuffer points, Form form, Element element) {
    Residue x = BASE.zero();
    Residue y = BASE.zero();
    Residue z = BASE.zero().set(BASE.one);
    Residue[] coordinates = {x, y, z};
    Residue power = BASE.zero();
    return i -> {
      for (int k = 0; k < element.coordinates(); k++) {
        if (!coordinates[k].load(points, i * element.coordinates() + k).isBelow(BASE.value)) {
          return false;
        }
        coordinates[k].from(form);
      }
      if (y.isZero()) {
        return element == Element.AFFINE && x.isZero();
      }
      // (y² − b·z²)·z = x³
      y.square().subtract(power.set(z).square().multiply(Affine.B)).multiply(z);
      return y.isEqualTo(power.set(x).square().multiply(x));
    };
  }
}
