package org.shardspark.internal.grumpkin;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.wide.Form;

/**
 * An invalid element.
 *
 * @param what it is, as the object of a sentence
 */
public record Flaw(long index, String what) {
  /** The host's memory is checked in runs that any card has room for. */
  private static final long HOST_RUN = 1 << 19;

  /** As {@link Engine#firstInvalid}, for memory of any size. */
  public static Optional<Flaw> first(
      Engine engine, Element element, Form form, int scalarBits, Memory memory) {
    long count = memory.count(element);
    long length = memory instanceof Memory.Host ? HOST_RUN : count;
    for (long first = 0; first < count; first += length) {
      Memory run = memory.elements(element, first, Math.min(length, count - first));
      OptionalLong found = engine.firstInvalid(element, form, scalarBits, run);
      if (found.isPresent()) {
        ByteBuffer bytes = ByteBuffer.allocate(element.bytes());
        engine.copy(run.elements(element, found.getAsLong(), 1), new Memory.Host(bytes));
        return Optional.of(new Flaw(first + found.getAsLong(), what(element, scalarBits, bytes)));
      }
    }
    return Optional.empty();
  }

  /** In a whole that has so many elements before those that were checked. */
  public Flaw after(long elements) {
    return new Flaw(elements + index, what);
  }

  public BadInputException in(String holder) {
    return new BadInputException(
        "%s has %s at index %d. Check that its values are reduced, little-endian and in the right form."
            .formatted(holder, what, index));
  }

  private static String what(Element element, int scalarBits, ByteBuffer bytes) {
    if (element == Element.SCALAR) {
      return Curve.isScalar(FieldBytes.read(bytes, 0))
          ? "a scalar of over %d bits".formatted(scalarBits)
          : "a scalar that is not below the modulus";
    }
    return IntStream.range(0, element.coordinates())
            .allMatch(i -> FieldBytes.read(bytes, i).compareTo(Curve.BASE_MODULUS) < 0)
        ? "a point that is not on the curve"
        : "a point with a coordinate that is not below the modulus";
  }
}
