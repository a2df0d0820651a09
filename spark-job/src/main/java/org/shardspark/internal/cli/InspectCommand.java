package org.shardspark.internal.cli;

import org.shardspark.internal.explore.Summary;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "inspect",
    description = "Show chips, heights, cells, predicted memory, security bits and timings.")
final class InspectCommand implements Runnable {
  @Parameters(paramLabel = "BATCH|DIR", description = "A batch or a folder of proofs.")
  private String location;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    Summary summary = Summary.of(conf.folder(location));
    spec.commandLine().getOut().println(json ? summary.json() : summary.text());
  }
}
