package org.shardspark.internal.bench;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.report.Words;

/**
 * One line of the benchmark.
 *
 * @param cells the main cells of the shard, or the cells that a kernel is given
 * @param note what else a reader needs to know of the case, or nothing
 */
public record Row(
    String name,
    String card,
    long cells,
    Measurement ours,
    Optional<Measurement> peer,
    String note) {
  public static final String HEADER =
      "%-22s %12s %10s %10s %7s".formatted("Case", "Cells", "Ours (ms)", "Peer (ms)", "Ratio");

  Row(String name, String card, long cells, Measurement ours, Optional<Measurement> peer) {
    this(name, card, cells, ours, peer, "");
  }

  /** A line under {@link #HEADER}, and for a shard one more for each prover's stages. */
  public String text() {
    String comparison =
        peer.map(other -> format("%10.2f %6.2fx", other.millis(), other.millis() / ours.millis()))
            .orElse("");
    return format("%-22s %12d %10.2f %s", name, cells, ours.millis(), comparison).stripTrailing()
        + (note.isEmpty() ? "" : format("%n  %s", note))
        + details(ours)
        + peer.map(Row::details).orElse("");
  }

  /** The members of its JSON object. */
  public Map<String, @Nullable Object> json() {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    members.put("case", name);
    members.put("card", card);
    members.put("ours_ms", ours.millis());
    members.put("peer", peer.map(Measurement::prover).orElse(null));
    members.put("peer_ms", peer.map(Measurement::millis).orElse(null));
    members.put("cells", cells);
    if (!note.isEmpty()) {
      members.put("note", note);
    }
    addDetails(members, "ours", ours);
    peer.ifPresent(other -> addDetails(members, "peer", other));
    return members;
  }

  private static void addDetails(
      Map<String, @Nullable Object> members, String prefix, Measurement measurement) {
    if (!measurement.stages().isEmpty()) {
      members.put(prefix + "_upload_ms", measurement.uploadMillis());
      members.put(prefix + "_stages_ms", measurement.stages());
      members.put(prefix + "_peak_bytes", measurement.peakBytes());
    }
  }

  private static String details(Measurement measurement) {
    if (measurement.stages().isEmpty()) {
      return "";
    }
    String stages =
        measurement.stages().entrySet().stream()
            .map(stage -> format("%s %.1f", stage.getKey(), stage.getValue()))
            .collect(Collectors.joining(", "));
    String peak =
        measurement.peakBytes() == 0 ? "" : "; peak " + Words.bytes(measurement.peakBytes());
    return format(
        "%n  %s: %s; upload %.1f more%s",
        measurement.prover(), stages, measurement.uploadMillis(), peak);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
