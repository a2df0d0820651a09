package org.shardspark.internal.sp1.compressed;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.shardspark.internal.field.Field.KOALA_BEAR;
import static org.shardspark.internal.format.MalformedException.require;

import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.BinaryReader;
import org.shardspark.internal.format.BinaryWriter;
import org.shardspark.internal.format.ProofCodec;

/** SP1's {@code SP1ProofWithPublicValues} with a compressed proof: the file that its SDK loads. */
@SuppressWarnings("ArrayRecordComponent")
public record CompressedProof(RecursionProof root, byte[] output) {
  /** Of SP1's circuits, which changes more rarely than that of its crates. */
  public static final String VERSION = "v6.1.0";

  /** The largest proof, and the largest output that a guest may have. */
  public static final int MAX_BYTES = RecursionProof.MAX_BYTES + (64 << 20);

  static final int VARIANT = 1;

  public static final ProofCodec<CompressedProof> CODEC =
      new ProofCodec<>(MAX_BYTES, CompressedProof::encode, CompressedProof::parse);

  /** Throws {@link InvalidException} for anything else. */
  public static CompressedProof decode(byte[] bytes) {
    return CODEC.decode(bytes);
  }

  public byte[] encode() {
    BinaryWriter out = new BinaryWriter();
    out.u32(VARIANT);
    out.bytes(root.encode());
    for (byte[] field : List.of(output, VERSION.getBytes(US_ASCII))) {
      out.u64(field.length);
      out.bytes(field);
    }
    out.u8(0);
    return out.toByteArray();
  }

  /** Throws {@link InvalidException} unless the program ran to exit code 0 with this output. */
  public void verify(String programKey) {
    root.verifyComplete();
    root.claim().requireProgram(programKey);
    root.claim().requireOutput(output);
  }

  private static CompressedProof parse(byte[] bytes) {
    BinaryReader in = new BinaryReader(KOALA_BEAR, bytes);
    require(in.word() == VARIANT, "it is no compressed proof of SP1's SDK");
    CompressedProof proof = new CompressedProof(RecursionProof.read(in), in.bytes(in.u64()));
    require(
        Arrays.equals(in.bytes(in.u64()), VERSION.getBytes(US_ASCII)),
        "it is not for version " + VERSION + " of SP1's circuits");
    // SP1's network leaves out the last field, an enclave's signature. The proof does not rest on
    // it.
    int signed = in.hasMore() ? in.u8() : 0;
    require(signed <= 1, "the field for an enclave's signature has the wrong tag");
    if (signed == 1) {
      byte[] unused = in.bytes(in.u64());
    }
    in.finish();
    return proof;
  }
}
