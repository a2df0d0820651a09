package org.shardspark.internal.cli;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.shardspark.internal.report.Waits;
import sun.misc.Signal;

/**
 * Ends the process at Ctrl-C or SIGTERM with one sentence. The JVM would stop Spark under the
 * command, which would report that as a failure and undo nothing.
 */
final class Interruption {
  private static final Duration TO_UNDO = Duration.ofSeconds(10);

  /** Standard error may be a pipe that nobody reads. */
  private static final Duration TO_PRINT = Duration.ofSeconds(1);

  /** A shell's exit status for a signal is this plus its number. */
  private static final int SIGNALLED = 128;

  private final Thread commandThread = Thread.currentThread();
  private final PrintStream err = System.err;
  private final Supplier<String> command;
  private final AtomicInteger status = new AtomicInteger();
  private volatile boolean ended;

  /** What a command leaves behind. */
  private record Aftermath(boolean writes, String advice) {
    static Aftermath of(String command) {
      return switch (command) {
        case "prove", "sweep" ->
            new Aftermath(true, "run the same command again to resume from the finished proofs");
        case "serve" -> new Aftermath(true, "start it again to resume the open requests");
        case "import" -> new Aftermath(true, "empty the folder of --out, and import again");
        default -> new Aftermath(command.equals("grumpkin"), "run the command again to start over");
      };
    }
  }

  private Interruption(Supplier<String> command) {
    this.command = command;
  }

  /** For the command that this thread will run. Its name is empty until it is known. */
  static Interruption watch(Supplier<String> command) {
    Interruption interruption = new Interruption(command);
    System.setOut(interruption.untilSignal(System.out));
    System.setErr(interruption.untilSignal(System.err));
    for (String name : List.of("INT", "TERM", "HUP")) {
      try {
        Signal.handle(new Signal(name), interruption::handle);
      } catch (IllegalArgumentException leftToTheSystem) {
        // Under -Xrs, a signal ends the process before anything is printed.
      }
    }
    return interruption;
  }

  /** The exit status of a command that has returned {@code code}. */
  int end(int code) {
    ended = true;
    return status.get() == 0 ? code : status.get();
  }

  /** A second signal does not wait for the command. */
  private void handle(Signal signal) {
    if (status.compareAndSet(0, SIGNALLED + signal.getNumber()) && !ended) {
      Aftermath aftermath = Aftermath.of(command.get());
      print("shardspark: Interrupted by %s; %s.".formatted(signal, aftermath.advice()));
      if (aftermath.writes()) {
        commandThread.interrupt();
        boolean unused = Waits.until(() -> ended, TO_UNDO);
      }
    }
    System.exit(status.get());
  }

  private void print(String sentence) {
    Thread printer = new Thread(() -> err.println(sentence));
    printer.start();
    boolean unused = Waits.until(() -> !printer.isAlive(), TO_PRINT);
  }

  /** After a signal, threads report only the failures that it has caused. */
  private PrintStream untilSignal(PrintStream stream) {
    return new PrintStream(
        new FilterOutputStream(stream) {
          @Override
          public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            if (status.get() == 0) {
              out.write(bytes, offset, length);
            }
          }
        },
        /* autoFlush= */ true,
        Charset.defaultCharset());
  }
}
