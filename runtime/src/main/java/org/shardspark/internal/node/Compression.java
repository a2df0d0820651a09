package org.shardspark.internal.node;

import java.io.Serializable;
import java.net.URI;
import org.shardspark.internal.folder.ProofSystems;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.program.ShippedBridge;
import org.shardspark.internal.report.HostException;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.system.ProofSystem;
import org.shardspark.internal.system.Recursion;
import org.shardspark.internal.work.Worker;

/**
 * What every node of one run's tree needs.
 *
 * @param source the folder with the program's key and, once the program has halted, its output
 */
public record Compression(ShippedBridge bridge, URI source, String machineDigest, String keyDigest)
    implements Serializable {
  Recursion recursion(Worker worker) {
    byte[] key =
        folder(worker)
            .read(FileNames.KEY, ProofSystem.MAX_KEY_BYTES)
            .filter(bytes -> Sha256.of(bytes).equals(keyDigest))
            .orElseThrow(() -> gone(folder(worker).describe(FileNames.KEY)));
    return ProofSystems.of(bridge.system()).recursion(machineDigest, key).orElseThrow();
  }

  byte[] output(Worker worker) {
    return file(FileNames.OUTPUT, worker);
  }

  byte[] file(String name, Worker worker) {
    return folder(worker)
        .read(name, Integer.MAX_VALUE)
        .orElseThrow(() -> gone(folder(worker).describe(name)));
  }

  HadoopFolder folder(Worker worker) {
    return HadoopFolder.at(source, worker.hadoop());
  }

  static byte[] read(ProofPlace.Target file, Worker worker) {
    return file.read(worker.hadoop())
        .orElseThrow(
            () -> gone(HadoopFolder.at(file.folder(), worker.hadoop()).describe(file.name())));
  }

  private static HostException gone(String file) {
    return new HostException(
        file
            + " was removed or damaged during the run. Check the storage, and run again to resume.");
  }
}
