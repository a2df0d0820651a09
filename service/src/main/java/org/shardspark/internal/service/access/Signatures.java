package org.shardspark.internal.service.access;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import org.bouncycastle.crypto.digests.KeccakDigest;
import org.bouncycastle.math.ec.ECAlgorithms;
import org.bouncycastle.math.ec.ECCurve;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.math.ec.custom.sec.SecP256K1Curve;

/** Ethereum's signed messages (EIP-191): ECDSA on secp256k1, as the 65 bytes of r, s and v. */
public final class Signatures {
  public static final int SCALAR_BYTES = 32;
  public static final int BYTES = 2 * SCALAR_BYTES + 1;

  /** v is this, plus 1 if the y of the signature's point is odd. */
  public static final int EVEN = 27;

  private static final ECCurve CURVE = new SecP256K1Curve();
  public static final BigInteger ORDER = CURVE.getOrder();
  public static final ECPoint GENERATOR =
      pointAt(
          new BigInteger("79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798", 16),
          0);

  private static final int ADDRESS_BYTES = 20;

  private Signatures() {}

  /** The signer's address, from the key Q = (s·R − hash·G) / r. */
  public static Optional<String> signer(byte[] message, byte[] signature) {
    if (signature.length != BYTES) {
      return Optional.empty();
    }
    BigInteger r = new BigInteger(1, signature, 0, SCALAR_BYTES);
    BigInteger s = new BigInteger(1, signature, SCALAR_BYTES, SCALAR_BYTES);
    int v = signature[BYTES - 1];
    // When it asks for an upload, the SDK adds 27 twice.
    int parity = v - (v >= 2 * EVEN ? 2 * EVEN : EVEN);
    if (parity < 0 || parity > 1 || !isScalar(r) || !isScalar(s)) {
      return Optional.empty();
    }
    ECPoint point;
    try {
      point = pointAt(r, parity);
    } catch (IllegalArgumentException offTheCurve) {
      return Optional.empty();
    }
    BigInteger inverse = r.modInverse(ORDER);
    ECPoint key =
        ECAlgorithms.sumOfTwoMultiplies(
            point,
            s.multiply(inverse).mod(ORDER),
            GENERATOR,
            hash(message).negate().multiply(inverse).mod(ORDER));
    return key.isInfinity() ? Optional.empty() : Optional.of(address(key));
  }

  /** In lower case, after 0x. */
  public static String address(ECPoint key) {
    byte[] tagged = key.getEncoded(/* compressed= */ false);
    byte[] digest = keccak(Arrays.copyOfRange(tagged, 1, tagged.length));
    return "0x" + HexFormat.of().formatHex(digest, digest.length - ADDRESS_BYTES, digest.length);
  }

  public static BigInteger hash(byte[] message) {
    byte[] prefix = ("\031Ethereum Signed Message:\n" + message.length).getBytes(US_ASCII);
    return new BigInteger(1, keccak(prefix, message));
  }

  private static boolean isScalar(BigInteger value) {
    return value.signum() > 0 && value.compareTo(ORDER) < 0;
  }

  private static ECPoint pointAt(BigInteger x, int parity) {
    return CURVE.decodePoint(HexFormat.of().parseHex("%02x%064x".formatted(2 + parity, x)));
  }

  private static byte[] keccak(byte[]... parts) {
    KeccakDigest keccak = new KeccakDigest(256);
    for (byte[] part : parts) {
      keccak.update(part, 0, part.length);
    }
    byte[] digest = new byte[keccak.getDigestSize()];
    keccak.doFinal(digest, 0);
    return digest;
  }
}
