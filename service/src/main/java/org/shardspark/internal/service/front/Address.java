package org.shardspark.internal.service.front;

import java.net.InetAddress;
import java.net.URI;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.service.access.Tls;

/**
 * Where the service listens. A port of 0 is any free one.
 *
 * @param port for gRPC
 * @param httpPort for uploads, proofs and the operator's pages
 * @param publicUrl where clients reach the latter, if a proxy or a forwarded port stands between
 */
public record Address(
    InetAddress host, int port, int httpPort, @Nullable URI publicUrl, @Nullable Tls tls) {
  private static final Pattern LOOPBACK_NAME =
      Pattern.compile("localhost\\.?|127(\\.\\d{1,3}){3}|\\[::1]", Pattern.CASE_INSENSITIVE);

  /** Whether only this machine's users can reach it. */
  public boolean isPrivate() {
    return host.isLoopbackAddress() && publicUrl == null;
  }

  /** For one of its two ports, as this machine reaches it. */
  public String url(int boundPort) {
    InetAddress shown = host.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : host;
    String name = shown.getHostAddress();
    return url(name.contains(":") ? "[" + name + "]" : name, boundPort);
  }

  /** For a client whose gRPC call has this {@code authority}: it reaches HTTP by the same name. */
  String site(@Nullable String authority, int boundHttpPort) {
    if (publicUrl != null) {
      return publicUrl.toString().replaceFirst("/+$", "");
    }
    return authority == null ? url(boundHttpPort) : url(hostOf(authority), boundHttpPort);
  }

  /**
   * A page in the operator's browser can point a name of its own at loopback, and would then count
   * as the service's origin. Its requests still carry that name.
   */
  boolean answersTo(String authority) {
    String name = hostOf(authority);
    return !host.isLoopbackAddress()
        || tls != null
        || LOOPBACK_NAME.matcher(name).matches()
        || name.equalsIgnoreCase(hostOf(URI.create(url(0)).getAuthority()))
        || name.equalsIgnoreCase(host.toString().split("/", -1)[0])
        || (publicUrl != null && name.equalsIgnoreCase(publicUrl.getHost()));
  }

  BadInputException cannotListen(int wanted, String option, Exception cause) {
    return new BadInputException(
        "The service cannot listen on port %d of %s: %s Stop what uses it, or give another %s or --host."
            .formatted(
                wanted,
                host.getHostAddress(),
                Failure.sentence(Objects.requireNonNullElse(cause.getCause(), cause)),
                option),
        cause);
  }

  private String url(String name, int boundPort) {
    return (tls == null ? "http://" : "https://") + name + ":" + boundPort;
  }

  private static String hostOf(String authority) {
    return authority.replaceFirst(":\\d*$", "");
  }
}
