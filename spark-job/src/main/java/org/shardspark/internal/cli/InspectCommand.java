package org.shardspark.internal.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.storage.HadoopFolder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "inspect",
    description = "Show chips, heights, cells, predicted memory, security bits and timings.")
final class InspectCommand implements Callable<Integer> {
  @Parameters(paramLabel = "BATCH|DIR", description = "A batch or a folder of proofs.")
  private String location;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws JsonProcessingException {
    Inspection inspection = inspect(conf.folder(location));
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      out.println(
          new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(inspection));
    } else {
      print(inspection, out);
    }
    return 0;
  }

  private static Inspection inspect(HadoopFolder folder) {
    if (folder.has(FileNames.BATCH_INDEX)) {
      return Inspection.of(Batch.open(folder));
    }
    if (folder.has(FileNames.MANIFEST)) {
      return Inspection.of(ProofFolder.open(folder));
    }
    throw new BadInputException(
        "%s has neither %s nor %s. Name a finished batch or proof folder."
            .formatted(folder, FileNames.BATCH_INDEX, FileNames.MANIFEST));
  }

  private static void print(Inspection inspection, PrintWriter out) {
    out.printf("Machine   %s (%s)%n", inspection.machineDigest(), inspection.machine());
    out.printf("Key       %s%n", inspection.keyDigest());
    out.printf("Security  %d bits %s%n", inspection.securityBits(), inspection.securityBasis());
    out.printf(
        Locale.ROOT,
        "Size      %s, %,d cells%n",
        Words.count(inspection.shards().size(), "shard"),
        inspection.cells());
    inspection.shards().forEach(shard -> print(shard, out));
  }

  private static void print(Inspection.Shard shard, PrintWriter out) {
    out.printf(
        Locale.ROOT,
        "%nShard %d: %,d cells; predicted memory %s, or %s under a budget%n",
        shard.shard(),
        shard.cells(),
        Words.bytes(shard.memoryBytes()),
        Words.bytes(shard.leanMemoryBytes()));
    if (!shard.millis().isEmpty()) {
      out.printf(
          "  On %s: %s%n", shard.device(), Words.times(shard.millis(), shard.millis().keySet()));
    }
    out.printf("  %-28s %10s %7s %13s%n", "Chip", "Height", "Width", "Cells");
    for (Inspection.Table chip : shard.chips()) {
      if (chip.height() > 0) {
        out.printf(
            Locale.ROOT,
            "  %-28s %,10d %,7d %,13d%n",
            chip.name(),
            chip.height(),
            chip.width(),
            chip.cells());
      }
    }
  }
}
