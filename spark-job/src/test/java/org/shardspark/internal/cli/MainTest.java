package org.shardspark.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands that start no Spark, and mistakes that are found before it starts. */
class MainTest {
  private static final String EXAMPLE =
      System.getProperty("shardspark.root") + "/examples/fibonacci";

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @TempDir Path work;

  @ParameterizedTest
  @CsvSource({
    "'', Missing required subcommand",
    "proof, 'proof'",
    "prove EXAMPLE, --out",
    "prove EXAMPLE --out NEW --device tpu, 'tpu'' is no device'",
    "prove EXAMPLE --out NEW --gpu-memory lots, 11g",
    "prove EXAMPLE --out NEW --properties-file NEW, cannot be read as Spark properties",
    "prove EXAMPLE --out EXAMPLE, Nothing in it was changed",
    "prove NEW --out NEW, batch.json",
    "prove EXAMPLE --out NEW --max-cycles 5, Name either a BATCH",
    "prove --stdin NEW --out NEW, Name the program with --elf",
    "prove --elf NEW --out NEW, is missing",
    "prove --elf FILE --out NEW --max-cycles 0, 1 or more",
    "prove --elf FILE --out NEW --stdin FILE --stdin-format auto, is bytes or sp1",
    "prove --elf FILE --out NEW --stdin FILE --stdin FILE --stdin-format sp1, takes one --stdin",
    "prove --elf FILE --out NEW --input 0x01, and no --input",
    "prove --elf OPENVM --out NEW --stdin FILE --stdin-format sp1, is bytes or openvm",
    "prove --elf OPENVM --out NEW --input 0x01 --stdin FILE, --input has all inputs",
    "prove --elf OPENVM --out NEW --input NEW, is missing",
    "prove --elf OPENVM --out NEW --mode wrap, no --mode wrap",
    "prove --elf OPENVM --out NEW --mode groth16, no --mode groth16",
    "prove --elf OPENVM --out NEW --split 2, cannot be split",
    "execute --elf OPENVM --proof FILE, cannot be given proofs",
    "verify EXAMPLE, manifest.json",
    "verify EXAMPLE --key NEW, Name the verifying.key",
    "check NEW, batch.json",
    "bench --runs 0, at least 1",
    "bench --device cpu --shard EXAMPLE, shard-core=batch#2",
    "bench --device cpu --shard CASE --peer NEW, cannot be read",
    "inspect NEW, Name a finished batch or proof folder"
  })
  void aMistakeIsOneLineAndExitTwo(String line, String message) {
    Map<String, String> paths =
        Map.of(
            "EXAMPLE",
            EXAMPLE,
            "CASE",
            "small=" + EXAMPLE,
            "NEW",
            work.resolve("new").toString(),
            "FILE",
            EXAMPLE + "/batch.json",
            "OPENVM",
            EXAMPLE + "/../openvm/guest.elf");
    String[] arguments =
        Stream.of(line.split(" "))
            .filter(word -> !word.isEmpty())
            .map(word -> paths.getOrDefault(word, word))
            .toArray(String[]::new);

    assertThat(run(arguments)).isEqualTo(2);
    assertThat(err.toString()).startsWith("shardspark: ").contains(message).hasLineCount(1);
    assertThat(out.toString()).isEmpty();
    assertThat(work).isEmptyDirectory();
  }

  @Test
  void verboseAddsTheStackTrace() {
    assertThat(run("check", work.toString(), "--verbose")).isEqualTo(2);
    assertThat(err.toString()).contains("\tat org.shardspark");
  }

  @Test
  void theExampleIsValid() {
    assertThat(run("check", EXAMPLE)).isZero();
    assertThat(out.toString()).startsWith("Checked 1 shard");
  }

  @Test
  void inspectGivesTheSameFiguresAsTextAndAsJson() throws IOException {
    assertThat(run("inspect", EXAMPLE, "--json")).isZero();
    JsonNode json = new ObjectMapper().readTree(out.toString());
    long cells =
        json.at("/shards/0/chips").findValues("cells").stream().mapToLong(JsonNode::asLong).sum();
    assertThat(json.get("cells").asLong()).isPositive().isEqualTo(cells);
    assertThat(json.get("securityBits").asInt()).isEqualTo(100);

    assertThat(run("inspect", EXAMPLE)).isZero();
    assertThat(out.toString())
        .contains(String.format(Locale.ROOT, "1 shard, %,d cells", cells), "100 bits");
  }

  /** The JSON is made from records, whose members a refactoring could rename. */
  @Test
  void inspectKeepsTheMembersOfItsFormat() throws IOException {
    assertThat(run("inspect", EXAMPLE, "--json")).isZero();
    JsonNode json = new ObjectMapper().readTree(out.toString());

    assertThat(members(json))
        .isEqualTo(
            "format version kind system machine knownZkVm machineDigest keyDigest"
                + " programKey output outputBytes parameters"
                + " securityBits securityBasis cells shards");
    assertThat(members(json.at("/parameters")))
        .isEqualTo(
            "maxLogRows logStackingHeight logBlowup queries lookupGrindingBits batchGrindingBits"
                + " queryGrindingBits");
    assertThat(members(json.at("/shards/0")))
        .isEqualTo("shard cells memoryBytes leanMemoryBytes chips usage");
    assertThat(members(json.at("/shards/0/chips/0")))
        .isEqualTo("name height width preprocessedWidth cells");
    assertThat(members(json.at("/shards/0/usage")))
        .isEqualTo("executor retries deviceBytes hostBytes");
  }

  private static String members(JsonNode object) {
    return String.join(" ", object.properties().stream().map(Map.Entry::getKey).toList());
  }

  private int run(String... arguments) {
    return Main.run(new PrintWriter(out), new PrintWriter(err), arguments);
  }
}
