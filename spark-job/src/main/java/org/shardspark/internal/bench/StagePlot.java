package org.shardspark.internal.bench;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import org.shardspark.internal.prover.Stage;

/** An SVG chart with a bar of stages for each prover of each shard that a peer proved too. */
public final class StagePlot {
  /** The jagged sumcheck, its assist and BaseFold, which sp1-gpu times as one. */
  static final String OPENING = "opening";

  private static final List<String> STAGES =
      List.of(
          Stage.COMMIT.label(),
          Stage.LOGUP_GKR.label(),
          Stage.ZEROCHECK.label(),
          OPENING,
          Stage.REDUCTION.label(),
          Stage.WHIR.label());
  private static final List<String> COLOURS =
      List.of("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00");
  private static final int WIDTH = 760;
  private static final int BAR_START = 130;
  private static final int BAR_LENGTH = 550;
  private static final int LINE = 24;
  private static final int BAR_HEIGHT = 18;
  private static final int BASELINE = 14;

  private final StringBuilder body = new StringBuilder();
  private int y = LINE / 2;

  private StagePlot() {}

  public static String of(List<Row> rows) {
    StagePlot plot = new StagePlot();
    List<Row> compared =
        rows.stream()
            .filter(row -> row.peer().filter(peer -> !peer.stages().isEmpty()).isPresent())
            .toList();
    plot.legend(
        compared.stream()
            .flatMap(row -> Stream.of(row.ours(), row.peer().orElseThrow()))
            .flatMap(each -> millis(each).keySet().stream())
            .distinct()
            .sorted()
            .toList());
    compared.forEach(row -> plot.compare(row, row.peer().orElseThrow()));
    return """
        <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
        <rect width="100%%" height="100%%" fill="white"/>
        %s</svg>
        """
        .formatted(WIDTH, plot.y + LINE / 2, plot.body);
  }

  /** By index into {@link #STAGES}, in order. */
  private static Map<Integer, Double> millis(Measurement measurement) {
    Map<Integer, Double> millis = new TreeMap<>();
    measurement
        .stages()
        .forEach(
            (stage, time) ->
                millis.merge(
                    STAGES.indexOf(STAGES.contains(stage) ? stage : OPENING), time, Double::sum));
    return millis;
  }

  private void legend(List<Integer> stages) {
    for (int i = 0; i < stages.size(); i++) {
      double x = BAR_START + (double) i * BAR_LENGTH / stages.size();
      box(x, BAR_HEIGHT, stages.get(i));
      text(x + LINE, STAGES.get(stages.get(i)));
    }
    y += LINE;
  }

  /** Each shard has a scale of its own. */
  private void compare(Row row, Measurement peer) {
    y += LINE / 2;
    text(LINE / 2.0, row.name() + " on " + row.card());
    y += LINE;
    double scale = BAR_LENGTH / Math.max(row.ours().millis(), peer.millis());
    bar(row.ours(), scale);
    bar(peer, scale);
  }

  private void bar(Measurement measurement, double scale) {

    text(LINE, measurement.prover());
    double x = BAR_START;
    for (Map.Entry<Integer, Double> stage : millis(measurement).entrySet()) {
      box(x, stage.getValue() * scale, stage.getKey());
      x += stage.getValue() * scale;
    }
    text(x + LINE / 4.0, String.format(Locale.ROOT, "%.1f ms", measurement.millis()));
    y += LINE;
  }

  private void box(double x, double width, int stage) {
    body.append(
        String.format(
            Locale.ROOT,
            "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n",
            x,
            y,
            width,
            BAR_HEIGHT,
            COLOURS.get(stage)));
  }

  private void text(double x, String text) {
    body.append(
        String.format(
            Locale.ROOT,
            "<text x=\"%.1f\" y=\"%d\">%s</text>\n",
            x,
            y + BASELINE,
            StringEscapeUtils.escapeXml10(text)));
  }
}
