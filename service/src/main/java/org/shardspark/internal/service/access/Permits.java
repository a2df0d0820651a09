package org.shardspark.internal.service.access;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Issues tokens that carry their own terms under a MAC. They need no storage, and outlive a driver.
 */
public final class Permits {
  public static final Duration LIFETIME = Duration.ofHours(1);

  private static final String MAC = "HmacSHA256";
  private static final int ADDRESS_BYTES = 20;
  private static final int RANDOM_BYTES = 16;
  private static final int TERMS_BYTES = 1 + Long.BYTES + ADDRESS_BYTES + RANDOM_BYTES;

  /** The terms' 45 bytes are 60 digits of base 64, and the MAC's 32 are 43. */
  private static final Pattern TOKEN = Pattern.compile("([\\w-]{60})[\\w-]{43}");

  private static final Base64.Encoder TEXT = Base64.getUrlEncoder().withoutPadding();

  private final SecretKeySpec secret;
  private final SecureRandom random = new SecureRandom();

  public Permits(byte[] secret) {
    this.secret = new SecretKeySpec(secret, MAC);
  }

  public Permit issue(Permit.Content content, String signer, Instant now) {
    byte[] unique = new byte[RANDOM_BYTES];
    random.nextBytes(unique);
    return of(
        ByteBuffer.allocate(TERMS_BYTES)
            .put((byte) (content == Permit.Content.ELF ? 0 : 1))
            .putLong(now.plus(LIFETIME).getEpochSecond())
            .put(HexFormat.of().parseHex(signer, 2, signer.length()))
            .put(unique)
            .array());
  }

  /** Empty unless this service has issued the token. It may have expired. */
  public Optional<Permit> read(String token) {
    Matcher parts = TOKEN.matcher(token);
    if (!parts.matches()) {
      return Optional.empty();
    }
    byte[] terms = Base64.getUrlDecoder().decode(parts.group(1));
    return MessageDigest.isEqual(tokenOf(terms).getBytes(US_ASCII), token.getBytes(US_ASCII))
        ? Optional.of(of(terms))
        : Optional.empty();
  }

  private Permit of(byte[] terms) {
    int address = 1 + Long.BYTES;
    return new Permit(
        tokenOf(terms),
        terms[0] == 0 ? Permit.Content.ELF : Permit.Content.INPUT,
        "0x" + HexFormat.of().formatHex(terms, address, address + ADDRESS_BYTES),
        Instant.ofEpochSecond(ByteBuffer.wrap(terms).getLong(1)),
        HexFormat.of().formatHex(mac("id", terms)));
  }

  private String tokenOf(byte[] terms) {
    return TEXT.encodeToString(terms) + TEXT.encodeToString(mac("token", terms));
  }

  private byte[] mac(String purpose, byte[] terms) {
    try {
      Mac mac = Mac.getInstance(MAC);
      mac.init(secret);
      mac.update(purpose.getBytes(US_ASCII));
      return mac.doFinal(terms);
    } catch (GeneralSecurityException e) {
      throw new AssertionError("Every Java platform has " + MAC, e);
    }
  }
}
