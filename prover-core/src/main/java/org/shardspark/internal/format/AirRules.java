package org.shardspark.internal.format;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.air.Node;
import org.shardspark.internal.air.Op;

/** What every proof system asks of one {@link Air}, and the facts that its own rules need. */
public final class AirRules {
  private final String owner;
  private final Air air;
  private final int maxDegree;
  private final int[] degrees;
  private final boolean[] readsPublic;

  private AirRules(String owner, Air air, int maxDegree) {
    this.owner = owner;
    this.air = air;
    this.maxDegree = maxDegree;
    this.degrees = new int[air.nodes().size()];
    this.readsPublic = new boolean[degrees.length];
  }

  /** Checks the nodes and the constraints of a chip. */
  public static AirRules check(Chip chip, int publicValues, int maxDegree) {
    AirRules rules = new AirRules("chip " + chip.name(), chip.air(), maxDegree);
    rules.checkNodes(chip.preprocessedWidth(), chip.mainWidth(), publicValues);
    rules.checkConstraints();
    rules.checkNames(publicValues);
    rules.checkNames("columns", chip.columnNames().main(), chip.mainWidth());
    rules.checkNames(
        "preprocessedColumns", chip.columnNames().preprocessed(), chip.preprocessedWidth());
    return rules;
  }

  /** The same for an AIR that has no columns. */
  public static AirRules checkPublic(Air air, int publicValues, int maxDegree) {
    AirRules rules = new AirRules("the public values", air, maxDegree);
    rules.checkNodes(0, 0, publicValues);
    rules.checkConstraints();
    rules.checkNames(publicValues);
    return rules;
  }

  /** Checks that a lookup is short enough and names nodes, and returns them. */
  public List<Integer> lookupNodes(int index, int longestTuple) {
    Lookup lookup = air.lookups().get(index);
    if (lookup.values().size() > longestTuple) {
      throw broken("lookup", index, "has more than " + longestTuple + " values");
    }
    List<Integer> nodes = new ArrayList<>(lookup.values());
    nodes.add(0, lookup.multiplicity());
    for (int node : nodes) {
      require(node < degrees.length, "lookup", index, "names a node that does not exist");
    }
    return nodes;
  }

  /** A degree above the limit counts as one above it, so repeated squaring cannot overflow. */
  public int degree(int node) {
    return degrees[node];
  }

  public boolean readsPublic(int node) {
    return readsPublic[node];
  }

  public void require(boolean condition, String kind, int index, String cause) {
    if (!condition) {
      throw broken(kind, index, cause);
    }
  }

  public MalformedException broken(String kind, int index, String cause) {
    return new MalformedException(kind + " " + index + " of " + owner + " " + cause);
  }

  private void checkNodes(int preprocessedWidth, int mainWidth, int publicValues) {
    for (int i = 0; i < degrees.length; i++) {
      Node node = air.nodes().get(i);
      switch (node.op()) {
        case CONST -> require(node.a() < air.field().p(), "node", i, "is outside the field");
        case PUBLIC -> {
          require(node.a() < publicValues, "node", i, "reads a public value that does not exist");
          readsPublic[i] = true;
        }
        case MAIN, MAIN_NEXT -> checkColumn(i, node.a(), mainWidth);
        case PREPROCESSED, PREPROCESSED_NEXT -> checkColumn(i, node.a(), preprocessedWidth);
        case FIRST_ROW, LAST_ROW, TRANSITION -> degrees[i] = 1;
        case ADD, SUB, MUL -> checkOperation(i, node.op(), node.a(), node.b());
        case NEG -> checkOperation(i, node.op(), node.a(), node.a());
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
            ? Math.min(maxDegree + 1, degrees[a] + degrees[b])
            : Math.max(degrees[a], degrees[b]);
    readsPublic[node] = readsPublic[a] || readsPublic[b];
  }

  private void checkNames(int publicValues) {
    checkNames("constraintNames", air.constraintNames(), air.constraints().size());
    checkNames("publicValueNames", air.publicValueNames(), publicValues);
  }

  private void checkNames(String member, List<String> names, int count) {
    MalformedException.require(
        names.isEmpty() || names.size() == count,
        "%s of %s has %d names in place of %d".formatted(member, owner, names.size(), count));
  }

  private void checkConstraints() {
    for (int i = 0; i < air.constraints().size(); i++) {
      int node = air.constraints().get(i);
      require(node < degrees.length, "constraint", i, "names a node that does not exist");
      if (degrees[node] > maxDegree) {
        throw broken("constraint", i, "has a degree above " + maxDegree);
      }
    }
  }
}
