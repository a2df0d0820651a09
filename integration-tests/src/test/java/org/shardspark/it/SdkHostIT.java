package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.gpu.Gpus;
import org.shardspark.internal.service.client.Wallet;
import org.shardspark.internal.settings.Settings;

/**
 * SP1's own client and {@code serve}, on a standalone cluster. It uses the card if there is one.
 */
@EnabledIfSystemProperty(named = "shardspark.sdkHost", matches = ".+")
class SdkHostIT {
  @TempDir Path work;

  @Test
  void getsACompressedProofAndVerifiesItInBothDialectsAndPastAKill() throws IOException {
    Bridge bridge = Bridge.orSkip();
    Path signers = Files.writeString(work.resolve("signers"), new Wallet(BigInteger.ONE).address());
    String device = Gpus.visible().isEmpty() ? "cpu" : "gpu";
    List<Integer> ports = Ports.free(2);
    String url = "http://127.0.0.1:" + ports.get(0);
    Path state = work.resolve("state");
    try (StandaloneCluster cluster = new StandaloneCluster(SparkHome.embedded(), work, "8g")) {
      ProcessBuilder serve =
          cluster.launcher(
              List.of(
                  "serve", "--state", state, "--port", ports.get(0), "--http-port", ports.get(1)),
              List.of(
                  "--signers",
                  signers,
                  "--device",
                  device,
                  "--conf=" + Settings.BRIDGE + "=" + bridge.program()));
      try (Running killed = Running.start(serve)) {
        killed.awaitLog(ServedProgram.URL.pattern());
        try (Running hosted = Running.start(host(bridge, url, "hosted", 1, "100\n"))) {
          // The host's own setup of the program may take minutes.
          Running.patiently()
              .atMost(Duration.ofMinutes(15))
              .failFast(() -> assertThat(hosted.process().isAlive()).as(hosted.log()).isTrue())
              .until(() -> !BatchProgram.filesUnder(state.resolve("progress")).isEmpty());
          killed.process().destroyForcibly().onExit().join();

          try (Running successor = Running.start(serve)) {
            assertVerified(hosted.outcome());
            assertVerified(Commands.run(host(bridge, url, "network", 1, "100\n")));
            Commands.run(host(bridge, url, "hosted", 1, "no number")).expect(1, "is unexecutable");
            Commands.run(host(bridge, url, "hosted", 2, "100\n")).expect(1, "is not listed");
            assertThat(successor.log()).contains("Resuming 1 request.");
          }
        }
      }
    }
  }

  private static void assertVerified(Outcome host) {
    assertThat(host.expect(0).out())
        .contains("Verified a compressed proof.", "Output: 6400000000000000c3bf94c5a776db33");
  }

  private ProcessBuilder host(Bridge bridge, String url, String prover, int key, String input)
      throws IOException {
    ProcessBuilder host =
        new ProcessBuilder(
            Commands.strings(
                    Commands.ROOT.resolve(System.getProperty("shardspark.sdkHost")),
                    bridge.elf("fibonacci"),
                    Files.writeString(work.resolve("input"), input))
                .toList());
    host.environment()
        .putAll(
            Map.of(
                "SP1_PROVER",
                prover,
                "NETWORK_RPC_URL",
                url,
                "NETWORK_PRIVATE_KEY",
                "%064x".formatted(key)));
    return host;
  }
}
