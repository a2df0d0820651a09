package org.shardspark.internal.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Node;
import org.shardspark.internal.air.Op;
import org.shardspark.internal.report.JsonReport;

class ExpressionsTest {
  private final List<Node> nodes = new ArrayList<>();
  private final int x = add(Op.MAIN, 0, 0);
  private final int y = add(Op.MAIN_NEXT, 1, 0);

  @Test
  void usesNamesWhereThereAreAnyAndOnlyTheParenthesesThatMatter() {
    int sum = add(Op.ADD, x, add(Op.SUB, y, add(Op.PUBLIC, 0, 0)));
    int product = add(Op.MUL, add(Op.TRANSITION, 0, 0), add(Op.MUL, sum, add(Op.NEG, x, 0)));

    assertThat(write(add(Op.SUB, product, add(Op.SUB, add(Op.PREPROCESSED_NEXT, 0, 0), x))))
        .isEqualTo("transition * (x + next(main[1]) - pc) * -x - (next(table) - x)");
  }

  @Test
  void constantsAreSmallWhereTheyCanBe() {
    List<Integer> constants =
        Stream.of(0, 65536, BABY_BEAR.negate(3), BABY_BEAR.inverse(256))
            .map(value -> add(Op.CONST, value, 0))
            .toList();

    assertThat(expressions().ofTuple(constants)).isEqualTo("[0, 65536, -3, 2^-8]");
  }

  @Test
  void aDeepSumKeepsItsTop() {
    int sum = x;
    for (int term = 0; term < 100_000; term++) {
      sum = add(Op.ADD, sum, x);
    }

    assertThat(write(add(Op.SUB, sum, y)))
        .startsWith("... + x + x")
        .endsWith("+ x - next(main[1])")
        .hasSizeBetween(390, 400);
  }

  @Test
  void sharingDoesNotMultiplyTheText() {
    int doubled = x;
    for (int level = 0; level < 200; level++) {
      doubled = add(Op.ADD, doubled, doubled);
    }

    assertThat(write(doubled)).hasSizeLessThanOrEqualTo(400);
    assertThat(expressions().ofTuple(Collections.nCopies(1000, doubled)))
        .endsWith(", ...]")
        .hasSizeLessThan(810);
  }

  @Test
  void aNameCannotAddALineOrDriveATerminal() {
    FailedConstraint failure =
        new FailedConstraint(0, "a\nb", 1, 2, "\033[2J%s", "x", 5, List.of(), 0);
    CheckReport report =
        new CheckReport(
            BABY_BEAR.p(),
            1,
            List.of(0),
            List.of(failure),
            List.of(),
            List.of(),
            List.of(),
            List.of());

    assertThat(report.text())
        .startsWith("Shard 0: Constraint 2 (?[2J%s) fails on row 1 of chip a?b: it is 5, not 0.\n");
  }

  @Test
  void smallNegativeCellsAreShownAsSuchAndStoredAsTheyAre() {
    int p = BABY_BEAR.p();
    List<Integer> cells = List.of(p - 1, p - 100_000_000, 1 << 30);
    FailedConstraint failure =
        new FailedConstraint(
            0, "a", 1, 2, "", "x", 5, List.of(new FailedConstraint.Read("x", p - 7)), 1);
    UnbalancedTuple.Side none = new UnbalancedTuple.Side(0, List.of());
    UnbalancedTuple tuple = new UnbalancedTuple(0, 0, "", cells, 1, none, none);
    CheckReport report =
        CheckReport.EMPTY.plus(
            new CheckReport(
                p,
                1,
                List.of(0),
                List.of(failure),
                List.of(tuple),
                List.of(),
                List.of(),
                List.of()));

    assertThat(report.text()).contains("with x = -7", "[-1, -100000000, 1073741824]");
    assertThat(JsonReport.of("shardspark-check", report).toString())
        .contains("\"value\":" + (p - 7), "\"values\":[" + (p - 1), "\"modulus\":" + p);
  }

  private int add(Op op, int a, int b) {
    nodes.add(new Node(op, a, b));
    return nodes.size() - 1;
  }

  private String write(int node) {
    return expressions().of(node);
  }

  private Expressions expressions() {
    Air air = new Air(BABY_BEAR, nodes, List.of(), List.of());
    Chip chip =
        new Chip("Chip", 1, 2, air, new Chip.ColumnNames(List.of("table"), List.of("x", "")));
    return new Expressions(new Member(chip, List.of(0), List.of("pc")));
  }
}
