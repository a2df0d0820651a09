package org.shardspark.internal.audit;

import java.util.List;
import java.util.Map;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.storage.HadoopFolder;

/**
 * The proofs of the whole run that lie beside a folder's core proofs.
 *
 * @param unchecked what each file holds that takes SP1's own tools, or the caller's baseline
 */
public record FinalFiles(List<String> verified, Map<String, String> unchecked) {
  public static final FinalFiles NONE = new FinalFiles(List.of(), Map.of());

  /** Whoever verifies a folder goes on to use its files, so none may pass unchecked. */
  void requireAllChecked(HadoopFolder folder) {
    unchecked.forEach(
        (name, holds) -> {
          throw new BadInputException(
              "%s holds %s. That file is not verified, though the shards' proofs beside it are valid."
                  .formatted(folder.describe(name), holds));
        });
  }
}
