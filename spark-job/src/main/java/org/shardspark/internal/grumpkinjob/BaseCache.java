package org.shardspark.internal.grumpkinjob;

import java.net.URI;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.grumpkin.Element;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.storage.HadoopFile;

/**
 * Runs of checked bases that stay on a device, in Montgomery form. A job displaces those of earlier
 * jobs, the least recently used first, and never its own: a file that is too large would then push
 * out each run just before its next use. It is used in the device's turn.
 */
public final class BaseCache {
  /** Some consecutive points of a file. */
  public record Run(URI file, HadoopFile.Version version, long first, long count) {}

  private record Entry(Engine.Allocation bases, UUID lastJob) {}

  private final Engine engine;
  private final BooleanSupplier proving;
  private final Map<Run, Entry> entries = new LinkedHashMap<>();
  private int percent;
  private long bytes;

  /** It takes a percentage of the engine's room, and nothing more while the device is proving. */
  BaseCache(Engine engine, int percent, BooleanSupplier proving) {
    this.engine = engine;
    this.percent = percent;
    this.proving = proving;
  }

  /** The memory is good until the turn ends. */
  public Optional<Memory> find(Run run, UUID job) {
    Entry entry = entries.remove(run);
    if (entry == null) {
      return Optional.empty();
    }
    entries.put(run, new Entry(entry.bases(), job));
    return Optional.of(entry.bases().memory());
  }

  /** Keeps canonical points if there is room, and returns them as {@link #find} would. */
  public Optional<Memory> offer(Run run, UUID job, Memory points) {
    evict(old -> old.getKey().file().equals(run.file()) && !isCurrent(old.getKey(), run));
    long limit = proving.getAsBoolean() ? 0 : capacity() / 100 * percent - points.bytes();
    evict(old -> limit > 0 && bytes > limit && !old.getValue().lastJob().equals(job));
    if (limit <= 0 || bytes > limit || entries.containsKey(run)) {
      return find(run, job);
    }
    Engine.Allocation bases = engine.allocate(points.bytes());
    try {
      engine.convert(Element.AFFINE, Form.MONTGOMERY, points, bases.memory());
    } catch (RuntimeException e) {
      bases.close();
      throw e;
    }
    entries.put(run, new Entry(bases, job));
    bytes += points.bytes();
    return Optional.of(bases.memory());
  }

  /** The engine's room if nothing were kept. */
  long capacity() {
    return engine.room() + bytes;
  }

  void clear() {
    evict(old -> true);
  }

  /** Keeps nothing from now on. Returns whether that is a change. */
  boolean giveUp() {
    clear();
    boolean wasOn = percent > 0;
    percent = 0;
    return wasOn;
  }

  private static boolean isCurrent(Run old, Run now) {
    return old.version().equals(now.version());
  }

  private void evict(Predicate<Map.Entry<Run, Entry>> unwanted) {
    for (Iterator<Map.Entry<Run, Entry>> all = entries.entrySet().iterator(); all.hasNext(); ) {
      Map.Entry<Run, Entry> old = all.next();
      if (unwanted.test(old)) {
        bytes -= old.getValue().bases().memory().bytes();
        old.getValue().bases().close();
        all.remove();
      }
    }
  }
}
