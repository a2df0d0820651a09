package org.shardspark.internal.sp1.compressed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.sp1.testing.StoredCompressed.PROGRAM_KEY;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.Blake3;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.BinaryWriter;
import org.shardspark.internal.sp1.testing.StoredCompressed;
import org.shardspark.internal.system.RunClaim;

class CompressedProofTest {
  private static final byte[] FILE = StoredCompressed.bytes();
  private static final CompressedProof PROOF = StoredCompressed.proof();
  private static final RecursionProof ROOT = PROOF.root();

  @Test
  void theStoredProofVerifiesAndIsWrittenAsItWasRead() {
    PROOF.verify(PROGRAM_KEY);

    assertThat(PROOF.output()).asHexString().isEqualToIgnoringCase(StoredCompressed.OUTPUT);
    assertThat(PROOF.encode()).isEqualTo(FILE);
    assertThat(RecursionProof.decode(ROOT.encode()).encode()).isEqualTo(ROOT.encode());
  }

  /** Listing the causes shows that no check is hidden behind another. */
  @Test
  void everyChangeIsRejected() {
    ChangedFiles changes = new ChangedFiles(PROOF, 2);
    List<String> messages =
        Stream.concat(changes.ofFile().stream(), changes.ofKey().stream())
            .parallel()
            .map(
                each ->
                    assertThatThrownBy(
                            () ->
                                CompressedProof.decode(each.file().get()).verify(each.programKey()),
                            "%s",
                            each.change())
                        .isInstanceOf(InvalidException.class)
                        .message()
                        .actual())
            .toList();

    assertThat(String.join("\n", messages))
        .contains(
            "is not among those that SP1 allows",
            "were held to other keys",
            "not those that it committed to",
            "only a part of a run",
            "a run that failed, with exit code 1",
            "of another program",
            "The output is not",
            "not for version v6.1.0",
            "stage logup-gkr",
            "stage zerocheck",
            "stage jagged",
            "stage basefold");
  }

  @ParameterizedTest
  @CsvSource({
    "KEY_ROOT, were held to other keys",
    "DIGEST, not those that it committed to",
    "COMPLETE_FLAG, The proof fails at stage",
    "EXIT_CODE, The proof fails at stage"
  })
  void anyNodeNeedsItsDigestAndTheKeysButMayBePartOfAFailedRun(NodeValues field, String cause) {
    RecursionProof changed = ChangedFiles.withChanged(ROOT, field, 0);

    assertThatThrownBy(() -> changed.verifyNode(RecursionMachines.compress()))
        .isInstanceOf(InvalidException.class)
        .hasMessageContaining(cause);
  }

  /** Only its low bits choose the leaf. */
  @Test
  void aKeysIndexHasNoSecondForm() {
    KeyPath path = ROOT.path();

    assertThat(path.allows(ROOT.key())).isTrue();
    assertThat(
            new KeyPath(path.index() + (1 << KeyPath.HEIGHT), path.siblings()).allows(ROOT.key()))
        .isFalse();
  }

  @Test
  void anOutputMayBeCommittedWithBlake3() {
    byte[] digest = Blake3.hash(PROOF.output());
    List<Integer> elements =
        IntStream.range(0, digest.length).mapToObj(i -> Byte.toUnsignedInt(digest[i])).toList();
    RunClaim claim = new RunClaim(PROGRAM_KEY, elements, 0);

    claim.requireOutput(PROOF.output());
    assertThatThrownBy(() -> claim.requireOutput(new byte[0])).isInstanceOf(InvalidException.class);
  }

  /** With no last field, as SP1's network writes it, and with an enclave's signature. */
  @ParameterizedTest
  @ValueSource(strings = {"", "010200000000000000abcd"})
  void theSdksOtherEndingsAreRead(String ending) {
    assertThat(CompressedProof.decode(endingWith(ending)).encode()).isEqualTo(FILE);
  }

  /** The SDK reads all of these. */
  @ParameterizedTest
  @CsvSource({"0000, spare bytes", "02, wrong tag", "010200000000000000ab, truncated"})
  void anyOtherEndingIsRefused(String ending, String cause) {
    assertThatThrownBy(() -> CompressedProof.decode(endingWith(ending)))
        .isInstanceOf(InvalidException.class)
        .hasMessageContaining(cause);
  }

  private static byte[] endingWith(String ending) {
    BinaryWriter out = new BinaryWriter();
    out.bytes(Arrays.copyOf(FILE, FILE.length - 1));
    out.bytes(HexFormat.of().parseHex(ending));
    return out.toByteArray();
  }
}
