package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.service.client.SdkClient;
import org.shardspark.internal.service.client.Wallet;
import org.shardspark.internal.service.proving.Faults;
import org.shardspark.internal.service.sdk.SdkKey;
import org.shardspark.internal.settings.Settings;

class ServeIT {
  @TempDir Path work;

  @Test
  void aRequestOutlivesItsDriverAndAnOperatorSeesWhatBecameOfEach() throws Exception {
    ServedProgram program = ServedProgram.in(work);
    Trap trap = BatchBridge.trapAt(work, "cut-0");
    List<Integer> ports = Ports.free(2);
    List<Object> serve = List.of(ServedProgram.serve(state(), work), "--http-port", ports.get(1));
    ProcessBuilder launcher = trap.launcher(serve, "--port", ports.get(0));
    try (SdkClient sdk =
        new SdkClient(URI.create("http://127.0.0.1:" + ports.get(0)), new Wallet())) {
      String survivor;
      try (Running killed = Running.start(launcher)) {
        killed.awaitLog(ServedProgram.URL.pattern());
        survivor = program.ask(sdk, program.batch());
        killed.runUntil(() -> trap.hasSprung() && requests(survivor).out().contains("[1/?]"));
        Commands.shardspark(serve, "--port=0").expect(2, "Another driver is serving");
        assertThat(requests().out()).containsPattern(survivor.substring(0, 16) + " +running +core");
      }
      try (Running successor = Running.start(launcher)) {
        program.assertProves(sdk.await(survivor));
        assertThat(requests("0x" + survivor).out())
            .contains("Its driver has stopped", "kept from an earlier run");
        requests(survivor, "--cancel").expect(2, "has ended already, as proved");

        String faulted = program.ask(sdk, program.faulty());
        assertThat(sdk.await(faulted).unexecutable()).isTrue();
        assertThat(requests(faulted).out()).contains("The guest has trapped.", "guest: it runs");
        assertThat(requests("--json").out())
            .contains("\"state\":\"faulted\"")
            .doesNotContain(survivor);

        trap.release();
        trap.reset();
        String held = program.ask(sdk, program.batch());
        successor.runUntil(trap::hasSprung);
        assertThat(requests(held, "--cancel").expect(0).out()).contains("cancelled");
        assertThat(sdk.await(held)).isEqualTo(new SdkClient.Ending(Optional.empty(), false));
        assertThat(state().resolve("uploads")).isEmptyDirectory();
        assertThat(successor.log()).doesNotContain(survivor, "\tat ");
      }
    }
  }

  @Test
  void sp1sOwnBridgeSavesTheCoreProofThatIsServed() throws IOException {
    Bridge bridge = Bridge.orSkip();
    Path input = Files.writeString(work.resolve("input"), "100\n");
    Path proofs = work.resolve("proofs");
    String option = "--conf=" + Settings.BRIDGE + "=" + bridge.program();
    Commands.shardspark(
            "prove", "--elf", bridge.elf("fibonacci"), "--stdin", input, "--out", proofs, option)
        .expect(0);
    bridge.save("fibonacci", proofs, work.resolve("saved")).expect(0);
    byte[] saved = Files.readAllBytes(work.resolve("saved"));
    SdkKey key = SdkKey.of(Files.readAllBytes(proofs.resolve(FileNames.KEY)));
    long cycles = Manifest.read(new LocalFolder(proofs)).run().cycles().orElseThrow();
    List<byte[]> buffers = List.of(Files.readAllBytes(input));

    ServedProgram.whileServing(
        List.of("serve", "--state", state(), option),
        sdk -> {
          byte[] elf = Files.readAllBytes(bridge.elf("fibonacci"));
          sdk.register(key, elf);

          String tooLong = sdk.request(key, buffers, Goal.Mode.CORE, cycles - 1);
          assertThat(sdk.await(tooLong).unexecutable()).isTrue();
          assertThat(Faults.causeOf(requests(tooLong, "--json").out())).isEqualTo(5);
          assertThat(
                  sdk.await(sdk.request(key, buffers, Goal.Mode.CORE, cycles))
                      .proof()
                      .orElseThrow())
              .isEqualTo(Arrays.copyOf(saved, saved.length - 1));

          // The program's setup is warm by now, so these are checked while the client waits.
          byte[] changed = key.bytes();
          changed[0] ^= 4;
          SdkKey another = SdkKey.of(changed);
          assertThatThrownBy(() -> sdk.register(another, elf))
              .hasMessageContaining("not that of the ELF");
          assertThatThrownBy(() -> sdk.register(another, Arrays.copyOf(elf, 100)))
              .hasMessageContaining("INVALID_ARGUMENT");
        });
  }

  @ParameterizedTest
  @CsvSource({
    "--host=0.0.0.0, --signers",
    "--url=https://prover.example.com, --signers",
    "--url=prover, no URL",
    "--signers=/nowhere, /nowhere",
    "--tls-key=key.pem, both --tls-cert and --tls-key",
    "--keep=30, with its unit",
    "--max-input=0, a size",
    "--port=65535, two different ports"
  })
  void aWrongOptionCostsNoClusterAndNoFolder(String option, String words) {
    Commands.shardspark("serve", "--state", state(), option).expect(2, words);

    assertThat(state()).doesNotExist();
    requests().expect(2, "is not the state of a service");
  }

  private Outcome requests(Object... arguments) {
    return Commands.shardspark("requests", "--state", state(), List.of(arguments));
  }

  private Path state() {
    return work.resolve("state");
  }
}
