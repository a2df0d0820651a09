package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.shardspark.internal.driver.TaskStream;

class TaskStreamIT {
  @Test
  @Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aStreamThatAnInterruptedThreadClosesLetsSparkStop() {
    try (JavaSparkContext spark = new JavaSparkContext("local[1]", "interrupted")) {
      TaskStream.Names names = new TaskStream.Names("A job", task -> "Its task");
      TaskStream tasks = TaskStream.submit(spark, names, 1, context -> "done", failure -> {});
      assertThat(tasks.next().text()).isEqualTo("done");

      Thread.currentThread().interrupt();
      tasks.close();

      assertThat(Thread.interrupted()).isTrue();
    }
  }
}
