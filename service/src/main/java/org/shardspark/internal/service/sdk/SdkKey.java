package org.shardspark.internal.service.sdk;

import java.util.HexFormat;
import java.util.stream.Collectors;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.sp1.compressed.KeyDigests;
import org.shardspark.internal.sp1.format.KeyCodec;

/**
 * An {@code SP1VerifyingKey}, by its three names.
 *
 * @param hash the SDK's {@code hash_bytes}, in hexadecimal, by which its calls name a program
 * @param programKey its {@code bytes32}
 * @param bincode in hexadecimal
 */
public record SdkKey(String hash, String programKey, String bincode) {
  /** Throws {@link MalformedException}. */
  public static SdkKey of(byte[] bincode) {
    Digest digest = KeyDigests.of(KeyCodec.decode(bincode));
    return new SdkKey(
        digest.words().stream().map(HexFormat.of()::toHexDigits).collect(Collectors.joining()),
        KeyDigests.programKey(digest),
        HexFormat.of().formatHex(bincode));
  }

  public byte[] bytes() {
    return HexFormat.of().parseHex(bincode);
  }
}
