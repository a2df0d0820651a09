package org.shardspark;

import java.util.List;
import org.shardspark.internal.check.CheckReport;
import org.shardspark.internal.check.UnbalancedTuple;

/**
 * A tuple that a shard does not receive as often as it sends it. A send with a negative
 * multiplicity counts as a receive, and the other way round.
 */
public final class Imbalance {
  private final UnbalancedTuple found;
  private final CheckReport report;

  Imbalance(UnbalancedTuple found, CheckReport report) {
    this.report = report;
    this.found = found;
  }

  public int shard() {
    return found.shard();
  }

  public int bus() {
    return found.bus();
  }

  /** Empty if it has none. */
  public String busName() {
    return found.busName();
  }

  public List<Integer> values() {
    return found.values().stream().map(report::shown).toList();
  }

  /** Its sends less its receives, between −p/2 and p/2. */
  public int surplus() {
    return found.surplus();
  }

  /** The first few. */
  public List<Use> senders() {
    return found.senders().first().stream().map(Use::new).toList();
  }

  public long senderCount() {
    return found.senders().count();
  }

  /** The first few. */
  public List<Use> receivers() {
    return found.receivers().first().stream().map(Use::new).toList();
  }

  public long receiverCount() {
    return found.receivers().count();
  }

  /** One lookup on one row. */
  public static final class Use {
    private final UnbalancedTuple.Use use;

    private Use(UnbalancedTuple.Use use) {
      this.use = use;
    }

    public String chip() {
      return use.chip();
    }

    public int row() {
      return use.row();
    }

    /** Its index in the chip. */
    public int lookup() {
      return use.lookup();
    }

    /** That of the lookup. Empty if it has none, or only its bus's. */
    public String name() {
      return use.name();
    }

    /** Above zero. */
    public int multiplicity() {
      return use.multiplicity();
    }

    /** Of the lookup's tuple. */
    public String expression() {
      return use.expression();
    }
  }
}
