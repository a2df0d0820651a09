package org.shardspark;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.shardspark.internal.check.CheckReport;
import org.shardspark.internal.check.FailedConstraint;

/** A constraint that is not zero on one row. */
public final class Violation {
  private final FailedConstraint found;
  private final CheckReport report;

  Violation(FailedConstraint found, CheckReport report) {
    this.report = report;
    this.found = found;
  }

  public int shard() {
    return found.shard();
  }

  /** Empty for one of SP1's rules on public values. */
  public String chip() {
    return found.chip();
  }

  public int row() {
    return found.row();
  }

  /** Its index in the chip. */
  public int constraint() {
    return found.constraint();
  }

  /** Empty if it has none. */
  public String name() {
    return found.name();
  }

  /** With {@code ...} for the deepest parts of a long one. */
  public String expression() {
    return found.expression();
  }

  /** What the expression is in place of zero, between −p/2 and p/2. */
  public int value() {
    return found.value();
  }

  /** The first cells, selectors and public values that it reads, by their names in it. */
  public Map<String, Integer> reads() {
    Map<String, Integer> reads = new LinkedHashMap<>();
    found.reads().forEach(read -> reads.put(read.name(), report.shown(read.value())));
    return Collections.unmodifiableMap(reads);
  }

  /** How many it reads in all. */
  public int readCount() {
    return found.readCount();
  }
}
