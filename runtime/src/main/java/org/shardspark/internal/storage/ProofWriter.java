package org.shardspark.internal.storage;

import java.io.Serializable;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.shardspark.internal.failure.BadInputException;

/**
 * How a run's tasks write into its {@link OutputFolder}. Before the first proof comes {@link
 * OutputFolder#BATCH_DIGEST}, which gives the folder to the batch for good. A task may outlive its
 * run, and writes nothing then unless that has happened.
 */
public record ProofWriter(URI folder, String batchDigest, RunId run) implements Serializable {
  /** Whom a folder is given to for good. */
  enum Owner {
    NOBODY,
    THIS_BATCH,
    ANOTHER_BATCH
  }

  public void publish(String name, byte[] bytes, Configuration hadoop) {
    HadoopFolder files = HadoopFolder.at(folder, hadoop);
    secure(files);
    new Publisher(files).publish(name, bytes);
  }

  /** For a proof that is random: leaves a file of up to {@code limit} bytes that will do too. */
  public void publish(
      String name, byte[] bytes, int limit, Predicate<byte[]> willDo, Configuration hadoop) {
    HadoopFolder files = HadoopFolder.at(folder, hadoop);
    secure(files);
    new Publisher(files).publish(name, bytes, limit, willDo);
  }

  /** The writer joins the claim first, so the folder is not free even if the run now gives up. */
  void secure(HadoopFolder files) {
    if (owner(files) == Owner.NOBODY) {
      Claim ofRun = claim(files);
      Claim ofWriter = ofRun.of(RunId.fresh());
      try {
        ofWriter.join();
        if (ofRun.stands() && owner(files) == Owner.NOBODY) {
          new Publisher(files)
              .publish(OutputFolder.BATCH_DIGEST, line().getBytes(StandardCharsets.US_ASCII));
          return;
        }
      } finally {
        ofWriter.release();
      }
    }
    if (owner(files) != Owner.THIS_BATCH) {
      throw new BadInputException(
          files
              + " is not the folder that this run has claimed. Leave it unchanged during the run, on storage that all executors share.");
    }
  }

  Claim claim(HadoopFolder files) {
    return new Claim(files, Claim.FOLDER, batchDigest, run);
  }

  /** A file that was cut short names nobody. */
  Owner owner(HadoopFolder files) {
    String found =
        files
            .read(OutputFolder.BATCH_DIGEST, line().length() + 1)
            .map(bytes -> new String(bytes, StandardCharsets.US_ASCII))
            .orElse("");
    if (found.length() < line().length()) {
      return Owner.NOBODY;
    }
    return found.equals(line()) ? Owner.THIS_BATCH : Owner.ANOTHER_BATCH;
  }

  private String line() {
    return batchDigest + "\n";
  }
}
