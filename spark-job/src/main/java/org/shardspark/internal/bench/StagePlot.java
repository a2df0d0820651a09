package org.shardspark.internal.bench;

import java.util.List;
import java.util.Locale;
import org.apache.commons.text.StringEscapeUtils;
import org.shardspark.internal.prover.Stage;

/** An SVG chart with a bar of stages for each prover of each shard that a peer proved too. */
public final class StagePlot {
  /** The jagged sumcheck, its assist and BaseFold, which sp1-gpu times as one. */
  static final String OPENING = "opening";

  private static final List<String> STAGES =
      List.of(Stage.COMMIT.label(), Stage.LOGUP_GKR.label(), Stage.ZEROCHECK.label(), OPENING);
  private static final List<String> COLOURS = List.of("#0072b2", "#e69f00", "#009e73", "#cc79a7");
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
    plot.legend();
    for (Row row : rows) {
      if (!row.ours().stages().isEmpty()) {
        row.peer().ifPresent(peer -> plot.compare(row, peer));
      }
    }
    return """
        <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
        <rect width="100%%" height="100%%" fill="white"/>
        %s</svg>
        """
        .formatted(WIDTH, plot.y + LINE / 2, plot.body);
  }

  private void legend() {
    for (int i = 0; i < STAGES.size(); i++) {
      double x = BAR_START + (double) i * BAR_LENGTH / STAGES.size();
      box(x, BAR_HEIGHT, i);
      text(x + LINE, STAGES.get(i));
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
    double[] millis = new double[STAGES.size()];
    measurement
        .stages()
        .forEach(
            (stage, time) ->
                millis[STAGES.indexOf(STAGES.contains(stage) ? stage : OPENING)] += time);
    text(LINE, measurement.prover());
    double x = BAR_START;
    for (int i = 0; i < millis.length; i++) {
      box(x, millis[i] * scale, i);
      x += millis[i] * scale;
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
