package org.shardspark.internal.request;

import java.util.Objects;
import org.shardspark.internal.bridge.BridgeFinder;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.node.Compression;
import org.shardspark.internal.program.ShippedBridge;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.system.LayeredRecursion;
import org.shardspark.internal.system.Recursion;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Scheduler;

/** A batch or a proof folder that is fit to be compressed, with the bridge for that. */
record StoredSource(
    HadoopFolder folder,
    String system,
    String machineDigest,
    String keyDigest,
    Recursion recursion,
    String bridge) {
  /** Throws {@link BadInputException} if it is not. A bridge that must be built takes minutes. */
  static StoredSource of(
      HadoopFolder folder,
      KeyedMachine machine,
      String machineDigest,
      String keyDigest,
      Goal goal,
      Settings settings) {
    Recursion recursion = Compressing.recursionOf(machine, machineDigest, folder);
    goal.mode().requireOf(machine.system().bridge(), folder + " is of a program");
    if (recursion instanceof LayeredRecursion
        && !(folder.has(FileNames.OUTPUT) && folder.has(FileNames.OUTPUT_PATH))) {
      throw new BadInputException(
          "%s lacks %s or %s, which a compressed proof holds. Restore them, or prove the program with --elf."
              .formatted(folder, FileNames.OUTPUT, FileNames.OUTPUT_PATH));
    }
    if (!folder.has(FileNames.OUTPUT)) {
      throw Compressing.lackOfOutput(folder);
    }
    String system = machine.system().label();
    String bridge =
        Objects.requireNonNullElseGet(
            settings.bridge(), () -> BridgeFinder.ofThisProcess().find(system));
    return new StoredSource(folder, system, machineDigest, keyDigest, recursion, bridge);
  }

  /** Claims the folder, and plans the tree of so many shards. */
  Compressing begin(
      int shards,
      Goal goal,
      OutputFolder out,
      Scheduler scheduler,
      Graph graph,
      Progress progress) {
    HadoopFolder unused = out.makeWork();
    Compression compression =
        new Compression(
            new ShippedBridge(system, scheduler.ship(bridge)),
            folder.uri(),
            machineDigest,
            keyDigest);
    Compressing tree =
        new Compressing(compression, goal, out, new Unnumbered(out), graph, progress, recursion);
    tree.plan(shards);
    return tree;
  }
}
