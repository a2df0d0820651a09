package org.shardspark.internal.cli;

import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.util.Objects;
import org.shardspark.internal.report.Failure;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The command line. Results go to standard output, progress and errors to standard error. */
@Command(
    name = "shardspark",
    description = "Proves zkVM shards on a Spark cluster's GPUs.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    subcommands = {
      ProveCommand.class,
      SweepCommand.class,
      VerifyCommand.class,
      CheckCommand.class,
      InspectCommand.class,
      ImportCommand.class,
      GrumpkinCommand.class,
      DoctorCommand.class,
      BenchCommand.class
    },
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Done",
      "1:A proof or a trace is invalid",
      "2:Wrong usage, or input that cannot be read",
      "3:The cluster, the storage or the GPU failed"
    })
public final class Main {
  @Option(
      names = "--verbose",
      scope = ScopeType.INHERIT,
      description = "Show Spark's log and stack traces.")
  private boolean verbose;

  public static void main(String[] arguments) {
    int code =
        run(
            new PrintWriter(System.out, true, Charset.defaultCharset()),
            new PrintWriter(System.err, true, Charset.defaultCharset()),
            arguments);
    // Spark's cluster managers take any call of exit before they are told of success as a failure.
    if (code != 0) {
      System.exit(code);
    }
  }

  /** Runs one command and returns its exit code. */
  public static int run(PrintWriter out, PrintWriter err, String... arguments) {
    Main main = new Main();
    return new CommandLine(main)
        .setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(Main::wrongUsage)
        .setExecutionStrategy(main::execute)
        .execute(arguments);
  }

  private int execute(ParseResult parsed) {
    Logging.start(verbose);
    PrintWriter err = parsed.commandSpec().commandLine().getErr();
    try {
      return new CommandLine.RunLast().execute(parsed);
    } catch (CommandLine.ExecutionException e) {
      return report(Objects.requireNonNullElse(e.getCause(), e), err);
    } catch (OutOfMemoryError e) {
      return report(e, err);
    }
  }

  private int report(Throwable thrown, PrintWriter err) {
    Failure failure = Failure.of(thrown);
    if (verbose) {
      thrown.printStackTrace(err);
    }
    err.println("shardspark: " + failure.message());
    return failure.kind().exitCode();
  }

  private static int wrongUsage(ParameterException problem, String[] arguments) {
    CommandLine command = problem.getCommandLine();
    command
        .getErr()
        .printf(
            "shardspark: %s. See '%s --help'.%n",
            problem.getMessage(), command.getCommandSpec().qualifiedName());
    return Failure.Kind.BAD_INPUT.exitCode();
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"shardspark " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
