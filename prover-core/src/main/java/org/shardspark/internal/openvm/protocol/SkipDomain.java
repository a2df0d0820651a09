package org.shardspark.internal.openvm.protocol;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.sumcheck.Univariate;

/**
 * The subgroup D of a block's lanes: lane z is the point ω^z. A column is a polynomial of degree
 * below |D| in the lane, and multilinear in the block.
 */
public final class SkipDomain {
  private final int logLanes;
  private final int lanes;

  /** ω^−z. */
  private final int[] inverses;

  public SkipDomain(int logLanes) {
    this.logLanes = logLanes;
    this.lanes = 1 << logLanes;
    int root = BABY_BEAR.inverse(BABY_BEAR.rootOfUnity(logLanes));
    this.inverses = IntStream.range(0, lanes).map(z -> BABY_BEAR.power(root, z)).toArray();
  }

  /** The weights that take a polynomial's lanes to its value at x: the mean of (x/ω^z)^j. */
  public Ext[] lagrange(Ext x) {
    Ext[] powers = Ext.progression(BABY_BEAR.one(), x, lanes);
    return interpolate(powers).coefficients().toArray(Ext[]::new);
  }

  public Ext evaluate(Ext[] values, Ext x) {
    return BABY_BEAR.dot(List.of(values), List.of(lagrange(x)));
  }

  /** The polynomial of degree below |D| that has these lanes. */
  public Univariate interpolate(Ext[] values) {
    List<Ext> coefficients = new ArrayList<>();
    for (int k = 0; k < lanes; k++) {
      Ext sum = BABY_BEAR.zero();
      for (int z = 0; z < lanes; z++) {
        sum = sum.plus(values[z].times(inverses[z * k % lanes]));
      }
      coefficients.add(sum.times(BABY_BEAR.inversePowerOfTwo(logLanes)));
    }
    return new Univariate(coefficients);
  }

  /**
   * The polynomial with the given values on the cosets g^c·D, from c = 0 on. X^|D| is a constant
   * y_c on each, so it is Σ_c ℓ_c(X^|D|)·(its remainder on coset c), where ℓ_c is 1 at y_c alone.
   */
  public Univariate interpolate(List<Ext[]> cosets) {
    Ext[] coefficients = BABY_BEAR.zeros(cosets.size() * lanes);
    for (int c = 0; c < cosets.size(); c++) {
      List<Ext> remainder = interpolate(cosets.get(c)).coefficients();
      List<Ext> selector = selector(c, cosets.size()).coefficients();
      Ext[] unshift = Ext.progression(BABY_BEAR.one(), shift(c).inverse(), lanes);
      for (int i = 0; i < coefficients.length; i++) {
        Ext term = remainder.get(i % lanes).times(unshift[i % lanes]);
        coefficients[i] = coefficients[i].plus(term.times(selector.get(i / lanes)));
      }
    }
    return new Univariate(List.of(coefficients));
  }

  /** Σ_z polynomial(ω^z). Only the powers of X^|D| do not cancel. */
  public Ext sum(Univariate polynomial) {
    Ext sum = BABY_BEAR.zero();
    for (int i = 0; i < polynomial.coefficients().size(); i += lanes) {
      sum = sum.plus(polynomial.coefficients().get(i));
    }
    return sum.times(lanes);
  }

  /** The matrix, row after row, that takes a polynomial's lanes to its values on g^coset·D. */
  public int[] toCoset(int coset) {
    Ext[] first = lagrange(shift(coset));
    return IntStream.range(0, lanes * lanes)
        .map(entry -> first[(entry - entry / lanes) & (lanes - 1)].c0())
        .toArray();
  }

  /**
   * The matrix that takes a block to its part of a Reed-Solomon message: entry i is the sum of the
   * block's coefficients j over the subsets j of i's bits. So the message's multilinear extension
   * at (u, u², u⁴, …) is the block's polynomial at u.
   */
  public int[] toMessage() {
    int[] weights = new int[lanes * lanes];
    for (int entry = 0; entry < weights.length; entry++) {
      int weight = BABY_BEAR.inversePowerOfTwo(logLanes);
      for (int bit = 0; bit < logLanes; bit++) {
        if (((entry / lanes) >> bit & 1) != 0) {
          weight = BABY_BEAR.multiply(weight, inverses[(entry << bit) % lanes] + 1);
        }
      }
      weights[entry] = weight;
    }
    return weights;
  }

  private Univariate selector(int coset, int cosets) {
    Ext own = shift(coset).squared(logLanes);
    Univariate product = new Univariate(List.of(BABY_BEAR.one()));
    for (int other = 0; other < cosets; other++) {
      if (other != coset) {
        Ext root = shift(other).squared(logLanes);
        Ext scale = own.minus(root).inverse();
        product = product.timesLine(root.negate().times(scale), root.complement().times(scale));
      }
    }
    return product;
  }

  private static Ext shift(int coset) {
    return BABY_BEAR.ext(BABY_BEAR.power(BABY_BEAR.generator(), coset));
  }
}
