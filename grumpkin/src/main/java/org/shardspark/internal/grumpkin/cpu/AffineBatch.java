package org.shardspark.internal.grumpkin.cpu;

import static org.shardspark.internal.grumpkin.cpu.Moduli.BASE;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.field.wide.Residue;

/** Makes points affine with one inversion for all: that of the product of their denominators. */
final class AffineBatch {
  /** With this many points, the inversion adds under two products to each. */
  static final int SIZE = 256;

  /** Takes the points of a batch, each with the index that it was put at. */
  interface Receiver {
    void accept(Affine point, int index);
  }

  private static final class Slot {
    final Affine point = new Affine();
    final Residue z = BASE.zero();

    /** The product of the denominators before this one, but for those that are zero. */
    final Residue before = BASE.zero();

    int index;
  }

  private final List<Slot> slots = new ArrayList<>();
  private final Residue product = BASE.zero();
  private final Residue inverse = BASE.zero();
  private int size;

  void put(int index, Sum sum) {
    Slot slot = nextSlot(index);
    sum.toProjective(slot.point, slot.z);
  }

  /** From canonical projective points. */
  void put(int index, ByteBuffer points) {
    Slot slot = nextSlot(index);
    slot.point.x.load(points, 3 * index).from(Form.CANONICAL);
    slot.point.y.load(points, 3 * index + 1).from(Form.CANONICAL);
    slot.z.load(points, 3 * index + 2).from(Form.CANONICAL);
  }

  /** Empties the batch. */
  void drain(Receiver receiver) {
    product.set(BASE.one);
    for (Slot slot : slots.subList(0, size)) {
      slot.before.set(product);
      product.multiply(slot.z.isZero() ? BASE.one : slot.z);
    }
    inverse.setPower(product, BASE.inverseExponent);
    while (size > 0) {
      Slot slot = slots.get(--size);
      Residue reciprocal = slot.z.isZero() ? slot.z : slot.before.multiply(inverse);
      inverse.multiply(slot.z.isZero() ? BASE.one : slot.z);
      slot.point.x.multiply(reciprocal);
      slot.point.y.multiply(reciprocal);
      receiver.accept(slot.point, slot.index);
    }
  }

  private Slot nextSlot(int index) {
    if (size == slots.size()) {
      slots.add(new Slot());
    }
    Slot slot = slots.get(size++);
    slot.index = index;
    return slot;
  }
}
