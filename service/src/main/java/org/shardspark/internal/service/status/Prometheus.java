package org.shardspark.internal.service.status;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.shardspark.internal.service.state.State;

/** The metrics, in Prometheus's text format. */
public final class Prometheus {
  private final StringBuilder text = new StringBuilder();

  private Prometheus() {}

  public static String of(Snapshot now) {
    Prometheus out = new Prometheus();
    out.gauge("requests_waiting", "Requests that wait for a place.", now.count(State.WAITING));
    out.gauge("requests_running", "Requests that are being proved.", now.count(State.RUNNING));
    out.gauge(
        "oldest_request_seconds", "The age of the oldest open request.", now.oldestMillis() / 1e3);
    out.family(
        "requests_proved_total",
        "Requests that this driver has proved.",
        Map.of("", now.count(State.PROVED)));
    out.family(
        "requests_failed_total",
        "Requests that have ended without a proof under this driver.",
        now.endCounts().keySet().stream()
            .filter(state -> state != State.PROVED)
            .collect(Collectors.toMap(state -> label("state", state), now::count)));
    out.family(
        "card_busy_share",
        "The share of the last minute in which a card had a proof on it.",
        ofCards(now, Snapshot.Card::busyShare));
    out.family(
        "card_busy_seconds_total",
        "The time for which a card has had a proof on it.",
        ofCards(now, Snapshot.Card::busySeconds));
    Runtime jvm = Runtime.getRuntime();
    out.gauge(
        "driver_heap_bytes", "The driver's heap in use.", jvm.totalMemory() - jvm.freeMemory());
    return out.text.toString();
  }

  private void gauge(String name, String help, Number value) {
    family(name, help, Map.of("", value));
  }

  private void family(String name, String help, Map<String, ? extends Number> byLabel) {
    String whole = "shardspark_" + name;
    String type = name.endsWith("_total") ? "counter" : "gauge";
    text.append("# HELP %s %s\n# TYPE %s %s\n".formatted(whole, help, whole, type));
    new TreeMap<>(byLabel)
        .forEach((label, value) -> text.append(whole + label + " " + value + "\n"));
  }

  private static Map<String, Double> ofCards(Snapshot now, Function<Snapshot.Card, Double> value) {
    return now.cards().stream()
        .collect(Collectors.toMap(card -> label("card", card.name()), value));
  }

  /** The names of cards and of states need no escapes. */
  private static String label(String name, Object value) {
    return "{%s=\"%s\"}".formatted(name, value);
  }
}
