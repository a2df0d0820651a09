package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;

/** How a command ended. */
record Outcome(int code, String out, String err) {
  /** Asserts the exit code, and parts of standard error. */
  Outcome expect(int expectedCode, String... errorParts) {
    assertThat(code).as("the exit code after:%n%s", err).isEqualTo(expectedCode);
    assertThat(errorParts).allSatisfy(part -> assertThat(err).contains(part));
    assertThat(err).as("stack traces need --verbose").doesNotContain("\tat ");
    return this;
  }

  long failedAttempts() {
    return err.lines().filter(line -> line.startsWith("Attempt ")).count();
  }
}
