package org.shardspark.internal.sp1;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.sp1.testing.StoredCompressed.PROGRAM_KEY;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.BinaryWriter;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.sp1.compressed.KeyDigests;
import org.shardspark.internal.sp1.compressed.KeyPath;
import org.shardspark.internal.sp1.compressed.RecursionProof;
import org.shardspark.internal.sp1.format.KeyCodec;
import org.shardspark.internal.sp1.format.ShardProofs;
import org.shardspark.internal.sp1.testing.StoredCompressed;
import org.shardspark.internal.system.FinalProof;
import org.shardspark.internal.system.ForeignProofException;
import org.shardspark.internal.testing.Damage;

class Sp1FinalProofsTest {
  private static final byte[] FILE = StoredCompressed.bytes();
  private static final RecursionProof ROOT = StoredCompressed.proof().root();
  private static final List<byte[]> FORMS = List.of(FILE, ROOT.encode(), shrinkInput());

  /** The first and the last bytes hold all that the forms add to a shard's proof. */
  private static final int EDGE_BYTES = 700;

  @Test
  void eachFormVerifiesAndOnlyTheSdksHasAnOutput() throws IOException {
    for (byte[] form : FORMS) {
      FinalProof proof = read(form);

      assertThat(proof.verify(PROGRAM_KEY)).isEqualTo(ROOT.claim());
      assertThat(proof.output().isPresent()).isEqualTo(Arrays.equals(form, FILE));
      assertThat(proof.deferredDigest()).contains(Collections.nCopies(Digest.LENGTH, 0));
      assertThatThrownBy(() -> proof.verify("0x" + "0".repeat(64)))
          .hasMessageContaining("another program");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "00000000 0200000000000000 bb00000000000000, core, SDK verifies",
    "02000000 4b00000000000000 3132, plonk, shardspark-sp1 verify",
    "03000000 4b00000000000000 3132, groth16, shardspark-sp1 verify"
  })
  void theSdksOtherModesAreKnownByTheirFirstBytes(String start, String mode, String remedy) {
    byte[] bytes = HexFormat.of().parseHex(start.replace(" ", ""));

    assertThatThrownBy(() -> read(bytes))
        .isInstanceOfSatisfying(
            ForeignProofException.class, foreign -> assertThat(foreign.mode()).isEqualTo(mode))
        .hasMessageContaining(remedy);
  }

  @Test
  void otherFilesAreNoProofs() {
    for (byte[] bytes : List.of(new byte[0], new byte[1000], "{}".getBytes(UTF_8))) {
      assertThatThrownBy(() -> read(bytes))
          .isInstanceOf(MalformedException.class)
          .hasMessageContaining("no compressed or wrap proof");
    }
    assertThatThrownBy(() -> read(ShardProofs.CODEC.encode(ROOT.proof())))
        .hasMessageContaining("one shard");
  }

  @Test
  void anEndlessFileIsRefusedAtTheLimit() {
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return 0;
          }

          @Override
          public int read(byte[] zeros, int offset, int length) {
            return length;
          }
        };

    assertThatThrownBy(
            () ->
                Sp1FinalProofs.read(
                    new SequenceInputStream(new ByteArrayInputStream(FILE), endless)))
        .isInstanceOf(MalformedException.class)
        .hasMessageContaining("limit of 68 MiB");
  }

  @Property(seed = "1", tries = 300)
  void damageGetsOneOfTheDocumentedFailures(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] form = FORMS.get(random.nextInt(FORMS.size()));
    int start = random.nextBoolean() ? 0 : form.length - EDGE_BYTES;
    BinaryWriter out = new BinaryWriter(form.length);
    out.bytes(Arrays.copyOf(form, start));
    out.bytes(Damage.spoil(Arrays.copyOfRange(form, start, start + EDGE_BYTES), random));
    out.bytes(Arrays.copyOfRange(form, start + EDGE_BYTES, form.length));
    byte[] bytes = out.toByteArray();
    Assume.that(!Arrays.equals(bytes, 0, bytes.length, form, 0, form.length));

    assertThatThrownBy(() -> read(bytes).verify(PROGRAM_KEY))
        .isInstanceOfAny(
            InvalidException.class, MalformedException.class, ForeignProofException.class);
  }

  private static FinalProof read(byte[] bytes) throws IOException {
    return Sp1FinalProofs.read(new ByteArrayInputStream(bytes));
  }

  private static byte[] shrinkInput() {
    BinaryWriter out = new BinaryWriter();
    out.u64(1);
    out.bytes(KeyCodec.encode(ROOT.key()));
    out.bytes(ShardProofs.CODEC.encode(ROOT.proof()));
    out.u8(1);
    IntStream.of(1, ROOT.path().index(), KeyPath.HEIGHT).forEach(out::u64);
    ROOT.path().siblings().forEach(out::digest);
    out.u64(1);
    out.digest(KeyDigests.of(ROOT.key()));
    out.digest(KeyPath.ROOT);
    return out.toByteArray();
  }
}
