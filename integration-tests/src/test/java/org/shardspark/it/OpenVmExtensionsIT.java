package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.Input;
import org.shardspark.Shardspark;
import org.shardspark.Trust;
import org.shardspark.internal.audit.ProofAudit;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFolder;

/** Programs with an {@code openvm.toml}. The bridge's own tests have their faults. */
class OpenVmExtensionsIT {
  static final Path EXAMPLES = Commands.ROOT.resolve("examples/openvm-extensions");
  private static final Path KECCAK = EXAMPLES.resolve("keccak.elf");
  private static final Path CONFIG = EXAMPLES.resolve("keccak.toml");
  private static final String KECCAK_OF_ABC =
      "4e03657aea45a94fc7d47ba826c8d667c0d1e6e33a64a036ec44f58fa12d6c45";

  private final Path bridge = OpenVmBridge.orSkip().program();
  private final String withBridge = "--conf=" + Settings.BRIDGE + "=" + bridge;
  private final List<Object> keccak =
      List.of(
          "--elf=" + KECCAK,
          "--config=" + CONFIG,
          withBridge,
          "--conf=" + Settings.LOG_STACKING_HEIGHT + "=19");

  @TempDir Path work;

  @Test
  void aVerifierMustNameTheMachineOfAnExtension() throws IOException {
    Path proofs = work.resolve("proofs");
    List<Object> prove = List.of("prove", keccak, "--input=0x01616263", "--out", proofs);
    shardspark(prove, "--device=auto").expect(0);
    String programKey = Folders.manifest(proofs).run().programKey().orElseThrow();

    assertThat(
            Commands.program(bridge, "verify", "--elf", KECCAK, "--config", CONFIG, proofs)
                .expect(0)
                .out())
        .contains(programKey, KECCAK_OF_ABC);
    List<Object> verify = List.of("verify", proofs, withBridge, "--program-key", programKey);
    Path machine = Files.copy(proofs.resolve(FileNames.MACHINE), work.resolve(FileNames.MACHINE));
    List<List<Object>> ways = List.of(List.of("--config", CONFIG), List.of("--machine", machine));
    for (List<Object> named : ways) {
      assertThat(shardspark(verify, named).expect(0).out())
          .contains(KECCAK_OF_ABC, "(OpenVM 2.0.2 RV32IM +keccak)");
    }
    shardspark(verify).expect(2, "may have chosen any constraints", "--config");
    shardspark(verify, "--key", proofs.resolve(FileNames.KEY)).expect(2, "--config");
    Path other = work.resolve("other.toml");
    Files.writeString(other, Files.readString(CONFIG) + "[app_vm_config.sha2]");
    shardspark(verify, "--config", other).expect(1, "is not that of", "other.toml");

    assertTheApiTakesItsBridgeFromTheSettings(proofs);
    assertThat(
            ProofAudit.verifyOwn(HadoopFolder.at(proofs.toString(), new Configuration()))
                .programKey())
        .as("what the API's compress ends with")
        .contains(programKey);

    Folders.editProofsMachine(proofs, text -> text.replace("\"KeccakState\"", "\"Other\""));
    ways.forEach(named -> shardspark(verify, named).expect(1, "it is another"));
  }

  private void assertTheApiTakesItsBridgeFromTheSettings(Path proofs) {
    Trust trust = Trust.zkVms().withConfig(Input.at(CONFIG.toString()));
    SparkConf conf = new SparkConf().set(Settings.BRIDGE, bridge.toString());
    try (var spark = new JavaSparkContext("local", "extensions", conf)) {
      Shardspark api = Shardspark.onContext(spark);
      assertThat(api.verify(proofs.toString(), trust).statement()).contains(KECCAK_OF_ABC);

      Shardspark misled = api.withSetting(Settings.BRIDGE, work.resolve("no-bridge").toString());
      assertThatThrownBy(() -> misled.verify(proofs.toString(), trust))
          .hasMessageContaining("no-bridge");
    }
  }

  @Test
  void theTracesOfEveryExtensionPassOurCheck() {
    Path batch = work.resolve("batch");
    Commands.program(
            bridge,
            "export",
            "--elf=" + EXAMPLES.resolve("tour.elf"),
            "--config=" + EXAMPLES.resolve("tour.toml"),
            "--log-stacking-height=21",
            "--out=" + batch)
        .expect(0);

    shardspark("check", batch).expect(0);
  }
}
