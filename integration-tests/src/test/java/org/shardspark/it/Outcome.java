package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;

/** How a command ended. */
record Outcome(int code, String out, String err) {
  private static final Pattern KEPT = Pattern.compile("shard (\\d+):.*kept from an earlier run");

  /** Asserts the exit code, and parts of standard error. */
  Outcome expect(int expectedCode, String... errorParts) {
    assertThat(code).as("the exit code after:%n%s", err).isEqualTo(expectedCode);
    assertThat(errorParts).allSatisfy(part -> assertThat(err).contains(part));
    assertThat(err).as("stack traces need --verbose").doesNotContain("\tat ");
    return this;
  }

  List<Integer> keptShards() {
    return KEPT.matcher(err).results().map(line -> Integer.valueOf(line.group(1))).toList();
  }

  long failedAttempts() {
    return err.lines().filter(line -> line.startsWith("Attempt ")).count();
  }
}
