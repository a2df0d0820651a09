package org.shardspark.internal.service.status;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.Standing;
import org.shardspark.internal.service.state.State;

/** What an operator is shown of a request. It has neither the id nor anything of the guest's. */
public final class Overview {
  public static final List<String> COLUMNS =
      List.of("Request", "State", "Mode", "Program", "Signer", "Accepted", "Time", "Shards");

  private static final int SHORT_HEX_LENGTH = 10;

  private Overview() {}

  /** One for each of {@link #COLUMNS}. */
  public static List<String> cells(Standing request) {
    Order order = request.order();
    return List.of(
        order.name(),
        request.state().toString(),
        order.mode().toString(),
        order.programKey().substring(0, SHORT_HEX_LENGTH),
        order.signer().substring(0, SHORT_HEX_LENGTH),
        instant(order.acceptedMillis()),
        Words.time((double) request.ageMillis()),
        Integer.toString(request.shards()));
  }

  /** Each with its title. */
  public static Map<String, String> facts(Standing request) {
    Order order = request.order();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("State", request.state().toString());
    facts.put("Mode", order.mode().toString());
    facts.put("Program", order.programKey());
    facts.put("Signer", order.signer());
    facts.put("Input", number(order.input().bytes()) + " bytes");
    facts.put("Accepted", instant(order.acceptedMillis()));
    facts.put("Deadline", Instant.ofEpochSecond(order.deadline()).toString());
    facts.put(
        "Cycle limit", order.cycleLimit() == Long.MAX_VALUE ? "none" : number(order.cycleLimit()));
    if (request.state() == State.PROVED) {
      facts.put("Cycles", number(request.cycles()));
    }
    return facts;
  }

  /** From the request's acceptance. */
  public static String offset(Standing request, Standing.Event event) {
    return String.format(
        Locale.ROOT, "%.2f s", (event.millis() - request.order().acceptedMillis()) / 1e3);
  }

  private static String instant(long millis) {
    return Instant.ofEpochMilli(millis).truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }
}
