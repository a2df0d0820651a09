package org.shardspark.internal.openvm.security;

/**
 * A Reed-Solomon code of 2^logDegree coefficients at rate ρ = 2^−logBlowup, and how it is decoded.
 *
 * @param multiplicity the m of list decoding, or 0 for unique decoding
 */
record Code(int logDegree, int logBlowup, int multiplicity) {
  double length() {
    return Math.scalb(1.0, logDegree + logBlowup);
  }

  /** The share of its cells on which a word that is far from the code may agree with it. */
  double agreement() {
    return multiplicity == 0
        ? (1 + rate()) / 2
        : Math.min(1, Math.sqrt(rate()) * (1 + 0.5 / multiplicity));
  }

  /** How many codewords may be near one word. No bound holds if any word may agree everywhere. */
  double listSize() {
    if (multiplicity == 0) {
      return 1;
    }
    return agreement() < 1 ? (multiplicity + 0.5) / Math.sqrt(rate()) : Double.POSITIVE_INFINITY;
  }

  /**
   * How many challenges may combine two words, not both near the code, into one that is. Unique
   * decoding has the length n. List decoding has 2·X·Y²·Z + Y·(γn + 1), from BCHKS25, with the
   * degrees X = (m + ½)·n·√ρ, Y = (m + ½)/√ρ and Z = max(Y, Y²/3), and γ = 1 − agreement.
   */
  double badChallenges() {
    if (multiplicity == 0) {
      return length();
    }
    double y = listSize();
    double x = y * rate() * length();
    double z = Math.max(y, y * y / 3);
    return Math.ceil(2 * x * y * y * z + y * ((1 - agreement()) * length() + 1));
  }

  private double rate() {
    return Math.scalb(1.0, -logBlowup);
  }
}
