package org.shardspark.internal.cli;

import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.service.access.Signers;
import org.shardspark.internal.service.access.Tls;
import org.shardspark.internal.service.front.Address;
import picocli.CommandLine.Option;

/** Where a service listens, and to whom. */
final class ListenOptions {
  private static final int DEFAULT_PORT = 7340;
  private static final int MAX_PORT = 65535;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description =
          "The address to listen on. The default is 127.0.0.1, and others need --signers.")
  private String host = "127.0.0.1";

  @Option(
      names = "--port",
      paramLabel = "N",
      description =
          "The port of NETWORK_RPC_URL. The default is "
              + DEFAULT_PORT
              + ", and 0 is any free one.")
  private int port = DEFAULT_PORT;

  @Option(
      names = "--http-port",
      paramLabel = "N",
      description =
          "The port for uploads, proofs and the status page. The default is the next after --port.")
  private @Nullable Integer httpPort;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "Where clients reach --http-port, if a proxy stands between. It needs --signers.")
  private @Nullable String url;

  @Option(
      names = "--signers",
      paramLabel = "FILE",
      description = "The addresses that may ask for proofs, one on each line.")
  private @Nullable String signers;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "A chain of certificates in PEM, for both ports.")
  private @Nullable String certificate;

  @Option(names = "--tls-key", paramLabel = "FILE", description = "Its private key, in PEM.")
  private @Nullable String key;

  Address address(ConfOptions conf) {
    int http = Objects.requireNonNullElse(httpPort, port == 0 ? 0 : port + 1);
    if (Math.min(port, http) < 0
        || Math.max(port, http) > MAX_PORT
        || (port != 0 && port == http)) {
      throw new BadInputException(
          "--port and --http-port are %d and %d. Give two different ports of at most %d."
              .formatted(port, http, MAX_PORT));
    }
    try {
      return new Address(InetAddress.getByName(host), port, http, publicUrl(), tls(conf));
    } catch (UnknownHostException e) {
      throw new BadInputException(
          "--host %s is no address, and no name that resolves. Give one of this machine's, or 0.0.0.0 for all."
              .formatted(host),
          e);
    }
  }

  Signers signers(ConfOptions conf) {
    return signers == null ? Signers.ANYONE : Signers.read(conf.folder(signers));
  }

  private @Nullable Tls tls(ConfOptions conf) {
    if (certificate != null && key != null) {
      return Tls.read(conf.folder(certificate), conf.folder(key));
    }
    if (certificate != null || key != null) {
      throw new BadInputException("TLS needs both --tls-cert and --tls-key. Give the other too.");
    }
    return null;
  }

  private @Nullable URI publicUrl() {
    if (url == null) {
      return null;
    }
    String advice = "--url is no URL of a site. Write it like https://prover.example.com:7341.";
    if (!url.matches("https?://[^?#@]+")) {
      throw new BadInputException(advice);
    }
    try {
      return new URI(url).parseServerAuthority();
    } catch (URISyntaxException e) {
      throw new BadInputException(advice, e);
    }
  }
}
