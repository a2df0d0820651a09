package org.shardspark.it;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Namespaces with only a loopback interface, a host name that does not resolve, and a temporary
 * folder that is mounted {@code noexec}.
 */
record HardenedHost(Path temporary, Path home) {
  private static final String SET_UP =
      "ip link set lo up && hostname no-such-host && mount -t tmpfs -o noexec tmpfs \"$0\" && exec \"$@\"";

  static HardenedHost orSkip(Path folder) throws IOException {
    HardenedHost host =
        new HardenedHost(
            Files.createDirectory(folder.resolve("tmp")),
            Files.createDirectory(folder.resolve("home")));
    Outcome trial = Commands.run(host.enter(new ProcessBuilder("true")));
    assumeTrue(trial.code() == 0, "This needs unshare and ip, which said: " + trial.err());
    return host;
  }

  ProcessBuilder enter(ProcessBuilder process) {
    process
        .command()
        .addAll(
            0,
            Commands.strings(
                    List.of("env", "--unset=SPARK_LOCAL_IP"),
                    List.of("unshare", "--map-root-user", "--uts", "--net", "--mount"),
                    List.of("sh", "-c", SET_UP, temporary))
                .toList());
    process
        .environment()
        .put(
            "JAVA_TOOL_OPTIONS",
            "%s -Djava.io.tmpdir=%s -Duser.home=%s".formatted(Commands.BRIEF_JVM, temporary, home));
    return process;
  }
}
