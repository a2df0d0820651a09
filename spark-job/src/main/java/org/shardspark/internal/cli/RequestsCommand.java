package org.shardspark.internal.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.Printable;
import org.shardspark.internal.program.GuestLog;
import org.shardspark.internal.report.JsonReport;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.Standing;
import org.shardspark.internal.service.state.State;
import org.shardspark.internal.service.state.StateFolder;
import org.shardspark.internal.service.status.Overview;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "requests", description = "List, show or cancel the requests of a service.")
final class RequestsCommand implements Runnable {
  private static final Duration TO_CANCEL = Duration.ofSeconds(10);
  private static final String ROW = "%-16s  %-9s  %-10s  %-10s  %-10s  %-20s  %9s  %6s%n";

  @Parameters(
      paramLabel = "REQUEST",
      arity = "0..1",
      description = "Show this one, by the name in the list or by the id that its client has.")
  private @Nullable String request;

  @Option(
      names = "--state",
      required = true,
      paramLabel = "DIR",
      description = "The service's folder or URI.")
  private String state;

  @Option(names = "--cancel", description = "Cancel that request.")
  private boolean cancel;

  @Option(
      names = "--last",
      paramLabel = "N",
      description = "How many ended requests to list. The default is 20.")
  private int last = 20;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  private record Listed(List<Shown> requests) {}

  private record Shown(
      String name,
      State state,
      String mode,
      String programKey,
      String signer,
      long acceptedMillis,
      double seconds,
      long cycles,
      int shards,
      String reason,
      List<String> lastWords,
      List<Standing.Event> timeline) {
    static Shown of(Standing request) {
      Order order = request.order();
      return new Shown(
          order.name(),
          request.state(),
          order.mode().toString(),
          order.programKey(),
          order.signer(),
          order.acceptedMillis(),
          request.ageMillis() / 1e3,
          request.cycles(),
          request.shards(),
          request.reason(),
          request.lastWords(),
          request.timeline());
    }
  }

  @Override
  public void run() {
    if (last < 0 || (cancel && request == null)) {
      throw new BadInputException(
          last < 0 ? "--last is 0 or more." : "Name the request to cancel.");
    }
    StateFolder folder = new StateFolder(conf.folder(state)).requireUsed();
    if (request == null) {
      list(folder);
    } else if (cancel) {
      cancel(folder, find(folder, request));
    } else {
      show(folder, find(folder, request));
    }
  }

  private void list(StateFolder folder) {
    Map<String, Standing> byName = new HashMap<>();
    Stream.concat(
            folder.queue().names().keySet().stream().flatMap(name -> folder.find(name).stream()),
            folder.archive().latest(last).stream())
        .forEach(found -> byName.put(found.order().name(), found));
    List<Standing> requests =
        byName.values().stream()
            .sorted(Comparator.comparingLong(each -> each.order().acceptedMillis()))
            .toList();
    if (json) {
      out()
          .println(
              JsonReport.of(
                  "shardspark-requests", new Listed(requests.stream().map(Shown::of).toList())));
    } else {
      out().printf(ROW, Overview.COLUMNS.toArray());
      requests.forEach(each -> out().printf(ROW, Overview.cells(each).toArray()));
    }
  }

  private void show(StateFolder folder, Standing found) {
    if (json) {
      out().println(JsonReport.of("shardspark-requests", new Listed(List.of(Shown.of(found)))));
      return;
    }
    Map<String, String> facts = Overview.facts(found);
    if (found.state() == State.PROVED) {
      facts.put("Proof", folder.archive().proof(found.order().name()).toString());
    }
    facts.forEach((title, value) -> out().printf("%-12s %s%n", title, value));
    section("Reason", found.reason().lines().toList());
    section("The guest's last words", found.lastWords().stream().map(GuestLog::marked).toList());
    section(
        "Timeline",
        found.timeline().stream()
            .map(event -> "%9s  %s".formatted(Overview.offset(found, event), event.text()))
            .toList());
  }

  private void cancel(StateFolder folder, Standing found) {
    String name = found.order().name();
    if (!found.state().hasEnded()) {
      folder.cancellations().create(name, new byte[0]);
      boolean unused = Waits.until(() -> folder.archive().find(name).isPresent(), TO_CANCEL);
    }
    Standing now = find(folder, name);
    if (now.state().hasEnded() && now.state() != State.CANCELLED) {
      throw new BadInputException(
          "Request %s has ended already, as %s.".formatted(name, now.state()));
    }
    if (json) {
      show(folder, now);
    } else if (now.state().hasEnded()) {
      out().printf("Request %s is cancelled.%n", name);
    } else {
      out().printf("Request %s will be cancelled once a driver reads %s.%n", name, folder);
    }
  }

  private static Standing find(StateFolder folder, String typed) {
    String digits = typed.strip().toLowerCase(Locale.ROOT).replaceFirst("^0x", "");
    return Optional.of(digits)
        .filter(text -> text.matches("[0-9a-f]{%d,64}".formatted(Order.NAME_DIGITS)))
        .flatMap(text -> folder.find(Order.nameOf(text)))
        .filter(found -> found.order().id().startsWith(digits))
        .orElseThrow(
            () ->
                new BadInputException(
                    "%s has no request %s. Give a name from the list, or a whole id."
                        .formatted(folder, Printable.of(typed))));
  }

  private void section(String title, List<String> lines) {
    if (!lines.isEmpty()) {
      out().printf("%n%s%n", title);
      lines.forEach(line -> out().println("  " + line));
    }
  }

  private PrintWriter out() {
    return spec.commandLine().getOut();
  }
}
