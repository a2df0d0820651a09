package org.shardspark.internal.service.front;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;

/** One HTTP request and its answer. {@code progress} is told whenever bytes have moved. */
record Visit(HttpExchange exchange, Runnable progress) {
  static final String TEXT = "text/plain; charset=utf-8";

  /** No page has a script, a form or a picture, and none may be framed. */
  private static final String POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";

  private static final Duration TO_DRAIN = Duration.ofSeconds(10);
  private static final int BUFFER_BYTES = 1 << 16;

  String method() {
    return exchange.getRequestMethod();
  }

  String path() {
    return Objects.requireNonNullElse(exchange.getRequestURI().getRawPath(), "");
  }

  Optional<String> header(String name) {
    return Optional.ofNullable(exchange.getRequestHeaders().getFirst(name));
  }

  /** It is 0 if the client has not said. The server has refused one that is no number. */
  long announcedBytes() {
    return header("Content-Length").map(Long::parseLong).orElse(0L);
  }

  InputStream body() {
    return watched(exchange.getRequestBody());
  }

  void send(int status, String type, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    send(status, type, new ByteArrayInputStream(bytes), bytes.length);
  }

  void send(int status, String type, InputStream contents, long bytes) throws IOException {
    Headers headers = exchange.getResponseHeaders();
    headers.set("Content-Type", type);
    headers.set("Content-Security-Policy", POLICY);
    headers.set("X-Content-Type-Options", "nosniff");
    headers.set("Cache-Control", "no-store");
    boolean hasBody = !method().equals("HEAD");
    exchange.sendResponseHeaders(status, hasBody ? bytes : -1);
    if (hasBody) {
      IOUtils.copy(watched(contents), exchange.getResponseBody(), BUFFER_BYTES);
      exchange.getResponseBody().flush();
    }
  }

  /** A client that is cut off while it sends misses the answer, and would try again for minutes. */
  void drain() throws IOException {
    long start = System.nanoTime();
    byte[] unused = new byte[BUFFER_BYTES];
    InputStream rest = exchange.getRequestBody();
    while (System.nanoTime() - start < TO_DRAIN.toNanos() && rest.read(unused) >= 0) {
      progress.run();
    }
  }

  private InputStream watched(InputStream in) {
    return new ProxyInputStream(in) {
      @Override
      protected void afterRead(int bytes) {
        progress.run();
      }
    };
  }
}
