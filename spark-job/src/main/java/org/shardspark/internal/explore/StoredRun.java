package org.shardspark.internal.explore;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.RunFacts;
import org.shardspark.internal.storage.HadoopFolder;

/**
 * What a folder holds of a program's run. The program key is computed from the folder's key; the
 * rest is as it is stored, and only verifying holds the output to the proofs.
 *
 * @param output in hexadecimal, if it has at most {@link RunFacts#MAX_OUTPUT_BYTES}
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record StoredRun(
    @Nullable String programKey,
    @Nullable Long cycles,
    @Nullable String output,
    @Nullable Long outputBytes) {
  static StoredRun of(HadoopFolder folder, Optional<String> programKey, OptionalLong cycles) {
    String key = programKey.orElse(null);
    Long count = cycles.isPresent() ? cycles.getAsLong() : null;
    if (!folder.has(FileNames.OUTPUT)) {
      return new StoredRun(key, count, null, null);
    }
    try (InputStream in = folder.open(FileNames.OUTPUT)) {
      byte[] start = in.readNBytes(RunFacts.MAX_OUTPUT_BYTES + 1);
      return start.length > RunFacts.MAX_OUTPUT_BYTES
          ? new StoredRun(key, count, null, folder.size(FileNames.OUTPUT))
          : new StoredRun(key, count, HexFormat.of().formatHex(start), (long) start.length);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Reading " + folder.describe(FileNames.OUTPUT) + " failed: " + e, e);
    }
  }
}
