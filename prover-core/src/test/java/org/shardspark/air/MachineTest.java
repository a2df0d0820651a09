package org.shardspark.air;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.field.Field.BABY_BEAR;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.ownair.ChipCompiler;
import org.shardspark.internal.ownair.OwnJson;
import org.shardspark.internal.ownair.OwnMachine;

class MachineTest {
  private static final List<String> NAMES = List.of("t1", "a `b` + c", "next", "<b>9</b>");

  private final Machine.Builder builder = Machine.builder("Test");
  private final Chip chip = builder.chip("main");

  /** Each step combines earlier values, which are thereby shared, and keeps the degree at 1. */
  @Property(seed = "1", tries = 100)
  void theFileComputesWhatTheBuilderWasTold(@ForAll long seed) {
    Random random = new Random(seed);
    Machine.Builder machine = Machine.builder("Random");
    Chip main = machine.chip("main");
    List<Expression> terms = new ArrayList<>(NAMES.stream().map(main::column).toList());
    List<Integer> values = new ArrayList<>(random.ints(4, 0, KOALA_BEAR.p()).boxed().toList());
    for (int step = 0; step < 20; step++) {
      int a = terms.size() - 1 - random.nextInt(2);
      int b = random.nextInt(terms.size());
      long factor = step == 0 ? Long.MIN_VALUE : random.nextLong();
      int kind = step == 0 ? 0 : random.nextInt(4);
      terms.add(
          switch (kind) {
            case 0 -> terms.get(a).times(factor);
            case 1 -> terms.get(a).plus(terms.get(b));
            case 2 -> terms.get(b).minus(terms.get(a));
            default -> terms.get(a).negate();
          });
      values.add(
          switch (kind) {
            case 0 -> KOALA_BEAR.multiply(values.get(a), Math.floorMod(factor, KOALA_BEAR.p()));
            case 1 -> KOALA_BEAR.add(values.get(a), values.get(b));
            case 2 -> KOALA_BEAR.subtract(values.get(b), values.get(a));
            default -> KOALA_BEAR.negate(values.get(a));
          });
    }
    main.assertZero("last", terms.get(terms.size() - 1));

    assertThat(evaluate(machine.build(), values::get)).isEqualTo(values.get(values.size() - 1));
  }

  @Test
  void sharedAndDeepExpressionsStaySmall() {
    Column x = chip.column("x");
    Expression value = x;
    for (int i = 0; i < 200; i++) {
      value = value.plus(value);
    }
    for (int i = 0; i < 20_000; i++) {
      value = x.minus(value);
    }
    chip.assertZero("deep", value);
    Machine machine = builder.build();

    assertThat(machine.toJson()).hasSizeLessThan(200_000);
    assertThat(evaluate(machine, column -> 1)).isEqualTo(KOALA_BEAR.power(2, 200));
  }

  @Test
  void onlyALinkRaisesTheFilesVersion() {
    Expression opening = builder.publicValue("opening");
    Column amount = chip.column("amount");
    assertThat(builder.build().toJson()).contains("\"version\" : 1").doesNotContain("links");

    builder.link(opening, builder.publicValue("closing")).last(-3);

    assertThat(OwnJson.parse(builder.build().toJson()).links())
        .containsExactly(new OwnMachine.Link("opening", "closing", null, -3L));
    assertThatThrownBy(() -> builder.link(opening, amount))
        .hasMessageContaining("two public values");
  }

  @Test
  void aMachineIsSavedAndLoaded(@TempDir Path folder) throws IOException {
    Column n = chip.column("n");
    chip.assertZero("counts", Expression.transition().times(n.next().minus(n).minus(1)));
    chip.assertZero("ends", Expression.lastRow().times(n.minus(builder.publicValue("total"))));
    chip.receive(
        "table", "bus", Expression.firstRow(), List.of(chip.preprocessedColumn("p"), n.plus(-2)));
    builder.build().save(folder.resolve("machine.json"));
    Machine loaded = Machine.load(folder.resolve("machine.json"));

    assertThat(loaded.toJson())
        .contains("transition() * (next(n) - n - 1)", "lastRow() * (n - total)", "\"n + -2\"");
    assertThat(loaded.name()).isEqualTo("Test");
    assertThat(loaded.system()).isEqualTo("openvm");
    assertThat(loaded.modulus()).isEqualTo(BABY_BEAR.p());
    assertThatThrownBy(() -> Machine.load(folder.resolve("absent.json")))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("absent.json: it is missing");
  }

  @Test
  void whatTheSystemLacksIsRefusedByName() {
    chip.assertZero("still", chip.column("x").next());

    assertThatThrownBy(builder.system("sp1")::build)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("constraint \"still\" of chip \"main\" reads the next row");
  }

  @Test
  void aChipCannotReadAnothersColumn() {
    chip.assertZero("same", chip.column("x").minus(builder.chip("other").column("x")));

    assertThatThrownBy(builder::build).hasMessageContaining("reads a column of another chip");
  }

  private static int evaluate(Machine machine, IntUnaryOperator row) {
    Air air = ChipCompiler.compile(OwnJson.parse(machine.toJson()), KOALA_BEAR).get(0).air();
    return air.evaluate(column -> 0, row, List.of())[air.constraints().get(0)];
  }
}
