package org.shardspark.internal.openvm.protocol;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.sumcheck.Univariate;

/** A round of a sumcheck sends its polynomial at 1, 2, …, degree. The claim gives that at 0. */
public final class Messages {
  private Messages() {}

  public static List<Ext> of(Univariate polynomial) {
    return IntStream.range(1, polynomial.coefficients().size())
        .mapToObj(x -> polynomial.evaluate(BABY_BEAR.ext(x)))
        .toList();
  }

  /** The claim that is left after a round. */
  public static Ext claimAfter(Ext claim, List<Ext> message, Ext challenge) {
    Ext atZero = claim.minus(message.get(0));
    return Univariate.through(
            Stream.concat(Stream.of(atZero), message.stream()).toArray(Ext[]::new))
        .evaluate(challenge);
  }
}
