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
 * @param start the instant that the manifest's timelines count from
 */
public record JobSpec(
    UUID id,
    Source source,
    URI out,
    Settings settings,
    Instant start,
    Broadcast<SerializableConfiguration> hadoop)
    implements Serializable {
  Source.Shards openSource() {
    return source.open(hadoop.value().value());
  }

  HadoopFolder outFolder() {
    return HadoopFolder.at(out, hadoop.value().value());
  }
}
