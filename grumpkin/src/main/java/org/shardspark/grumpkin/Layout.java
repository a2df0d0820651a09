package org.shardspark.grumpkin;

import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.grumpkin.Element;

/**
 * What a buffer holds, in ICICLE's layouts. A field element x is 32 little-endian bytes of x, which
 * is canonical, or of x·2^256 modulo the field's modulus, which is Montgomery form.
 */
public enum Layout {
  SCALAR(Element.SCALAR, Form.CANONICAL),
  /** x and y, with (0, 0) for infinity. */
  AFFINE(Element.AFFINE, Form.CANONICAL),
  /** Homogeneous X, Y and Z, with (0, 1, 0) for infinity. */
  PROJECTIVE(Element.PROJECTIVE, Form.CANONICAL),
  MONTGOMERY_SCALAR(Element.SCALAR, Form.MONTGOMERY),
  MONTGOMERY_AFFINE(Element.AFFINE, Form.MONTGOMERY),
  MONTGOMERY_PROJECTIVE(Element.PROJECTIVE, Form.MONTGOMERY);

  final Element element;
  final Form form;

  Layout(Element element, Form form) {
    this.element = element;
    this.form = form;
  }

  /** Of one element: 32, 64 or 96. */
  public int bytes() {
    return element.bytes();
  }

  Layout inOtherForm() {
    return switch (this) {
      case SCALAR -> MONTGOMERY_SCALAR;
      case AFFINE -> MONTGOMERY_AFFINE;
      case PROJECTIVE -> MONTGOMERY_PROJECTIVE;
      case MONTGOMERY_SCALAR -> SCALAR;
      case MONTGOMERY_AFFINE -> AFFINE;
      case MONTGOMERY_PROJECTIVE -> PROJECTIVE;
    };
  }
}
