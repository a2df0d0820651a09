package org.shardspark.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.assertj.core.api.ThrowingConsumer;
import org.shardspark.internal.cli.Main;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.service.client.SdkClient;
import org.shardspark.internal.service.client.Wallet;
import org.shardspark.internal.service.sdk.CoreProofCheck;
import org.shardspark.internal.service.sdk.SdkKey;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.system.KeyedMachine;

/** A program for a {@link BatchBridge}, as a client of {@code serve} has it. */
record ServedProgram(Path batch, Path faulty) {
  static final Pattern URL = Pattern.compile("(?<=SDK at )\\S+(?=\\s)");

  static ServedProgram in(Path folder) throws IOException {
    Path faulty = TinyRun.write(folder.resolve("faulty"), 1);
    Files.createFile(faulty.resolve(BatchBridge.FAULT));
    return new ServedProgram(
        TinyRun.write(folder.resolve("served"), 6, "out".getBytes(UTF_8)), faulty);
  }

  static List<Object> serve(Object state, Path cues) throws IOException {
    return List.of(
        "serve",
        "--state",
        state,
        "--device=cpu",
        "--master=local[2]",
        "--conf=" + Settings.BRIDGE + "=" + BatchBridge.script(cues));
  }

  /** Runs a service in this JVM while {@code client} talks to it. */
  static void whileServing(List<?> command, ThrowingConsumer<SdkClient> client) {
    StringWriter log = new StringWriter();
    String[] arguments = Commands.strings(command, "--port=0").toArray(String[]::new);
    Thread driver =
        new Thread(() -> Main.run(new PrintWriter(log), new PrintWriter(log), arguments));
    driver.start();
    try {
      Matcher url = URL.matcher("");
      Running.patiently()
          .failFast(() -> assertThat(driver.isAlive()).as("alive after:%n%s", log).isTrue())
          .until(() -> url.reset(log.toString()).find());
      try (SdkClient sdk = new SdkClient(URI.create(url.group()), new Wallet())) {
        client.accept(sdk);
      }
    } finally {
      driver.interrupt();
      Running.patiently().until(() -> !driver.isAlive());
    }
  }

  static void assertServesFrom(RemoteFolder state, Path work, List<String> options)
      throws IOException {
    ServedProgram program = in(work);
    whileServing(
        List.of(serve(state, work), options),
        sdk -> program.assertProves(sdk.await(program.ask(sdk, program.batch))));
    assertThat(Commands.shardspark("requests", "--state", state, options).expect(0).out())
        .contains("proved");
  }

  /** {@code input} is one of the two batches. Returns the id. */
  String ask(SdkClient sdk, Path input) throws IOException {
    SdkKey key = SdkKey.of(Files.readAllBytes(batch.resolve(FileNames.KEY)));
    sdk.register(key, ("\177ELF\002" + batch).getBytes(UTF_8));
    return sdk.request(key, List.of(input.toString().getBytes(UTF_8)), Goal.Mode.CORE, -1);
  }

  void assertProves(SdkClient.Ending end) {
    KeyedMachine machine = Batch.open(new LocalFolder(batch)).setup().keyedMachine();
    byte[] proof = end.proof().orElseThrow();
    CoreProofCheck.verify(proof, machine);
    for (int at : List.of(proof.length / 2, new String(proof, ISO_8859_1).lastIndexOf("out"))) {
      byte[] changed = proof.clone();
      changed[at] ^= 1;
      assertThatThrownBy(() -> CoreProofCheck.verify(changed, machine))
          .isInstanceOf(InvalidException.class);
    }
  }
}
