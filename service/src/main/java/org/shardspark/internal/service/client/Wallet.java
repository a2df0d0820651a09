package org.shardspark.internal.service.client;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.bouncycastle.math.ec.ECPoint;
import org.shardspark.internal.service.access.Signatures;

/** A client's key, which exists for one process. Its arithmetic is not in constant time. */
public final class Wallet {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final int SPARE_BITS = 128;

  private final BigInteger secret;

  public Wallet() {
    this(randomScalar());
  }

  public Wallet(BigInteger secret) {
    this.secret = secret;
  }

  public String address() {
    return Signatures.address(Signatures.GENERATOR.multiply(secret));
  }

  /** With R = k·G, r is its x, and s = (hash + r·secret) / k. */
  public byte[] sign(byte[] message) {
    BigInteger k = randomScalar();
    ECPoint point = Signatures.GENERATOR.multiply(k).normalize();
    BigInteger r = point.getAffineXCoord().toBigInteger();
    BigInteger s =
        Signatures.hash(message)
            .add(r.multiply(secret))
            .multiply(k.modInverse(Signatures.ORDER))
            .mod(Signatures.ORDER);
    int v = Signatures.EVEN + (point.getAffineYCoord().testBitZero() ? 1 : 0);
    return HexFormat.of().parseHex("%064x%064x%02x".formatted(r, s, v));
  }

  private static BigInteger randomScalar() {
    return new BigInteger(Signatures.ORDER.bitLength() + SPARE_BITS, RANDOM).mod(Signatures.ORDER);
  }
}
