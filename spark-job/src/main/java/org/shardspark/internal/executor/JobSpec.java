package org.shardspark.internal.executor;

import java.io.Serializable;
import java.net.URI;
import java.time.Instant;
import java.util.UUID;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.shardspark.internal.storage.HadoopFolder;

/**
 * What every task of a job is told. It holds no bulk data.
 *
 * @param largestShardBytes the size of the batch's largest file
 * @param start the instant that the manifest's timelines count from
 */
public record JobSpec(
    UUID id,
    URI batch,
    String batchDigest,
    long largestShardBytes,
    URI out,
    Settings settings,
    Instant start,
    Broadcast<SerializableConfiguration> hadoop)
    implements Serializable {
  HadoopFolder batchFolder() {
    return HadoopFolder.at(batch, hadoop.value().value());
  }

  HadoopFolder outFolder() {
    return HadoopFolder.at(out, hadoop.value().value());
  }
}
