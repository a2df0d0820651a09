package org.shardspark.internal.openvm.compressed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.folder.ProofSystems;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.HeldFiles;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.openvm.format.Parts;
import org.shardspark.internal.openvm.proof.SegmentProof;
import org.shardspark.internal.system.Baseline;
import org.shardspark.internal.system.BaselinedProof;
import org.shardspark.internal.testing.Changes;
import org.shardspark.internal.testing.Damage;
import org.shardspark.internal.testing.machines.Segments;
import org.shardspark.internal.testing.machines.StoredStark;

class StarkProofTest {
  private static final StarkProof PROOF = StoredStark.proof();
  private static final StarkBaseline BASELINE = StoredStark.baseline();

  /** A file's first and last bytes hold all that it adds to a segment's proof. */
  private static final int EDGE_BYTES = 2500;

  @Test
  void theStoredProofShowsTheExamplesProgramAndOutput() throws IOException {
    BaselinedProof proof = read(Files.readAllBytes(StoredStark.PROOF));
    String programKey =
        Batch.open(new LocalFolder(Segments.EXAMPLE)).setup().programKey().orElseThrow();

    assertThat(proof.verify(BASELINE).programKey()).isEqualTo(programKey);
    assertThat(proof.knownBaseline(programKey)).isEqualTo(BASELINE);
    assertThat(Segments.EXAMPLE.resolve(FileNames.OUTPUT))
        .hasBinaryContent(proof.output().orElseThrow());
    assertThat(proof.security().bits()).isEqualTo(100);
    assertThatThrownBy(() -> proof.verify("0x" + "0".repeat(64)))
        .isInstanceOf(InvalidException.class)
        .hasMessageContaining("another program");
  }

  @Test
  void theFilesAreWrittenAsTheyWereRead() {
    assertThat(StoredStark.PROOF).hasBinaryContent(PROOF.encode());
    assertThat(StoredStark.BASELINE).hasBinaryContent(BASELINE.encode());
  }

  @Test
  void anEditorsFormOfEitherFileSaysTheSame() throws IOException {
    UnaryOperator<byte[]> saved =
        file -> ("\uFEFF" + new String(file, UTF_8).replace("\n", "\r\n") + "\r\n").getBytes(UTF_8);

    StarkBaseline baseline = readBaseline(saved.apply(BASELINE.encode()));
    assertThat(baseline).isEqualTo(BASELINE);
    assertThat(read(saved.apply(PROOF.encode())).verify(baseline).exitCode()).isZero();
  }

  @Test
  void otherJsonIsNoProofAndACutProofIsDamaged() {
    byte[] file = PROOF.encode();

    assertThatThrownBy(() -> read(BASELINE.encode())).isInstanceOf(MalformedException.class);
    assertThatThrownBy(() -> read(Arrays.copyOf(file, file.length / 2)))
        .isInstanceOf(InvalidException.class);
    assertThatThrownBy(() -> read(Arrays.copyOf(file, 17 << 20))).hasMessageContaining("16 MiB");
  }

  /** A proof of the third layer does not depend on the key of those above it. */
  @Test
  void everyOtherBaselineRejectsTheProof() {
    assertThat(
            new Changes(BABY_BEAR)
                .of(BASELINE)
                .filter(change -> !change.place().startsWith(".internalRecursive")))
        .hasSize(7 * Digest.LENGTH + 3)
        .allSatisfy(
            change ->
                assertThatThrownBy(
                        () -> StarkVerifier.checkValues(PROOF, (StarkBaseline) change.value()),
                        change.place())
                    .isInstanceOf(InvalidException.class));
  }

  @Test
  void aProgramKeyVouchesForNoOtherMachine() throws IOException {
    List<Integer> values = PROOF.root().chips().get(0).publicValues();
    List<Integer> others = new ArrayList<>(values);
    others.set(1, BABY_BEAR.add(values.get(1), 1));
    BaselinedProof proof = read(((StarkProof) Changes.replace(PROOF, values, others)).encode());

    assertThatThrownBy(() -> proof.knownBaseline(BASELINE.programKey()))
        .isInstanceOf(InvalidException.class);
    assertThatThrownBy(() -> proof.knownBaseline("0x" + "0".repeat(64)))
        .hasMessageContaining("another program");
  }

  /** Its height is the only part of the key that the proof chooses. */
  @Test
  void theConstraintsHaveNoOtherHeight() {
    SegmentProof.ChipHeader chip = PROOF.root().chips().get(3);
    for (int logHeight : List.of(0, 20, 31, 32, Integer.MAX_VALUE)) {
      var other =
          new SegmentProof.ChipHeader(
              Optional.of(logHeight), chip.cachedRoots(), chip.publicValues());
      StarkProof changed = (StarkProof) Changes.replace(PROOF, chip, other);

      assertThatThrownBy(() -> read(changed.encode()).verify(BASELINE), "2^" + logHeight)
          .isInstanceOf(InvalidException.class);
    }
  }

  @Test
  void aCommitmentHasOneSpelling() {
    int[] largest = new int[Digest.LENGTH];
    Arrays.fill(largest, BABY_BEAR.p() - 1);
    String spelling = Commits.spell(Digest.read(largest, 0));
    BigInteger next = new BigInteger(spelling.substring(2), 16).add(BigInteger.ONE);

    assertThat(Commits.parse(spelling)).contains(Digest.read(largest, 0));
    assertThat(Commits.parse("%064x".formatted(next))).isEmpty();
    assertThat(Commits.parse(spelling + "0")).isEmpty();
  }

  @Property(seed = "1", tries = 60)
  void aDamagedFileIsRefusedUnlessItSaysTheSame(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    byte[] file = PROOF.encode();
    int start = random.nextBoolean() ? 0 : file.length - EDGE_BYTES;
    Damage.overwrite(file, start, start + (random.nextBoolean() ? 40 : EDGE_BYTES), random);

    try {
      BaselinedProof proof = read(file);
      assertThat(proof.verify(BASELINE).exitCode()).isZero();
      assertThat(proof.output()).contains(PROOF.revealed().output());
    } catch (InvalidException | MalformedException refusal) {
      assertThat(refusal).message().isNotBlank();
    }
  }

  @Property(seed = "1", tries = 2000)
  void damagedValuesLieUnderNoRoot(@ForAll long seed) {
    byte[] original = PROOF.revealed().encode();
    byte[] bytes = Damage.spoil(original, new Random(seed));
    Assume.that(!Arrays.equals(Arrays.copyOf(bytes, original.length), original));

    assertThatThrownBy(
            () ->
                StarkVerifier.checkValues(
                    new StarkProof(PROOF.root(), RevealedValues.decode(bytes)), BASELINE))
        .isInstanceOfAny(InvalidException.class, MalformedException.class);
  }

  @Property(seed = "1", tries = 2000)
  void aDamagedBaselineIsReadOrGetsASentence(@ForAll long seed) {
    byte[] bytes = Damage.spoil(BASELINE.encode(), new Random(seed));

    try {
      Baseline read = ProofSystems.readBaseline(new HeldFiles("", Map.of("it", bytes)), "it");
      assertThat(read.programKey()).matches("0x[0-9a-f]{64}");
    } catch (BadInputException refusal) {
      assertThat(refusal).hasMessageStartingWith("Cannot read it: ");
    }
  }

  @Property(seed = "1", tries = 500)
  void damagedPartsAreSplitOrRefused(@ForAll long seed) {
    List<byte[]> parts = List.of(new byte[] {1, 2, 3, 4, 5}, new byte[0], new byte[] {6, 7, 8, 9});
    byte[] joined = Parts.join(parts).array();
    assertThat(Parts.split(ByteBuffer.wrap(joined))).containsExactlyElementsOf(parts);

    byte[] bytes = Damage.spoil(joined, new Random(seed));
    try {
      assertThat(Parts.join(Parts.split(ByteBuffer.wrap(bytes))).array()).hasSameSizeAs(bytes);
    } catch (MalformedException refusal) {
      assertThat(refusal).message().isNotBlank();
    }
  }

  private static BaselinedProof read(byte[] file) throws IOException {
    return (BaselinedProof) ProofSystems.readFinalProof(new ByteArrayInputStream(file));
  }

  private static StarkBaseline readBaseline(byte[] file) throws IOException {
    return StarkBaseline.read(new ByteArrayInputStream(file));
  }
}
