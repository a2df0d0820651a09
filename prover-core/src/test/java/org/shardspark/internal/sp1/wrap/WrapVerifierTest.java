package org.shardspark.internal.sp1.wrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.BinaryWriter;
import org.shardspark.internal.sp1.compressed.KeyPath;
import org.shardspark.internal.sp1.compressed.NodeValues;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.testing.machines.TestMachines;
import org.shardspark.internal.testing.machines.TestShard;

class WrapVerifierTest {
  @Test
  void aProofUnderAnotherKeyIsRejected() {
    TestShard shard = TestMachines.tiny().withHashing(WrapProof.HASHING);

    assertThatThrownBy(() -> WrapVerifier.verify(new WrapProof(shard.key(), shard.proveOnCpu())))
        .isInstanceOf(InvalidException.class)
        .hasMessageContaining("not SP1's wrap key");
  }

  @Test
  void anotherMachinesProofUnderTheKeyIsRejected() {
    ShardProof proof = TestMachines.tiny().withHashing(WrapProof.HASHING).proveOnCpu();

    assertThatThrownBy(() -> WrapVerifier.verify(new WrapProof(WrapVerifier.key(), proof)))
        .isInstanceOf(InvalidException.class)
        .hasMessageContaining("wrong shape");
  }

  @Test
  void theValuesOfAWholeRunPass() {
    assertThatCode(() -> WrapVerifier.checkValues(wholeRun())).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @EnumSource(
      names = {"PROGRAM_DIGEST", "OUTPUT_DIGEST", "EXIT_CODE", "KEY_ROOT", "NONCE", "DIGEST"})
  void theDigestBindsWhatAContractIsShown(NodeValues field) {
    List<Integer> values = wholeRun();
    field.of(values).set(0, 2);

    assertThatThrownBy(() -> WrapVerifier.checkValues(values))
        .isInstanceOf(InvalidException.class)
        .hasMessageContaining("not those that it committed to");
  }

  @ParameterizedTest
  @CsvSource({
    "COMPLETE_FLAG, only a part of a run",
    "EXIT_CODE, exit code 2",
    "KEY_ROOT, other keys"
  })
  void valuesUnderATrueDigestAreHeldToTheRules(NodeValues field, String cause) {
    List<Integer> values = wholeRun();
    field.of(values).set(0, 2);

    assertThatThrownBy(() -> WrapVerifier.checkValues(sealed(values)))
        .isInstanceOf(InvalidException.class)
        .hasMessageContaining(cause);
  }

  /**
   * SP1 made its sample under a tree of keys that is not the published one, which is checked last.
   */
  @Test
  @EnabledIfSystemProperty(
      named = "sp1.proverCrate",
      matches = ".+",
      disabledReason = "Needs -Dsp1.proverCrate=DIR, the unpacked crate sp1-prover")
  void sp1sSampleIsAProofUnderTheKey() throws IOException {
    Path crate = Path.of(System.getProperty("sp1.proverCrate"));
    BinaryWriter file = new BinaryWriter();
    file.bytes(Files.readAllBytes(crate.resolve("wrap_vk.bin")));
    file.bytes(Files.readAllBytes(crate.resolve("wrapped_proof.bin")));

    WrapProof sample = WrapProof.decode(file.toByteArray());

    assertThat(Arrays.mismatch(sample.encode(), file.toByteArray())).isEqualTo(-1);
    assertThatThrownBy(() -> WrapVerifier.verify(sample))
        .isInstanceOf(InvalidException.class)
        .hasMessageContaining("other keys");
  }

  private static List<Integer> wholeRun() {
    List<Integer> values = new ArrayList<>(Collections.nCopies(NodeValues.COUNT, 0));
    NodeValues.COMPLETE_FLAG.of(values).set(0, 1);
    Collections.copy(NodeValues.KEY_ROOT.of(values), KeyPath.ROOT.words());
    return sealed(values);
  }

  private static List<Integer> sealed(List<Integer> values) {
    Collections.copy(NodeValues.DIGEST.of(values), NodeValues.rootDigest(values).words());
    return values;
  }
}
