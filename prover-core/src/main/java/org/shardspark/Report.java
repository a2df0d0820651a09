package org.shardspark;

import java.util.List;
import org.shardspark.internal.check.CheckReport;

/**
 * What a check has found: the first few findings of each kind in full, and counts of all. They are
 * ordered by shard, chip and row. A cell within 100,000,000 of the prime p is given as negative: −1
 * for p − 1.
 *
 * <pre>{@code
 * for (Violation found : batch.check().violations()) {
 *   System.out.println(found.name() + " fails on row " + found.row() + ": " + found.reads());
 * }
 * }</pre>
 */
public final class Report {
  private final CheckReport report;

  Report(CheckReport report) {
    this.report = report;
  }

  public boolean valid() {
    return report.valid();
  }

  /** How many shards were checked. */
  public int shardCount() {
    return report.shards();
  }

  /** Those with a violation or an imbalance, ascending. */
  public List<Integer> invalidShards() {
    return List.copyOf(report.invalidShards());
  }

  /** The first few. */
  public List<Violation> violations() {
    return report.constraints().stream().map(found -> new Violation(found, report)).toList();
  }

  /** The first few. */
  public List<Imbalance> imbalances() {
    return report.tuples().stream().map(found -> new Imbalance(found, report)).toList();
  }

  /** For every constraint that fails anywhere. */
  public List<ConstraintCount> constraintCounts() {
    return report.constraintCounts().stream().map(ConstraintCount::new).toList();
  }

  /** For every bus that does not balance. */
  public List<BusCount> busCounts() {
    return report.busCounts().stream().map(BusCount::new).toList();
  }

  /** Sentences on the rules across shards that are broken. */
  public List<String> brokenRules() {
    return List.copyOf(report.brokenRules());
  }

  /** As {@code shardspark check} prints it. */
  @Override
  public String toString() {
    return report.text();
  }

  /** On how many rows of all shards a constraint fails, and where it does first. */
  public static final class ConstraintCount {
    private final CheckReport.ConstraintCount count;

    private ConstraintCount(CheckReport.ConstraintCount count) {
      this.count = count;
    }

    public String chip() {
      return count.chip();
    }

    /** Its index in the chip. */
    public int constraint() {
      return count.constraint();
    }

    /** Empty if it has none. */
    public String name() {
      return count.name();
    }

    public long rows() {
      return count.rows();
    }

    public int firstShard() {
      return count.firstShard();
    }

    public int firstRow() {
      return count.firstRow();
    }
  }

  /** How many tuples of a bus do not balance. Each shard's are counted apart. */
  public static final class BusCount {
    private final CheckReport.BusCount count;

    private BusCount(CheckReport.BusCount count) {
      this.count = count;
    }

    public int bus() {
      return count.bus();
    }

    /** Empty if it has none. */
    public String busName() {
      return count.busName();
    }

    public long tuples() {
      return count.tuples();
    }
  }
}
