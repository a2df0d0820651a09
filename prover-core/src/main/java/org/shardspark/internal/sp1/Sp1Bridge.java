package org.shardspark.internal.sp1;

import java.util.List;
import java.util.Map;
import org.shardspark.internal.prover.Sizes;
import org.shardspark.internal.system.BridgeProgram;

/** {@code bridges/sp1}. */
final class Sp1Bridge implements BridgeProgram {
  /** SP1 reads these. Left to each executor's environment, they would move the shards' ends. */
  private static final List<String> UNWANTED_VARIABLES =
      List.of("HEIGHT_THRESHOLD", "MINIMAL_TRACE_CHUNK_THRESHOLD", "TRACE_FILE");

  @Override
  public String name() {
    return "shardspark-sp1";
  }

  @Override
  public String zkVm() {
    return "SP1";
  }

  @Override
  public boolean wraps() {
    return true;
  }

  @Override
  public boolean splits() {
    return true;
  }

  @Override
  public int bytesAGuestByte() {
    return 4;
  }

  @Override
  public String describe(Sizes sizes) {
    return Integer.toString(sizes.shardCells());
  }

  @Override
  public void configure(Map<String, String> environment, Sizes sizes) {
    environment.keySet().removeAll(UNWANTED_VARIABLES);
    environment.put("ELEMENT_THRESHOLD", Integer.toString(sizes.shardCells()));
  }
}
