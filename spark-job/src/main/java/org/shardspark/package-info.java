/**
 * Executes and proves {@linkplain org.shardspark.Program programs}, and imports, inspects, checks,
 * proves and verifies batches of shards, on a running Spark. In {@code spark-shell --jars
 * shardspark.jar}:
 *
 * <pre>{@code
 * import org.shardspark._
 *
 * val machine = air.Machine.load(java.nio.file.Path.of("machine.json"))
 * val rows = spark.read.parquet("hdfs:///triples")
 * val shardspark = Shardspark.on(spark)
 *
 * val batch = shardspark.importer(machine)
 *   .trace("main", Table.ofDataFrame(rows).orderedBy("id"))
 *   .write("hdfs:///batch")
 * println(batch.check())
 * batch.prove("hdfs:///proofs")
 * shardspark.verify("hdfs:///proofs", machine)
 * }</pre>
 *
 * <p>A location is a Hadoop URI or a path on the default file system. The executors need
 * Shardspark's jar and access to every location. Shards and rows count from 0, and an element of a
 * field is an integer from 0 to below its prime.
 *
 * <p>Every failure is a {@link org.shardspark.ShardsparkException}. A call's Spark jobs have the
 * job group and the job tags that its thread has on the {@code SparkContext}, so another thread can
 * cancel them by either. Later releases may add members to any class.
 */
package org.shardspark;
