package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A container's user, who has a number but no name, and here an unusual umask too. */
class NamelessUserIT {
  private static final String AS_NAMELESS =
      "umask 027 && exec unshare --user --map-user=1987654321 --map-group=1987654321 \"$@\"";

  @TempDir Path work;

  @Test
  void provesIntoFilesThatHonourTheUmask() throws IOException {
    assumeTrue(Commands.program(asNameless(), "true").code() == 0, "user namespaces are allowed");
    Path out = work.resolve("proofs");
    ProcessBuilder prove =
        Commands.briefLauncher(
            "prove", TinyRun.write(work.resolve("batch"), 1), "--out", out, "--device=cpu");
    prove.command().addAll(0, asNameless());

    Commands.run(prove).expect(0);

    assertThat(mode(out)).isEqualTo("rwxr-x---");
    try (Stream<Path> files = Files.list(out)) {
      assertThat(files)
          .hasSize(5)
          .allSatisfy(file -> assertThat(mode(file)).isEqualTo("rw-r-----"));
    }
  }

  private static List<String> asNameless() {
    return List.of("sh", "-c", AS_NAMELESS, "sh");
  }

  private static String mode(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }
}
