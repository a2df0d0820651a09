package org.shardspark.internal.openvm.machine;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.shardspark.internal.hash.Digest;

/**
 * What fixes a program on its machine.
 *
 * @param preHash OpenVM's digest of its own key, which starts every transcript
 * @param fixed by the name of each chip that has fixed parts and may be in a segment
 * @param start present if the segments form a chain
 */
public record VerifyingKey(Digest preHash, Map<String, Fixed> fixed, Optional<Start> start) {
  /** A chip's height, and the root of each of its fixed parts. */
  public record Fixed(int logHeight, List<Digest> roots) {}

  /** The state that the first segment starts in. */
  public record Start(int pc, Digest memoryRoot) {}

  /** None for a chip without fixed parts. */
  public List<Digest> roots(Component component) {
    Fixed parts = fixed.get(component.chip().name());
    return parts == null ? List.of() : parts.roots();
  }

  public List<Digest> cachedRoots(Component component) {
    List<Digest> roots = roots(component);
    return roots.subList(component.isPreprocessed() ? 1 : 0, roots.size());
  }
}
