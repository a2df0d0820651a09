package org.shardspark.internal.gnark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.bridge.CircuitKey;
import org.shardspark.internal.device.DeviceChoice;
import org.shardspark.internal.device.Devices;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.program.ShippedBridge;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.settings.TestSettings;
import org.shardspark.internal.split.Reducer;
import org.shardspark.internal.storage.OutputFolder;
import org.shardspark.internal.storage.ProofWriter;
import org.shardspark.internal.storage.RunId;
import org.shardspark.internal.warm.Warm;
import org.shardspark.internal.work.Steps;
import org.shardspark.internal.work.Timeline;
import org.shardspark.internal.work.Watchdog;
import org.shardspark.internal.work.Wire;
import org.shardspark.internal.work.Worker;

/** The real bridge on SP1's sample wrap proof, with the stand-in for Docker of its own tests. */
class ProveWithGnarkTest {
  private static final Path ROOT = Path.of(System.getProperty("shardspark.root"));
  private static final Path FIXTURES = ROOT.resolve("bridges/sp1/tests/gnark");
  private static final byte[] SAMPLE_OUTPUT = {55, 0, 0, 0, 89, 0, 0, 0};

  @TempDir Path home;
  @TempDir Path out;

  private final Worker worker =
      new BridgeOnly(
          TestSettings.ON_THE_CPU,
          new Configuration(),
          new Steps(
              () -> false,
              0,
              new Watchdog(TestSettings.ON_THE_CPU.stepTimeout()),
              new Timeline(Instant.now())),
          new Warm(new Devices(key -> unused())));

  @BeforeEach
  void makeADevelopmentSetup() throws IOException {
    String bridge = System.getProperty("shardspark.bridge", "");
    assumeTrue(!bridge.isEmpty(), "-Dshardspark.bridge does not name shardspark-sp1");
    Files.writeString(
        home.resolve("bridge"),
        "#!/bin/sh\nSTAND_IN='%s' PATH='%s':$PATH exec '%s' serve\n"
            .formatted(home, FIXTURES, ROOT.resolve(bridge)));
    assertThat(home.resolve("bridge").toFile().setExecutable(true)).isTrue();
    Files.copy(FIXTURES.resolve("groth16_vk.bin"), home.resolve("groth16_vk.bin"));
    Files.writeString(home.resolve("groth16_pk.bin"), "unread");
    Files.writeString(home.resolve("groth16_circuit.bin"), "unread");
    Files.writeString(home.resolve("SP1VerifierGroth16.sol"), "\"v6.1.0\" 0x" + keyDigest());
    Files.copy(FIXTURES.resolve("groth16.answer"), home.resolve("prove.answer"));
    Files.writeString(home.resolve("verify.answer"), "OK");
  }

  @AfterEach
  void endTheBridge() {
    worker.warm().closeIdle();
  }

  @Test
  void theCheckWarnsOfADevelopmentSetupAndRefusesMissingFiles() throws IOException {
    Circuits circuits = circuits(Snark.GROTH16);
    CircuitKey key = new CheckCircuits(bridge(), circuits).run(worker);

    assertThat(Wire.decode(Wire.encode(key), CircuitKey.class))
        .isEqualTo(new CircuitKey(keyDigest(), false));
    assertThat(circuits.warning(key).orElseThrow()).contains("development setup");
    assertThat(circuits.warning(new CircuitKey(keyDigest(), true))).isEmpty();
    assertThatThrownBy(() -> new CheckCircuits(bridge(), circuits(Snark.PLONK)).run(worker))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("plonk_vk.bin is missing");
  }

  @Test
  void keepsAProofThatVerifiesAndReplacesOneThatWasCutShort() throws IOException {
    writeTheSample(out.resolve(FileNames.WRAP));
    Files.write(out.resolve(FileNames.OUTPUT), SAMPLE_OUTPUT);
    Files.writeString(out.resolve(OutputFolder.BATCH_DIGEST), "run\n");
    ProveWithGnark work =
        new ProveWithGnark(
            bridge(), circuits(Snark.GROTH16), new ProofWriter(out.toUri(), "run", RunId.fresh()));
    Path file = out.resolve(FileNames.GROTH16);

    assertThat(work.run(worker).published()).isFalse();
    byte[] proof = Files.readAllBytes(file);
    work.run(worker);
    assertThat(Files.readAllLines(home.resolve("calls"))).containsOnlyOnce("prove");

    Files.write(file, Arrays.copyOf(proof, proof.length / 2));
    work.run(worker);
    assertThat(file).hasBinaryContent(proof);
  }

  private ShippedBridge bridge() {
    return new ShippedBridge("sp1", home.resolve("bridge").toString());
  }

  private Circuits circuits(Snark system) {
    return new Circuits(system, home.toString());
  }

  private static String keyDigest() throws IOException {
    return DigestUtils.sha256Hex(Files.readAllBytes(FIXTURES.resolve("groth16_vk.bin")));
  }

  private static void writeTheSample(Path wrap) throws IOException {
    String cargo =
        Objects.requireNonNullElse(
            System.getenv("CARGO_HOME"), System.getProperty("user.home") + "/.cargo");
    Path sources = Path.of(cargo, "registry/src");
    assumeTrue(Files.isDirectory(sources), "Cargo has not unpacked SP1's crates here");
    try (Stream<Path> found =
            Files.find(sources, 2, (at, any) -> at.endsWith("sp1-prover-6.10.0"));
        OutputStream file = Files.newOutputStream(wrap)) {
      Path crate = found.findAny().orElseThrow();
      Files.copy(crate.resolve("wrap_vk.bin"), file);
      Files.copy(crate.resolve("wrapped_proof.bin"), file);
    }
  }

  private static <T> T unused() {
    throw new AssertionError("The hand-over needs only a bridge and the storage.");
  }

  private record BridgeOnly(Settings settings, Configuration hadoop, Steps steps, Warm warm)
      implements Worker {
    @Override
    public DeviceChoice device() {
      return unused();
    }

    @Override
    public Reducer members() {
      return unused();
    }

    @Override
    public String executorId() {
      return unused();
    }

    @Override
    public String describe() {
      return unused();
    }

    @Override
    public Path shipped(String name) {
      return unused();
    }

    @Override
    public ToLongFunction<String> mailbox(String name) {
      return unused();
    }
  }
}
