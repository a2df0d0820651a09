package org.shardspark.internal.program;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.bridge.BridgeFinder;
import org.shardspark.internal.bridge.BridgeKey;
import org.shardspark.internal.bridge.VmConfig;
import org.shardspark.internal.folder.TrustedMachine;
import org.shardspark.internal.system.BridgeProgram;
import org.shardspark.internal.system.MachineIdentity;

/** The machine of a verifier's own {@code openvm.toml}, which OpenVM's bridge derives. */
public final class ConfiguredMachine {
  private static final String SYSTEM = "openvm";

  /** The bridge learns them only with a program. */
  private static final BridgeProgram.Sizes NO_SIZES = new BridgeProgram.Sizes(0, 0);

  private ConfiguredMachine() {}

  /** {@code bridge} is its location, if the user has named one. */
  public static TrustedMachine of(VmConfig config, @Nullable String bridge) {
    return TrustedMachine.configured(config.name(), height -> identify(config, bridge, height));
  }

  private static MachineIdentity identify(VmConfig config, @Nullable String bridge, int height) {
    String file =
        Objects.requireNonNullElseGet(bridge, () -> BridgeFinder.ofThisProcess().find(SYSTEM));
    try (Bridge process =
        Bridge.start(new BridgeKey(DryRun.localFile(file), SYSTEM, "", NO_SIZES, 0))) {
      return process.identify(config, height);
    }
  }
}
