package org.shardspark.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.Plan;

class PlanTest {
  private static final String RECIPES =
      """
      "cycles": 5000000000,
      "shards": [
        {"calls": [{"file": "calls-1-9.bin", "start": 0, "end": 4}], "defers": []},
        {"checkpoint": "checkpoint-1.bin", "calls": [], "defers": ["calls-1-9.bin"]},
        {"memory": "memory-0.bin", "calls": [], "defers": []}
      ]}
      """;

  @Test
  void hasEachShardsFiles() throws IOException {
    Plan plan = open(text().getBytes(UTF_8));

    assertThat(plan.cycles()).isEqualTo(5_000_000_000L);
    assertThat(plan.shards())
        .containsExactly(
            new Plan.Recipe(false, List.of(), List.of("calls-1-9.bin"), List.of()),
            new Plan.Recipe(true, List.of("checkpoint-1.bin"), List.of(), List.of("calls-1-9.bin")),
            new Plan.Recipe(false, List.of("memory-0.bin"), List.of(), List.of()));
    assertThat(plan.shardThatDefers("calls-1-9.bin")).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"../memory-0.bin", "/memory-0.bin", "file:memory-0.bin", "manifest.json"})
  void refusesANameThatExecutionDoesNotWrite(String name) {
    byte[] edited = text().replace("memory-0.bin", name).getBytes(UTF_8);

    assertThatThrownBy(() -> open(edited))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("the name of a file of the plan");
  }

  @Property(seed = "1", tries = 1000)
  void anyBytesGiveAPlanOrASentence(@ForAll long seed) {
    byte[] spoilt = DecoderFuzzTest.spoil(text().getBytes(UTF_8), new Random(seed));

    Throwable thrown = catchThrowable(() -> open(spoilt));

    if (thrown != null) {
      assertThat(thrown)
          .isInstanceOf(BadInputException.class)
          .hasMessageStartingWith("Cannot read edited/");
    }
  }

  private static String text() {
    String index = new String(Cubes.bytes(FileNames.BATCH_INDEX), UTF_8);
    String digests = index.substring(0, index.indexOf("\"shards\""));
    return digests.replace("shardspark-batch", "shardspark-plan") + RECIPES;
  }

  private static Plan open(byte[] plan) throws IOException {
    return Plan.open(EditedFolder.cubes().with(FileNames.PLAN, plan));
  }
}
