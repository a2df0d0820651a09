package org.shardspark.internal.cli;

import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.util.Objects;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.platform.Jdks;
import org.shardspark.internal.platform.NativeLibraries;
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
      ExecuteCommand.class,
      ProveCommand.class,
      CompressCommand.class,
      SweepCommand.class,
      ServeCommand.class,
      RequestsCommand.class,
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
      "2:Wrong usage, input that cannot be read, or a guest's fault",
      "3:The cluster, the storage or the GPU failed"
    })
public final class Main {
  @Option(
      names = "--verbose",
      scope = ScopeType.INHERIT,
      description = "Show Spark's log and stack traces.")
  private boolean verbose;

  private volatile String command = "";

  public static void main(String[] arguments) {
    Main main = new Main();
    Interruption interruption = Interruption.watch(() -> main.command);
    int code =
        main.parseAndRun(
            new PrintWriter(System.out, true, Charset.defaultCharset()),
            new PrintWriter(System.err, true, Charset.defaultCharset()),
            arguments);
    int status = interruption.end(code);
    // Spark's cluster managers take any call of exit before they are told of success as a failure.
    if (status != 0) {
      System.exit(status);
    }
  }

  /** Runs one command and returns its exit code. */
  public static int run(PrintWriter out, PrintWriter err, String... arguments) {
    return new Main().parseAndRun(out, err, arguments);
  }

  private int parseAndRun(PrintWriter out, PrintWriter err, String... arguments) {
    return new CommandLine(this)
        .setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(Main::wrongUsage)
        .setExecutionStrategy(this::execute)
        .execute(arguments);
  }

  private int execute(ParseResult parsed) {
    PrintWriter err = parsed.commandSpec().commandLine().getErr();
    try {
      Integer helped = CommandLine.executeHelpRequest(parsed);
      if (helped != null) {
        return helped;
      }
      command = parsed.hasSubcommand() ? parsed.subcommand().commandSpec().name() : "";
      Jdks.requireSupported();
      NativeLibraries.unpackWhereTheyMayRun();
      Logging.start(verbose);
      return new CommandLine.RunLast().execute(parsed);
    } catch (CommandLine.ExecutionException e) {
      return report(Objects.requireNonNullElse(e.getCause(), e), err);
    } catch (BadInputException | OutOfMemoryError e) {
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
