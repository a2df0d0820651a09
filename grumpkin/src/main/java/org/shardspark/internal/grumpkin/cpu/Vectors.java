package org.shardspark.internal.grumpkin.cpu;

import static org.shardspark.internal.grumpkin.Element.FIELD_BYTES;
import static org.shardspark.internal.grumpkin.cpu.Moduli.SCALAR;

import java.nio.ByteBuffer;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.field.wide.Modulus;
import org.shardspark.internal.field.wide.Residue;
import org.shardspark.internal.grumpkin.Engine.Operation;
import org.shardspark.internal.grumpkin.Seeded;

/** An engine's operations on vectors of field elements. */
record Vectors(Loops loops) {
  /** Computes one element of a vector, with two registers. */
  private interface Formula {
    Residue at(int index, Residue x, Residue y);
  }

  void convert(Modulus modulus, Form form, ByteBuffer from, ByteBuffer to) {
    Form other = form == Form.CANONICAL ? Form.MONTGOMERY : Form.CANONICAL;
    fill(modulus, to, (i, x, y) -> x.load(from, i).from(other).to(form));
  }

  void combine(Operation operation, ByteBuffer a, ByteBuffer b, ByteBuffer result) {
    Formula formula =
        switch (operation) {
          case ADD -> (i, x, y) -> x.load(a, i).add(y.load(b, i));
          case SUBTRACT -> (i, x, y) -> x.load(a, i).subtract(y.load(b, i));
          // a·R times b, over R.
          case MULTIPLY -> (i, x, y) -> x.load(a, i).from(Form.CANONICAL).multiply(y.load(b, i));
        };
    fill(SCALAR, result, formula);
  }

  void transpose(ByteBuffer from, int rows, int columns, ByteBuffer to) {
    fill(SCALAR, to, (i, x, y) -> x.load(from, i % rows * columns + i / rows));
  }

  void reverseBits(ByteBuffer from, ByteBuffer to) {
    int bits = Bits.logCeiling(count(from));
    loops.forEach(
        count(from),
        Loops.LIGHT,
        () -> {
          Residue first = SCALAR.zero();
          Residue second = SCALAR.zero();
          return i -> {
            int j = Bits.reverse(i, bits);
            if (i <= j) {
              first.load(from, i);
              second.load(from, j).store(to, i);
              first.store(to, j);
            }
          };
        });
  }

  void generate(long seed, long first, ByteBuffer to) {
    fill(SCALAR, to, (i, x, y) -> seeded(seed, first + i, x));
  }

  private static Residue seeded(long seed, long index, Residue scalar) {
    for (long attempt = 0; ; attempt++) {
      scalar.load(
          Seeded.word(seed, index, attempt, 0),
          Seeded.word(seed, index, attempt, 1),
          Seeded.word(seed, index, attempt, 2),
          Seeded.word(seed, index, attempt, 3));
      if (scalar.isBelow(SCALAR.value)) {
        return scalar;
      }
    }
  }

  private void fill(Modulus modulus, ByteBuffer to, Formula formula) {
    loops.forEach(
        count(to),
        Loops.LIGHT,
        () -> {
          Residue x = modulus.zero();
          Residue y = modulus.zero();
          return i -> formula.at(i, x, y).store(to, i);
        });
  }

  private static int count(ByteBuffer elements) {
    return elements.capacity() / FIELD_BYTES;
  }
}
