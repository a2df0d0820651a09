package org.shardspark.internal.service.status;

import com.google.common.html.HtmlEscapers;
import java.util.List;
import java.util.Locale;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.service.state.Standing;
import org.shardspark.internal.service.state.State;

/** The read-only pages. Their links are relative, so that they work behind a proxy too. */
public final class StatusPage {
  private static final int MAX_OPEN_ROWS = 500;
  private static final String REFRESH = "<meta http-equiv=refresh content=5>";

  private static final String FRAME =
      """
      <!doctype html>
      <html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width">%s
      <title>%s</title>
      <style>
      :root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
      body { max-width: 68rem; margin: 2rem auto; padding: 0 1rem }
      h1 { font-size: 1.5rem } h2 { font-size: 1.1rem; margin: 2rem 0 .5rem }
      table { border-collapse: collapse; width: 100%%; font-variant-numeric: tabular-nums }
      th, td { text-align: left; padding: .3rem .8rem .3rem 0; border-bottom: 1px solid #8884; vertical-align: top }
      td a { font-family: ui-monospace, monospace; font-size: .9rem }
      .scrolls { overflow-x: auto } .scrolls td { white-space: nowrap }
      .facts th { width: 8rem } .facts td { overflow-wrap: anywhere }
      .figures { display: flex; flex-wrap: wrap; gap: .6rem }
      .figures div { background: #8882; padding: .6rem 1rem; min-width: 5rem }
      .figures b { display: block; font-size: 1.4rem }
      .when { width: 5rem; text-align: right; white-space: nowrap } .track { width: 25%% }
      .track div { height: .7rem; margin-top: .35rem; min-width: 2px; background: #3a7bd5 }
      .proved { color: #23893f } .running { color: #3a7bd5 } .faulted, .failed, .expired { color: #d5433a }
      </style>
      <h1>%2$s</h1>
      %3$s
      </html>
      """;

  private StatusPage() {}

  public static String of(Snapshot now) {
    StringBuilder body = new StringBuilder("<div class=figures>");
    for (State state : State.values()) {
      body.append(figure(Long.toString(now.count(state)), state.toString()));
    }
    body.append(
        figure(
            now.open().isEmpty() ? "none" : Words.time((double) now.oldestMillis()),
            "oldest open"));
    for (Snapshot.Card card : now.cards()) {
      body.append(
          figure(Math.round(100 * card.busyShare()) + "%", "card " + card.name() + " busy"));
    }
    body.append("</div><p>Ended requests are counted since this driver started.");
    body.append("<h2>Queue</h2>").append(table(now.open().stream().limit(MAX_OPEN_ROWS).toList()));
    if (now.open().size() > MAX_OPEN_ROWS) {
      body.append(
          "<p>%d newer requests are not shown.".formatted(now.open().size() - MAX_OPEN_ROWS));
    }
    body.append("<h2>Ended lately</h2>").append(table(now.latestEnds()));
    return FRAME.formatted(REFRESH, "Shardspark", body);
  }

  /** A guest may print its input, and even loopback is open to other users, so it is not quoted. */
  public static String of(Standing request) {
    StringBuilder body = new StringBuilder("<p><a href=..>All requests</a><table class=facts>");
    Overview.facts(request)
        .forEach((title, value) -> body.append("<tr><th>%s<td>%s".formatted(title, text(value))));
    body.append("</table>");
    if (!request.reason().isEmpty()) {
      body.append(
          "<p>The reason may quote the guest. To see it, run <code>shardspark requests %s --state DIR</code>."
              .formatted(request.order().name()));
    }
    body.append("<h2>Timeline</h2>").append(timeline(request));
    return FRAME.formatted(
        request.state().hasEnded() ? "" : REFRESH, "Request " + request.order().name(), body);
  }

  /** Each event's bar spans the time since the one before. */
  private static String timeline(Standing request) {
    StringBuilder rows = new StringBuilder("<table>");
    long start = request.order().acceptedMillis();
    double percent = 100.0 / Math.max(1, request.ageMillis());
    long before = start;
    for (Standing.Event event : request.timeline()) {
      rows.append(
          String.format(
              Locale.ROOT,
              "<tr><td class=when>%s<td class=track><div style='margin-left:%.1f%%;width:%.1f%%'></div><td>%s",
              Overview.offset(request, event),
              (before - start) * percent,
              (event.millis() - before) * percent,
              text(event.text())));
      before = event.millis();
    }
    return rows.append("</table>").toString();
  }

  private static String table(List<Standing> requests) {
    if (requests.isEmpty()) {
      return "<p>None.";
    }
    StringBuilder rows = new StringBuilder("<div class=scrolls><table><tr><th>");
    rows.append(String.join("<th>", Overview.COLUMNS));
    for (Standing request : requests) {
      List<String> cells = Overview.cells(request).stream().map(StatusPage::text).toList();
      rows.append(
          "\n<tr><td><a href='requests/%1$s'>%1$s</a><td class=%2$s>%2$s<td>%3$s"
              .formatted(
                  cells.get(0), cells.get(1), String.join("<td>", cells.subList(2, cells.size()))));
    }
    return rows.append("</table></div>").toString();
  }

  private static String figure(String value, String title) {
    return "<div><b>%s</b>%s</div>".formatted(value, text(title));
  }

  private static String text(String plain) {
    return HtmlEscapers.htmlEscaper().escape(plain);
  }
}
