package org.shardspark.internal.gpu.jit;

import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Computes a value once for each key, and keeps it while the key is in use. A thread waits only for
 * the key that it wants.
 */
public final class WeakMemo<K, V> {
  private final Function<K, V> function;
  private final Map<K, Cell> cells = Collections.synchronizedMap(new WeakHashMap<>());

  public WeakMemo(Function<K, V> function) {
    this.function = function;
  }

  public V get(K key) {
    return cells.computeIfAbsent(key, absent -> new Cell()).get(key);
  }

  private final class Cell {
    private @Nullable V value;

    synchronized V get(K key) {
      if (value == null) {
        value = function.apply(key);
      }
      return value;
    }
  }
}
