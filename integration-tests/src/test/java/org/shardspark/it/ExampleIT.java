package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.format.FileNames;

/** The README's command, at SP1's production parameters. */
class ExampleIT {
  /**
   * Of the example's one proof, on any device. It changes only when the example is exported again.
   */
  static final String PROOF_DIGEST =
      "e8c8e41aa6a252fa41b8d45b052c98f59cfaaa9023f05eeee57af305bda691a1";

  @TempDir static Path proofs;

  @BeforeAll
  static void proveThroughTheLauncher() {
    Outcome outcome =
        Commands.launcher(
            Commands.ROOT, "prove", "examples/fibonacci", "--out", proofs, "--device=cpu");

    assertThat(outcome.expect(0, "proves on the CPU", "[1/1] shard 0").out())
        .startsWith("Proved and verified 1 shard");
  }

  @Test
  void theProofIsAlwaysTheSameBytes() throws IOException {
    assertThat(Folders.contents(proofs)).containsEntry(FileNames.proof(0), PROOF_DIGEST);
  }

  @Test
  void ourVerifierAccepts() {
    shardspark("verify", proofs, "--key", Commands.EXAMPLE.resolve(FileNames.KEY)).expect(0);
  }

  @Test
  void sp1sVerifierAccepts() {
    Bridge.orSkip().verify("fibonacci", proofs).expect(0);
  }

  @Test
  void inspectShowsTheBatchsChipsAndTheTimeOfEachStage() throws IOException {
    JsonNode proved = inspect(proofs);

    assertThat(proved.get("chips")).isNotEmpty().isEqualTo(inspect(Commands.EXAMPLE).get("chips"));
    assertThat(proved.get("millis").fieldNames())
        .toIterable()
        .contains(
            "read", "prove", "commit", "logup-gkr", "zerocheck", "basefold", "verify", "write");
  }

  private static JsonNode inspect(Path folder) throws IOException {
    return new ObjectMapper()
        .readTree(shardspark("inspect", folder, "--json").expect(0).out())
        .at("/shards/0");
  }
}
