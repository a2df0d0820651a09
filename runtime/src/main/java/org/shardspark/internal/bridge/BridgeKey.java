package org.shardspark.internal.bridge;

import java.nio.file.Path;
import org.shardspark.internal.folder.ProofSystems;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.system.BridgeProgram;

/**
 * All that a bridge's answers depend on. A process serves one program, so no guest can harm
 * another's request.
 *
 * @param system the label of the proof system
 * @param threads how many it may use, or 0 for one on each processor
 */
public record BridgeKey(
    Path file, String system, String programDigest, BridgeProgram.Sizes sizes, int threads) {
  public static BridgeKey of(Path file, String system, String programDigest, Settings settings) {
    return new BridgeKey(
        file, system, programDigest, settings.sizes(), settings.ofDevice().cpuThreads());
  }

  BridgeProgram program() {
    return ProofSystems.of(system).bridge();
  }
}
