package org.shardspark;

import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.shardspark.internal.audit.ProofAudit;
import org.shardspark.internal.driver.ProveJob;
import org.shardspark.internal.executor.Settings;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.storage.HadoopFolder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Proves batches of zkVM shards on Spark, and verifies the proofs. A folder is a Hadoop URI or a
 * path on the default file system. Every failure is a {@link ShardsparkException}.
 */
public final class Shardspark {
  private static final Logger LOG = LoggerFactory.getLogger(Shardspark.class);

  private Shardspark() {}

  /**
   * Proves every shard of a batch on the context's executors, which need Shardspark's jar and
   * access to both folders. Progress goes to this class's logger and to Spark's UI.
   *
   * @param out a new or empty folder, or that of an earlier run on this batch, which is resumed
   * @param settings {@code spark.shardspark.*} properties for this call, over those of the context
   */
  public static Proofs prove(
      JavaSparkContext spark, String batch, String out, Map<String, String> settings) {
    return translating(
        () -> {
          settings.keySet().forEach(Settings::requireKnown);
          SparkConf conf = spark.getConf();
          settings.forEach(conf::set);
          Settings chosen = Settings.of(conf);
          Configuration hadoop = spark.hadoopConfiguration();
          return new ProveJob(HadoopFolder.at(batch, hadoop), HadoopFolder.at(out, hadoop), chosen)
              .run(spark, LOG::info);
        });
  }

  /**
   * Verifies every proof of a folder and the rules across shards, with no SparkContext and no GPU.
   * It trusts the key and the machine in the folder: compare their digests with those you expect.
   */
  public static Proofs verify(String proofs, Configuration hadoop) {
    return translating(
        () -> ProofAudit.verify(HadoopFolder.at(proofs, hadoop), Optional.empty()).manifest());
  }

  private static Proofs translating(Supplier<Manifest> work) {
    try {
      Manifest manifest = work.get();
      return new Proofs(manifest.shards().size(), manifest.keyDigest(), manifest.machineDigest());
    } catch (RuntimeException e) {
      Failure failure = Failure.of(e);
      throw new ShardsparkException(
          ShardsparkException.Kind.valueOf(failure.kind().name()), failure.message(), e);
    }
  }
}
