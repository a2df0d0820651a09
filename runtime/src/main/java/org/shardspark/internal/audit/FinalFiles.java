package org.shardspark.internal.audit;

import java.util.List;
import java.util.Map;

/**
 * The proofs of the whole run that lie beside a folder's core proofs.
 *
 * @param unchecked what each file holds that takes SP1's own tools, or the caller's baseline
 */
public record FinalFiles(List<String> verified, Map<String, String> unchecked) {
  public static final FinalFiles NONE = new FinalFiles(List.of(), Map.of());
}
