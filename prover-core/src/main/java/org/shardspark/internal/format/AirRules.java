package org.shardspark.internal.format;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.air.Node;
import org.shardspark.internal.air.Op;
import org.shardspark.internal.air.Parameters;
import org.shardspark.internal.air.PublicValueRules;

/** What the protocol asks of one {@link Air}. */
final class AirRules {
  /** Degrees saturate here, so that repeated squaring cannot overflow them. */
  private static final int TOO_HIGH = Parameters.MAX_CONSTRAINT_DEGREE + 1;

  private final String owner;
  private final Air air;
  private final int[] degrees;
  private final boolean[] readsPublic;

  private AirRules(String owner, Air air) {
    this.owner = owner;
    this.air = air;
    this.degrees = new int[air.nodes().size()];
    this.readsPublic = new boolean[degrees.length];
  }

  static void check(Chip chip, int publicValues) {
    AirRules rules = new AirRules("chip " + chip.name(), chip.air());
    rules.checkNodes(chip.preprocessedWidth(), chip.mainWidth(), publicValues);
    rules.checkConstraints();
    rules.checkLookups(MachineRules.MAX_TUPLE, true);
  }

  static void check(PublicValueRules publicValues) {
    AirRules rules = new AirRules("the public values", publicValues.air());
    rules.checkNodes(0, 0, publicValues.count());
    rules.checkConstraints();
    rules.checkLookups(publicValues.longestTuple(), false);
  }

  private void checkNodes(int preprocessedWidth, int mainWidth, int publicValues) {
    for (int i = 0; i < degrees.length; i++) {
      Node node = air.nodes().get(i);
      switch (node.op()) {
        case CONST -> require(node.a() < KOALA_BEAR.p(), "node", i, "is outside the field");
        case PUBLIC -> {
          require(node.a() < publicValues, "node", i, "reads a public value that does not exist");
          readsPublic[i] = true;
        }
        case MAIN -> checkColumn(i, node.a(), mainWidth);
        case PREPROCESSED -> checkColumn(i, node.a(), preprocessedWidth);
        case ADD, SUB, MUL -> checkOperation(i, node.op(), node.a(), node.b());
        case NEG -> checkOperation(i, node.op(), node.a(), node.a());
        default ->
            throw broken("node", i, "is " + AirJson.name(node.op()) + ", which SP1 does not have");
      }
    }
  }

  private void checkColumn(int node, int column, int width) {
    require(column < width, "node", node, "reads a column that does not exist");
    degrees[node] = 1;
  }

  private void checkOperation(int node, Op op, int a, int b) {
    require(a < node && b < node, "node", node, "reads a node that does not come before it");
    degrees[node] =
        op == Op.MUL
            ? Math.min(TOO_HIGH, degrees[a] + degrees[b])
            : Math.max(degrees[a], degrees[b]);
    readsPublic[node] = readsPublic[a] || readsPublic[b];
  }

  private void checkConstraints() {
    for (int i = 0; i < air.constraints().size(); i++) {
      int node = air.constraints().get(i);
      require(node < degrees.length, "constraint", i, "names a node that does not exist");
      require(
          degrees[node] < TOO_HIGH,
          "constraint",
          i,
          "has a degree above " + Parameters.MAX_CONSTRAINT_DEGREE);
    }
  }

  private void checkLookups(int longestTuple, boolean ofChip) {
    for (int i = 0; i < air.lookups().size(); i++) {
      Lookup lookup = air.lookups().get(i);
      require(lookup.bus() < KOALA_BEAR.p(), "lookup", i, "has a bus outside the field");
      if (lookup.values().size() > longestTuple) {
        throw broken("lookup", i, "has more than " + longestTuple + " values");
      }
      boolean inOrder = i == 0 || !lookup.send() || air.lookups().get(i - 1).send();
      require(inOrder, "lookup", i, "is a send after a receive");
      checkLookupNode(i, lookup.multiplicity(), ofChip);
      for (int node : lookup.values()) {
        checkLookupNode(i, node, ofChip);
      }
    }
  }

  private void checkLookupNode(int lookup, int node, boolean ofChip) {
    require(node < degrees.length, "lookup", lookup, "names a node that does not exist");
    require(degrees[node] <= 1, "lookup", lookup, "is not affine in the row");
    require(!(ofChip && readsPublic[node]), "lookup", lookup, "reads a public value");
  }

  private void require(boolean condition, String kind, int index, String cause) {
    if (!condition) {
      throw broken(kind, index, cause);
    }
  }

  private MalformedException broken(String kind, int index, String cause) {
    return new MalformedException(kind + " " + index + " of " + owner + " " + cause);
  }
}
