package org.shardspark;

import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.shardspark.internal.explore.Summary;

/**
 * The sizes of a batch or of a folder of proofs, and how the proofs were made.
 *
 * <pre>{@code
 * for (Inspection.Shard shard : proofs.inspect().shards()) {
 *   System.out.println(shard.executor() + " took " + shard.millis().get("prove") + " ms");
 * }
 * }</pre>
 */
public final class Inspection {
  private final Summary summary;

  Inspection(Summary summary) {
    this.summary = summary;
  }

  /** {@code "batch"} or {@code "proofs"}. */
  public String kind() {
    return summary.kind();
  }

  /** {@code "sp1"} or {@code "openvm"}. */
  public String system() {
    return summary.system();
  }

  /** Unless the machine is a {@linkplain #isKnownZkVm known one}, whoever made it chose this. */
  public String machineName() {
    return summary.machine();
  }

  /** Whether the machine is, byte for byte, SP1's or OpenVM's virtual machine. */
  public boolean isKnownZkVm() {
    return summary.knownZkVm();
  }

  public String machineDigest() {
    return summary.machineDigest();
  }

  public String keyDigest() {
    return summary.keyDigest();
  }

  /** As {@link Proofs#programKey}. */
  public Optional<String> programKey() {
    return Optional.ofNullable(summary.run().programKey());
  }

  /** As {@link Proofs#cycles}. */
  public OptionalLong cycles() {
    Long cycles = summary.run().cycles();
    return cycles == null ? OptionalLong.empty() : OptionalLong.of(cycles);
  }

  /**
   * The folder's {@code output.bin}, if it has one of at most 1,024 bytes. It is not checked;
   * {@link Proofs#output} is, and has any length.
   */
  public Optional<byte[]> output() {
    return Optional.ofNullable(summary.run().output()).map(HexFormat.of()::parseHex);
  }

  public int securityBits() {
    return summary.securityBits();
  }

  /** Where the bits come from, in words that can follow "100 bits". */
  public String securityBasis() {
    return summary.securityBasis();
  }

  /** The main cells of all shards, without padding. */
  public long cells() {
    return summary.cells();
  }

  public List<Shard> shards() {
    return summary.shards().stream().map(Shard::new).toList();
  }

  /** All of it at once, as {@code shardspark inspect --json} prints it. */
  public String toJson() {
    return summary.json();
  }

  /** As {@code shardspark inspect} prints it. */
  @Override
  public String toString() {
    return summary.text();
  }

  /**
   * One shard. What says how its proof was made is empty or 0 in a batch, and for a proof that a
   * resumed job has kept.
   */
  public static final class Shard {
    private final Summary.Shard shard;

    private Shard(Summary.Shard shard) {
      this.shard = shard;
    }

    public int index() {
      return shard.shard();
    }

    public long cells() {
      return shard.cells();
    }

    /** What its proof and the key are predicted to take of a device at full speed. */
    public long memoryBytes() {
      return shard.memoryBytes();
    }

    /** The same under a budget. */
    public long leanMemoryBytes() {
      return shard.leanMemoryBytes();
    }

    public List<Chip> chips() {
      return shard.chips().stream().map(Chip::new).toList();
    }

    /** Spark's id of the executor that proved it. */
    public String executor() {
      return shard.usage().executor();
    }

    public String device() {
      return shard.device();
    }

    /** Earlier attempts at its task, and waits for a full card. */
    public int retries() {
      return shard.usage().retries();
    }

    /** How long each step took, such as {@code prove}, and each stage within that. */
    public Map<String, Double> millis() {
      return Collections.unmodifiableMap(shard.millis());
    }

    /**
     * When its task began ({@code start}), each step began, and the task ended ({@code end}), in
     * milliseconds from the job's start.
     */
    public Map<String, Double> timeline() {
      return Collections.unmodifiableMap(shard.timeline());
    }
  }

  /** One chip in one shard. */
  public static final class Chip {
    private final Summary.Table table;

    private Chip(Summary.Table table) {
      this.table = table;
    }

    public String name() {
      return table.name();
    }

    public int height() {
      return table.height();
    }

    /** Its main columns. */
    public int width() {
      return table.width();
    }

    public int preprocessedWidth() {
      return table.preprocessedWidth();
    }

    public long cells() {
      return table.cells();
    }
  }
}
