package org.shardspark.it;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * Kubernetes's API server and its etcd, on loopback. It validates, authorises and stores objects.
 * With no node, it runs none.
 */
final class KubernetesApi implements AutoCloseable {
  /** Names the folder of {@code kube-apiserver}, {@code etcd} and {@code kubectl}. */
  static final String PROPERTY = "shardspark.kubernetes";

  private final Path programs = Commands.ROOT.resolve(System.getProperty(PROPERTY));
  private final Path folder;
  private final String url;
  private final Path adminConfig;
  private final Running etcd;
  private final Running server;

  KubernetesApi(Path folder) throws IOException {
    this.folder = folder;
    List<Integer> ports = Ports.free(3);
    String store = "http://127.0.0.1:" + ports.get(0);
    String token = UUID.randomUUID().toString();
    Path users = Files.writeString(folder.resolve("users.csv"), token + ",admin,1,system:masters");
    // The server makes this key for TLS before it looks for one to sign tokens with.
    Path key = folder.resolve("apiserver.key");
    url = "https://127.0.0.1:" + ports.get(2);
    adminConfig = config(token);
    etcd =
        start(
            "etcd",
            List.of("--data-dir", folder.resolve("etcd"), "--listen-client-urls", store),
            List.of("--advertise-client-urls", store),
            List.of("--listen-peer-urls", "http://127.0.0.1:" + ports.get(1)));
    server =
        start(
            "kube-apiserver",
            List.of("--etcd-servers", store, "--cert-dir", folder, "--secure-port", ports.get(2)),
            List.of("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1"),
            List.of("--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24"),
            // Both need a later etcd.
            List.of("--watch-cache=false", "--feature-gates=WatchList=false"),
            List.of("--authorization-mode=RBAC", "--token-auth-file", users),
            List.of("--service-account-issuer", url, "--service-account-key-file", key),
            List.of("--service-account-signing-key-file", key));
  }

  void awaitReady() {
    server.runUntil(() -> kubectl("get", "namespace", "default").code() == 0);
  }

  String master() {
    return "k8s://" + url;
  }

  /** As the administrator. */
  Outcome kubectl(Object... arguments) {
    return Commands.program(
        programs.resolve("kubectl"),
        List.of("--kubeconfig", adminConfig, "--cache-dir", folder.resolve("cache")),
        List.of(arguments));
  }

  /** A file for {@code KUBECONFIG}, with the rights of a service account. */
  Path configOf(String account) throws IOException {
    return config(kubectl("create", "token", account).expect(0).out().strip());
  }

  @Override
  public void close() {
    server.close();
    etcd.close();
  }

  private Path config(String token) throws IOException {
    return Files.writeString(
        Files.createTempFile(folder, "kubeconfig", ".yaml"),
        """
        apiVersion: v1
        kind: Config
        current-context: test
        contexts: [{name: test, context: {cluster: test, user: test}}]
        clusters: [{name: test, cluster: {server: "%s", certificate-authority: "%s"}}]
        users: [{name: test, user: {token: "%s"}}]
        """
            .formatted(url, folder.resolve("apiserver.crt"), token));
  }

  private Running start(String program, Object... arguments) {
    return Running.start(
        new ProcessBuilder(
            Commands.strings(programs.resolve(program), List.of(arguments)).toList()));
  }
}
