package org.shardspark.internal.system;

import java.util.Map;

/** The program through which a proof system executes guests and builds their shards. */
public interface BridgeProgram {
  String name();

  /** Changes the variables that it would inherit, so that it cuts alike on every machine. */
  void configure(Map<String, String> environment, int shardCells, int threads);
}
