package org.shardspark.internal.cli;

import java.io.PrintWriter;
import org.shardspark.internal.audit.TraceAudit;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.report.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description = "Name the constraint that fails in a batch, or the lookup that does not balance.")
final class CheckCommand implements Runnable {
  @Parameters(paramLabel = "BATCH", description = "The batch's folder or URI.")
  private String location;

  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    Batch batch = Batch.open(conf.folder(location));
    PrintWriter err = spec.commandLine().getErr();
    TraceAudit.checkAll(
        batch,
        shard -> err.printf("[%d/%d] shard %d is valid%n", shard + 1, batch.shardCount(), shard));
    spec.commandLine()
        .getOut()
        .printf(
            "Checked %s: every constraint holds and every lookup balances.%n",
            Words.count(batch.shardCount(), "shard"));
  }
}
