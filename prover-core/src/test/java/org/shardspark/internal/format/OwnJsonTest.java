package org.shardspark.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.OwnBatch;
import org.shardspark.internal.ownair.ChipCompiler;
import org.shardspark.internal.ownair.OwnJson;
import org.shardspark.internal.ownair.OwnMachine;
import org.shardspark.internal.testing.Damage;
import org.shardspark.internal.testing.machines.OwnSample;

/** The file in which users write their machines. */
class OwnJsonTest {
  private static final String SYMBOLS = "x1(`)^*+- \"\\{}[],:";

  @ParameterizedTest
  @ValueSource(strings = {"cubes", "fibonacci", "ledger", "steps"})
  void aMachineSurvivesPrinting(String name) {
    OwnMachine machine = OwnSample.stored(name);

    assertThat(OwnJson.parse(OwnJson.print(machine))).isEqualTo(machine);
  }

  @Test
  void aFileMayComeFromWindows() throws IOException {
    assertThat(OwnJson.parse("\uFEFF" + cubes().replace("\n", "\r\n")))
        .isEqualTo(OwnSample.stored("cubes"));
  }

  @ParameterizedTest
  @CsvSource({
    "x - y - 1, -3",
    "x - (y - 1), -1",
    "x + y * 2, 13",
    "-x^2, -9",
    "(-x)^2 - -y, 14",
    "x^7 - y^0, 2186",
    "`x` * 0x1F, 93",
    "2^31 - 2^24 + 2, 1",
    "2130706433000000000000000000004, 4"
  })
  void expressionsHaveTheirUsualValues(String text, int expected) {
    Air air = ChipCompiler.compile(OwnSample.single(text), KOALA_BEAR).get(0).air();
    int[] values = air.evaluate(column -> 0, column -> column == 0 ? 3 : 5, List.of());

    assertThat(values[air.constraints().get(0)]).isEqualTo(Math.floorMod(expected, KOALA_BEAR.p()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x = y     | needs one of + - * ^ at character 3
          2x        | needs one of + - * ^ at character 2
          x / 2     | needs one of + - * ^ at character 3
          1.5       | needs one of + - * ^ at character 2
          x +       | needs a name, a number or ( at its end
          (x        | needs ) at its end
          `x        | needs a name, a number or ( at character 1
          x^256     | needs an exponent from 0 to 255 at character 3
          X         | reads "X", which is no column
          next(1)   | needs one of the chip's columns at character 6
          prev(x)   | calls a function other than next
          """)
  void aBadExpressionIsRefusedByName(String text, String cause) {
    assertThatThrownBy(() -> OwnSample.single("x", text))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("constraint \"c1\" of chip \"main\" " + cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "version": 1           | "version": 3                  | it has version 3
          "constraints"          | "constrains"                  | /chips/1/constrains must be left out, or spelt as
          "name": "constants"    | "name": "cube"                | "cube" names a constraint of chip "Würfel" twice
          ["flag"],              | ["offset"],                   | "offset" names a column, definition or public value
          ["uses"]               | []                            | chip "range table" needs a column
          "flags"                | "(anchor)"                    | is reserved
          "flags"                | "a\\u001bb"                   | no control character
          "flags"                | "a\\ud800"                    | no control character
          "x^2"                  | "cube"                        | definition "square" of chip "Würfel" reads "cube"
          "send": "echo"         | "send": "a", "receive": "b"   | either send or receive
          "values": [1]          | "values": [1, 0]              | has length 2, and the first on the bus "echo" has length 1
          "values": [1]          | "values": []                  | is 0, outside 1 to 127
          """)
  void aBadFileIsRefused(String from, String to, String cause) throws IOException {
    String json = cubes().replace(from, to);

    assertThatThrownBy(() -> OwnJson.parse(json))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "version": 2     | "version": 1        | it has links, which need "version": 2
          "end": "closing" | "end": "balance"    | a link names "balance", which is no public value
          "end": "closing" | "end": "(shard)"    | a link names "(shard)", which is no public value
          "last"           | "final"             | /links/0/final must be left out, or spelt as
          100              | 1.5                 | /links/0/first must be a whole number
          100              | -2013265921         | fixes "opening" at -2013265921, which is past
          "closing"]       | "closing", "(shards)"] | "(shards)" names a public value twice
          """)
  void aBadLinkIsRefused(String from, String to, String cause) throws IOException {
    String json = OwnSample.source("ledger").replace(from, to);

    assertThatThrownBy(() -> new OwnBatch(OwnJson.parse(json)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void nestingAndSizeHaveLimits() {
    String deepest = "(".repeat(500) + "x" + ")".repeat(500);
    String[] sums =
        IntStream.range(0, 10).mapToObj(i -> i + "+x".repeat(30_000)).toArray(String[]::new);

    assertThat(OwnSample.single(deepest, sums[0]).chips()).hasSize(1);
    assertThatThrownBy(() -> OwnSample.single("(".repeat(60_000)))
        .hasMessageContaining("more than 500 open parentheses");
    assertThatThrownBy(() -> OwnSample.single("x+".repeat(40_000)))
        .hasMessageContaining("past a limit");
    assertThatThrownBy(() -> OwnSample.single(sums))
        .hasMessageContaining("\"c8\" of chip \"main\" takes the machine past 262144");
  }

  @Property(seed = "1", tries = 2000)
  void anyFileIsLoweredOrRefused(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    byte[] bytes = OwnSample.source(seed % 2 == 0 ? "cubes" : "ledger").getBytes(UTF_8);
    if (random.nextBoolean()) {
      bytes = Damage.spoil(bytes, random);
    } else {
      bytes[random.nextInt(bytes.length)] = (byte) SYMBOLS.charAt(random.nextInt(SYMBOLS.length()));
    }
    String json = new String(bytes, UTF_8);

    assertThat(catchThrowable(() -> new OwnBatch(OwnJson.parse(json))))
        .satisfiesAnyOf(
            thrown -> assertThat(thrown).isNull(),
            thrown -> assertThat(thrown).isInstanceOf(BadInputException.class));
  }

  private static String cubes() throws IOException {
    return OwnSample.source("cubes");
  }
}
