package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** SeaweedFS on loopback, with one bucket and one user. */
final class S3Server implements AutoCloseable {
  /** Names SeaweedFS's program. */
  static final String PROPERTY = "shardspark.weed";

  private static final String BUCKET = "proving";
  private static final List<String> SERVICES = List.of("master", "volume", "filer", "s3");

  /** Neither has a word in it by which Spark would know it for a secret. */
  final String accessKey = UUID.randomUUID().toString();

  final String secretKey = UUID.randomUUID().toString();

  private final Map<String, Integer> ports = new HashMap<>();
  private final Running server;

  S3Server(Path folder) throws IOException {
    String weed = Commands.ROOT.resolve(System.getProperty(PROPERTY)).toString();
    Path users =
        Files.writeString(
            folder.resolve("users.json"),
            """
            {"identities": [{"name": "prover", "actions": ["Admin"],
              "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
            """
                .formatted(accessKey, secretKey));
    ProcessBuilder process =
        new ProcessBuilder(weed, "server", "-s3", "-s3.config=" + users, "-dir=" + folder);
    List<String> command = process.command();
    command.addAll(List.of("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"));
    command.addAll(List.of("-s3.port.iceberg=0", "-master.electionTimeout=1s"));
    command.addAll(List.of("-master.volumeSizeLimitMB=64", "-volume.minFreeSpace=0"));
    Iterator<Integer> free = Ports.free(2 * SERVICES.size()).iterator();
    for (String service : SERVICES) {
      ports.put(service, free.next());
      command.add("-%s.port=%d".formatted(service, ports.get(service)));
      command.add("-%s.port.grpc=%d".formatted(service, free.next()));
      if (service.equals("filer") || service.equals("s3")) {
        command.add("-%s.localSocket=%s".formatted(service, folder.resolve(service + ".sock")));
      }
    }
    server = Running.start(process.directory(folder.toFile()));
  }

  /** Waits for the server, and creates the bucket, which to its filer is a folder. */
  FileSystem bucket() throws IOException {
    server.awaitLog("Start Seaweed S3 API Server");
    URI folder =
        URI.create("http://127.0.0.1:%d/buckets/%s/".formatted(ports.get("filer"), BUCKET));
    HttpURLConnection request = (HttpURLConnection) folder.toURL().openConnection(Proxy.NO_PROXY);
    request.setRequestMethod("POST");
    assertThat(request.getResponseCode()).isEqualTo(HttpURLConnection.HTTP_CREATED);
    Configuration hadoop = new Configuration();
    properties(secretKey).forEach(hadoop::set);
    return FileSystem.newInstance(URI.create("s3a://" + BUCKET), hadoop);
  }

  List<String> options(String secret) {
    return properties(secret).entrySet().stream()
        .map(property -> "--conf=spark.hadoop." + property.getKey() + "=" + property.getValue())
        .toList();
  }

  /** The two jars that users add to Spark. */
  static List<String> connectorJars() throws ClassNotFoundException {
    return List.of(
        Commands.jarOf(Class.forName("org.apache.hadoop.fs.s3a.S3AFileSystem")),
        Commands.jarOf(Class.forName("software.amazon.awssdk.services.s3.S3Client")));
  }

  @Override
  public void close() {
    server.close();
  }

  /** With a provider, an endpoint and a region, the SDK asks no other host for any of them. */
  private Map<String, String> properties(String secret) {
    return Map.of(
        "fs.s3a.aws.credentials.provider",
        "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "fs.s3a.access.key",
        accessKey,
        "fs.s3a.secret.key",
        secret,
        "fs.s3a.endpoint",
        "http://127.0.0.1:" + ports.get("s3"),
        "fs.s3a.endpoint.region",
        "us-east-1",
        "fs.s3a.path.style.access",
        "true");
  }
}
