package org.shardspark;

import static org.shardspark.internal.api.PublicFailures.translating;

import org.apache.hadoop.conf.Configuration;
import org.shardspark.internal.importer.ImportJob;
import org.shardspark.internal.importer.Inputs;
import org.shardspark.internal.ownair.OwnMachine;
import org.shardspark.internal.storage.HadoopFolder;

/**
 * Collects the tables of an own AIR, and writes them as a batch. It is for one thread. Nothing is
 * read before {@link #write}.
 *
 * <pre>{@code
 * Batch batch = shardspark.importer(machine)
 *     .trace("cubes", Table.ofDataFrame(cubes).orderedBy("id").shardedBy("part"))
 *     .preprocessed("bytes", Table.read("values.csv"))
 *     .publicValues(Table.of(new Columns().add("offset", new long[] {7})))
 *     .write("batch");
 * }</pre>
 */
public final class Importer {
  private final Shardspark owner;
  private final Inputs inputs;
  private boolean overwrite;

  Importer(Shardspark owner, OwnMachine machine) {
    this.owner = owner;
    this.inputs = new Inputs(machine);
  }

  /**
   * A chip's rows. A chip that gets none is empty. Either all traces are sharded, or none is.
   *
   * <p>The table may lack a column that is read only as the multiplicity of a lookup that receives.
   * That is then counted in each shard. A chip whose other columns are all {@linkplain
   * #preprocessed preprocessed} then needs no trace.
   */
  public Importer trace(String chip, Table table) {
    return changed(() -> inputs.trace(chip, table.given(hadoop())));
  }

  /**
   * A chip's preprocessed columns, which are those of every shard. Without this, they are read from
   * its trace, which must then repeat them in each shard.
   */
  public Importer preprocessed(String chip, Table table) {
    return changed(() -> inputs.preprocessed(chip, table.given(hadoop())));
  }

  /** A column for each public value. It has one row, or one for each shard if it is sharded. */
  public Importer publicValues(Table table) {
    return changed(() -> inputs.publicValues(table.given(hadoop())));
  }

  /**
   * Lets {@link #write} replace a batch, once the new one is whole. A folder that holds other files
   * is still refused.
   */
  public Importer overwrite() {
    overwrite = true;
    return this;
  }

  /**
   * If a table is a DataFrame or has over 64 MiB of files, the executors convert it and write the
   * shards, and only preprocessed columns and public values reach the driver. Otherwise no Spark
   * job runs. A failure leaves no new batch.
   *
   * @param out a new or empty folder, unless {@link #overwrite} was called
   */
  public Batch write(String out) {
    return translating(
        () -> {
          HadoopFolder folder = owner.folder(out);
          new ImportJob(inputs, folder, overwrite, hadoop()).run(owner::context);
          return new Batch(owner, folder);
        });
  }

  private Configuration hadoop() {
    return owner.context().hadoopConfiguration();
  }

  private Importer changed(Runnable change) {
    return translating(
        () -> {
          change.run();
          return this;
        });
  }
}
