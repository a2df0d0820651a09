package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.Input;
import org.shardspark.ProofFile;
import org.shardspark.Trust;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.openvm.compressed.MachineCommit;
import org.shardspark.internal.openvm.compressed.StarkBaseline;
import org.shardspark.internal.sp1.testing.StoredCompressed;
import org.shardspark.internal.testing.machines.Segments;
import org.shardspark.internal.testing.machines.StoredStark;

/** Verifying OpenVM's compressed proof, with no bridge. */
class StarkFileIT {
  private static final StarkBaseline BASELINE = StoredStark.baseline();
  private static final String ANOTHER_PROGRAM = "0x" + "0".repeat(64);

  @TempDir Path work;

  @Test
  void aBaselineOrTheKeyOfAProgramWithoutExtensionsServes() throws IOException {
    String output =
        HexFormat.of().formatHex(Files.readAllBytes(Segments.EXAMPLE.resolve(FileNames.OUTPUT)));
    for (List<Object> trust :
        List.of(
            List.<Object>of("--baseline", StoredStark.BASELINE),
            List.<Object>of("--program-key", BASELINE.programKey()),
            List.<Object>of("--key", Segments.EXAMPLE.resolve(FileNames.KEY)))) {
      assertThat(verify(trust).expect(0).out())
          .contains("compressed proof at 100 bits", BASELINE.programKey(), output, "RV32IM");
    }
  }

  @Test
  void theBaselineBesideAProofIsNotTrusted() {
    verify().expect(2, "Anyone can prove some program", "--baseline");
  }

  @Test
  void anotherProgramOrMachineIsExitOne() throws IOException {
    MachineCommit own = BASELINE.machine();
    MachineCommit another = new MachineCommit(own.leaf(), own.leaf(), own.internalForLeaf());
    Path file =
        Files.write(
            work.resolve("b.json"), StarkBaseline.usual(BASELINE.program(), another).encode());

    verify("--baseline", file).expect(1, "another machine");
    verify("--program-key", ANOTHER_PROGRAM).expect(1, "another program");
  }

  @Test
  void aMistakenFileIsExitTwo() throws IOException {
    Path ofSp1 = Files.write(work.resolve(FileNames.PROOF), StoredCompressed.bytes());
    List<Object> baseline = List.of("--baseline", StoredStark.BASELINE);

    verify("--baseline", work.resolve("none.json")).expect(2, "none.json", "cargo openvm commit");
    verify(baseline, "--program-key", ANOTHER_PROGRAM).expect(2, "name different programs");
    shardspark("verify", StoredStark.BASELINE, baseline).expect(2, "no proof of OpenVM's");
    shardspark("verify", ofSp1, baseline).expect(2, "has no baseline");
    shardspark("verify", work.resolve(FileNames.STARK_PROOF), baseline).expect(2, "is missing");
  }

  @Test
  void theApiTakesABaselineInMemory() throws IOException {
    Trust trust = Trust.zkVms().withBaseline(Input.of(BASELINE.encode()));
    ProofFile proof =
        ProofFile.verify(Files.readAllBytes(StoredStark.PROOF), trust, new Configuration());

    assertThat(proof.programKey()).isEqualTo(BASELINE.programKey());
    assertThat(Segments.EXAMPLE.resolve(FileNames.OUTPUT))
        .hasBinaryContent(proof.output().orElseThrow());
  }

  private static Outcome verify(Object... options) {
    return shardspark("verify", StoredStark.PROOF, List.of(options));
  }
}
