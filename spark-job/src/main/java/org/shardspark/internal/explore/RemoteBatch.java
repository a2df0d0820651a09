package org.shardspark.internal.explore;

import java.io.Serializable;
import java.net.URI;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.SerializableConfiguration;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.storage.HadoopFolder;

/** What a task needs to open the very batch that the driver has seen. */
public record RemoteBatch(URI uri, String digest, SerializableConfiguration hadoop)
    implements Serializable {
  public static RemoteBatch of(JavaSparkContext spark, HadoopFolder folder) {
    return new RemoteBatch(
        folder.uri(),
        Batch.digestOf(folder),
        new SerializableConfiguration(spark.hadoopConfiguration()));
  }

  public Batch open() {
    HadoopFolder folder = HadoopFolder.at(uri, hadoop.value());
    Batch batch = Batch.open(folder);
    if (!batch.digest().equals(digest)) {
      throw new BadInputException(folder + " has become another batch. Open it again.");
    }
    return batch;
  }
}
