package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.bridge.BridgeKey;
import org.shardspark.internal.bridge.VmConfig;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.openvm.KnownMachines;
import org.shardspark.internal.sp1.compressed.RecursionMachines;
import org.shardspark.internal.system.BridgeProgram;
import org.shardspark.internal.system.MachineIdentity;
import org.shardspark.internal.testing.machines.Segments;

/** A bridge that wrote another byte in its machine file would make proofs that nobody accepts. */
class KnownZkVmIT {
  @TempDir Path work;

  @Test
  void sp1sExportIsKnown() throws IOException {
    Bridge.orSkip().export("fibonacci", input(), batch(), Map.of()).expect(0);

    assertKnownAs("SP1 6.10.0 RISC-V");
  }

  @Test
  void theJarHasTheRecursionMachinesThatTheBridgeWrites() throws IOException {
    Commands.program(Bridge.orSkip().program(), "machines", work).expect(0);

    for (String name : List.of("compress.json.gz", "shrink.json.gz", "wrap.json.gz")) {
      try (InputStream inJar =
              new GZIPInputStream(RecursionMachines.class.getResourceAsStream(name));
          InputStream written = new GZIPInputStream(Files.newInputStream(work.resolve(name)))) {
        assertThat(inJar).as(name).hasSameContentAs(written);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {19, 20, 21, 22, 23, 24})
  void openVmsExportIsKnownAtEveryStackingHeight(int logHeight) throws IOException {
    Commands.program(
            OpenVmBridge.orSkip().program(),
            "export",
            "--elf=" + Segments.EXAMPLE.resolve("guest.elf"),
            "--stdin=" + input(),
            "--out=" + batch(),
            "--log-stacking-height=" + logHeight)
        .expect(0);

    assertKnownAs("OpenVM 2.0.2 RV32IM");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "keccak",
        "sha2",
        "bigint",
        "keccak sha2",
        "keccak bigint",
        "sha2 bigint",
        "keccak sha2 bigint"
      })
  void openVmsExtensionsWithoutModuliAreKnownAtTheDefaultHeight(String extensions) {
    String toml = ("rv32i rv32m io " + extensions).replaceAll("(\\w+) ?", "[app_vm_config.$1]\n");
    BridgeKey key =
        new BridgeKey(
            OpenVmBridge.orSkip().program(), "openvm", "", new BridgeProgram.Sizes(0, 0), 0);
    try (var bridge = org.shardspark.internal.bridge.Bridge.start(key)) {
      MachineIdentity machine = bridge.identify(new VmConfig("openvm.toml", toml), 24);

      int[] words = machine.preHash().stream().mapToInt(Integer::intValue).toArray();
      assertThat(KnownMachines.has(machine.digest(), Digest.read(words, 0)))
          .as(machine.toString())
          .isTrue();
    }
  }

  private void assertKnownAs(String name) {
    assertThat(shardspark("inspect", batch(), "--json").expect(0).out())
        .containsIgnoringWhitespaces("\"machine\": \"" + name + "\"", "\"knownZkVm\": true");
  }

  private Path input() throws IOException {
    return Files.writeString(work.resolve("input"), "1");
  }

  private Path batch() {
    return work.resolve("batch");
  }
}
