package org.shardspark.internal.openvm.compressed;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.JsonObject;
import org.shardspark.internal.format.JsonReader;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.format.ProofCodec;
import org.shardspark.internal.openvm.format.SegmentProofs;
import org.shardspark.internal.openvm.proof.SegmentProof;

/** The file of {@code cargo openvm verify stark}: the root of a tree, and its run's output. */
public record StarkProof(SegmentProof root, RevealedValues revealed) {
  /** A root with as many stacked columns as its machine allows takes under a third of this. */
  private static final int MAX_BYTES = 16 << 20;

  /** Of a file, which are enough for {@link #isJson}. */
  public static final int HEAD_BYTES = 128;

  private static final Pattern START = Pattern.compile("\uFEFF?\\s*\\{\\s*\"");
  private static final HexFormat HEX = HexFormat.of();

  /** As OpenVM's SDK writes it, byte for byte. */
  private static final String FILE =
      """
      {
        "version": "v2.0",
        "proof": "%s",
        "user_pvs_proof": "%s",
        "deferral_merkle_proofs": null
      }\
      """;

  public static boolean isJson(byte[] head) {
    return START.matcher(new String(head, StandardCharsets.UTF_8)).lookingAt();
  }

  /**
   * Throws {@link InvalidException} for a damaged proof, and {@link MalformedException} for any
   * other file.
   */
  public static StarkProof read(InputStream input) throws IOException {
    byte[] file = input.readNBytes(MAX_BYTES + 1);
    MalformedException.require(
        file.length <= MAX_BYTES, "it is longer than the limit of " + (MAX_BYTES >> 20) + " MiB");
    return ProofCodec.decoding(() -> parse(file))
        .orElseThrow(() -> new MalformedException("it is JSON, and no proof of OpenVM's"));
  }

  public byte[] encode() {
    return FILE.formatted(
            HEX.formatHex(SegmentProofs.CODEC.encode(root)), HEX.formatHex(revealed.encode()))
        .getBytes(StandardCharsets.US_ASCII);
  }

  private static Optional<StarkProof> parse(byte[] file) {
    try {
      return JsonReader.readLongStrings(new ByteArrayInputStream(file), StarkProof::readMembers);
    } catch (JsonProcessingException e) {
      throw new MalformedException(JsonReader.explain(e));
    } catch (IOException e) {
      throw new MalformedException("it is not text");
    }
  }

  /** OpenVM only warns of another version, since the key decides. */
  private static Optional<StarkProof> readMembers(JsonReader json) throws IOException {
    JsonObject object = new JsonObject();
    var version = object.omissible("version", JsonReader::text);
    var root = object.omissible("proof", StarkProof::readBytes);
    var revealed = object.omissible("user_pvs_proof", StarkProof::readBytes);
    var lacksDeferrals = object.optional("deferral_merkle_proofs", JsonReader::skipIsNull, true);
    object.read(json);
    if (root.get().isEmpty() && revealed.get().isEmpty()) {
      return Optional.empty();
    }
    MalformedException.require(
        version.get().isPresent() && root.get().isPresent() && revealed.get().isPresent(),
        "it lacks one of version, proof and user_pvs_proof");
    MalformedException.require(
        lacksDeferrals.get(), "it has proofs of deferrals, which only OpenVM verifies");
    return Optional.of(
        new StarkProof(
            SegmentProofs.CODEC.parse(root.get().orElseThrow()),
            RevealedValues.decode(revealed.get().orElseThrow())));
  }

  private static byte[] readBytes(JsonReader json) throws IOException {
    String digits = json.text();
    json.expect(
        digits.length() % 2 == 0 && digits.chars().allMatch(HexFormat::isHexDigit),
        "pairs of hexadecimal digits");
    return HEX.parseHex(digits);
  }
}
