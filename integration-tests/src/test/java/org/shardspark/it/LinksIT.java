package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.testing.machines.OwnSample;

/** Own AIRs whose shards are one run. The second of each batch's three shards changes no value. */
class LinksIT {
  private static final Map<String, String> CAUSES_BY_ORDER =
      Map.of(
          "1 2", "the machine starts at 100",
          "0 1", "the machine ends at",
          "0 2", "was made as shard",
          "0 1 1 2", "was made as shard",
          "0 2 1", "the shard before ends at");

  @TempDir static Path shared;
  @TempDir Path work;

  @Test
  void verifyAcceptsOnlyTheWholeRunUnderEveryKindOfTrust() throws IOException {
    Path batch = OwnSample.storedBatch("steps");
    Path proofs = proofs("steps");
    List<List<Object>> trusts =
        List.of(
            List.of("--machine", batch + ".json"),
            List.of("--machine", batch.resolve(FileNames.MACHINE)),
            List.of("--key", batch.resolve(FileNames.KEY)));
    Path shorter = Folders.rearrange(proofs, work, List.of(0, 2));

    for (List<Object> trust : trusts) {
      assertThat(shardspark("verify", proofs, trust).expect(0).out())
          .contains(
              "from the machine's first values to its last",
              "Shard 1 shows opening = 130, closing = 130\n");
      shardspark("verify", shorter, trust).expect(1, "Shard 1 does not fit the run");
    }
  }

  @Test
  void checkAndProveRejectTablesThatLackTheLastShard() throws IOException {
    OwnSample whole = OwnSample.linked("steps");
    Path batch =
        new OwnSample(whole.machine(), Map.of(), whole.shards().subList(0, 1))
            .write(work.resolve("batch"));
    String cause = "it has closing = 130, and the machine ends at -20";

    shardspark("check", batch).expect(1, cause);
    Commands.prove(batch, work.resolve("proofs")).expect(1, cause);

    assertThat(work.resolve("proofs").resolve(FileNames.MANIFEST)).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"steps", "ledger"})
  void aBridgeAcceptsOnlyTheWholeRunOfTheUsersMachine(String name) throws IOException {
    Path bridge =
        name.equals("steps") ? Bridge.orSkip().program() : OpenVmBridge.orSkip().program();
    Path batch = OwnSample.storedBatch(name);
    Path proofs = proofs(name);
    Path other =
        Files.writeString(work.resolve("other.json"), OwnSample.source(name).replace("-20", "130"));

    Commands.program(bridge, "verify", "--machine", other, proofs).expect(1, "it has other links");
    for (Path machine : List.of(Path.of(batch + ".json"), batch.resolve(FileNames.MACHINE))) {
      assertThat(Commands.program(bridge, "verify", "--machine", machine, proofs).expect(0).out())
          .contains("Shard 1 shows opening = 130, closing = 130\n");
      for (Map.Entry<String, String> cause : CAUSES_BY_ORDER.entrySet()) {
        Path copy =
            Folders.rearrange(
                proofs, Files.createTempDirectory(work, "copy"), Folders.order(cause.getKey()));
        Commands.program(bridge, "verify", "--machine", machine, copy).expect(1, cause.getValue());
      }
    }
  }

  private static Path proofs(String name) {
    Path proofs = shared.resolve(name);
    if (!Files.exists(proofs)) {
      Commands.prove(OwnSample.storedBatch(name), proofs).expect(0);
    }
    return proofs;
  }
}
