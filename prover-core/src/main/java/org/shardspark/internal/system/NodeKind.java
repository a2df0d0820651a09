package org.shardspark.internal.system;

import java.io.Serializable;
import java.util.List;

/**
 * Names a recursion program: what a bridge needs to compile it, and all that it depends on.
 *
 * @param chips those of the shard that it verifies, if it verifies one
 * @param sizes as the proof system counts them, such as the number of children
 */
public record NodeKind(String name, List<String> chips, List<Integer> sizes)
    implements Serializable {
  public NodeKind(String name, Integer... sizes) {
    this(name, List.of(), List.of(sizes));
  }
}
