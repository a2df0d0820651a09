package org.shardspark.internal.service.front;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.service.access.Tls;
import org.shardspark.internal.work.Watchdog;
import org.slf4j.LoggerFactory;

/** Carries the {@link Site} over HTTP, and hangs up on a peer that has stalled. */
public final class HttpPort implements Resource {
  private static final int MAX_EXCHANGES = 512;
  private static final Duration STALL = Duration.ofSeconds(60);

  private static final ThreadLocal<Watchdog> WATCHDOGS = new ThreadLocal<>();

  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          0,
          MAX_EXCHANGES,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          new DaemonThreads("shardspark-http"));
  private final HttpServer server;

  public HttpPort(Address address, Site site) {
    // An answer's last bytes would otherwise wait for the acknowledgement of its headers.
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
    try {
      this.server = bind(address);
    } catch (IOException e) {
      throw address.cannotListen(address.httpPort(), "--http-port", e);
    }
    server.setExecutor(exchange -> threads.execute(() -> watch(exchange)));
    server.createContext(
        "/",
        exchange -> {
          Watchdog watchdog = Objects.requireNonNull(WATCHDOGS.get());
          try (exchange) {
            site.serve(new Visit(exchange, () -> watchdog.begin("transfer")));
          }
        });
    server.start();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  /** The server's own wait for downloads would last its whole time even when there is none. */
  @Override
  public void close() {
    Waits.despiteInterrupt(
        () -> {
          boolean unused = Waits.until(() -> threads.getActiveCount() == 0, Duration.ofSeconds(1));
          server.stop(0);
        });
    threads.shutdownNow();
  }

  private static HttpServer bind(Address address) throws IOException {
    InetSocketAddress socket = new InetSocketAddress(address.host(), address.httpPort());
    Tls tls = address.tls();
    if (tls == null) {
      return HttpServer.create(socket, MAX_EXCHANGES);
    }
    HttpsServer server = HttpsServer.create(socket, MAX_EXCHANGES);
    server.setHttpsConfigurator(new HttpsConfigurator(tls.context()));
    return server;
  }

  /** The watchdog's interrupt closes the connection. */
  private void watch(Runnable exchange) {
    Watchdog watchdog = new Watchdog(STALL);
    watchdog.begin("headers");
    try {
      var unused =
          watchdog.run(
              () -> false,
              () -> {
                WATCHDOGS.set(watchdog);
                exchange.run();
                return true;
              });
    } catch (DeviceException | CancellationException stalledOrClosed) {
      LoggerFactory.getLogger(HttpPort.class).info("An exchange was cut off", stalledOrClosed);
    }
  }
}
