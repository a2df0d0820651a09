package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.ROOT;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * {@code conf/kubernetes.conf} and {@code submit/cronjob.yaml} against a real API server. Spark has
 * only the rights that the CronJob's account is given.
 */
@EnabledIfSystemProperty(named = SparkHome.PROPERTY, matches = ".+")
@EnabledIfSystemProperty(named = KubernetesApi.PROPERTY, matches = ".+")
class KubernetesIT {
  @TempDir static Path shared;
  private static SparkHome spark;
  @AutoClose private static KubernetesApi api;
  private static Path account;

  @BeforeAll
  static void applyTheCronJob() throws IOException {
    spark = SparkHome.first();
    api = new KubernetesApi(shared);
    api.awaitReady();
    api.kubectl("apply", "--validate=strict", "--filename", ROOT.resolve("submit/cronjob.yaml"))
        .expect(0);
    account = api.configOf("shardspark");
  }

  @Test
  void theCronJobsDriverAsksForPodsWithACardAndTheData(@TempDir Path work) throws IOException {
    List<String> cronJobsProperties =
        get("cronjob/shardspark-sweep", "{.spec.jobTemplate..containers[0].args[*]}").stream()
            .filter(argument -> argument.startsWith("--conf") && !argument.contains("$("))
            .toList();
    ProcessBuilder driver =
        launcher(
            List.of("prove", TinyRun.write(work.resolve("batch"), 1), "--out", work.resolve("out")),
            cronJobsProperties,
            "--conf=spark.kubernetes.executor.podNamePrefix=prover");
    String pod = "pod/prover-exec-1";

    try (Running running = Running.start(driver)) {
      running.runUntil(() -> exists(pod));
    }

    assertThat(get(pod, "{..limits.nvidia\\.com/gpu} {..limits.memory} {..claimName} {..image}"))
        .containsExactly("1", "14Gi", "shardspark-data", "shardspark:0.1.0");
  }

  /** The test ends the pod, as a node would. */
  @ParameterizedTest
  @CsvSource({"Succeeded, 0", "Failed, 2"})
  void inClusterModeTheLauncherExitsAsTheDriversPodDid(String phase, int code) {
    String name = "driver-" + code;
    ProcessBuilder launcher =
        launcher(
            "doctor", "--deploy-mode=cluster", "--conf=spark.kubernetes.driver.pod.name=" + name);
    launcher.environment().put("SHARDSPARK_JAR", "local:///opt/shardspark/shardspark.jar");
    String status =
        """
        {"status": {"phase": "%s", "containerStatuses":
          [{"name": "spark-kubernetes-driver", "state": {"terminated": {"exitCode": %d}}}]}}
        """
            .formatted(phase, code);

    try (Running submission = Running.start(launcher)) {
      submission.awaitLog("phase: Pending");
      api.kubectl("patch", "pod", name, "--subresource=status", "--patch", status).expect(0);

      submission.outcome().expect(code);
    }
  }

  private static ProcessBuilder launcher(Object... arguments) {
    ProcessBuilder launcher =
        spark.launcher(
            List.of(arguments),
            List.of("--master", api.master()),
            List.of("--properties-file", ROOT.resolve("conf/kubernetes.conf")));
    launcher.environment().put("KUBECONFIG", account.toString());
    return launcher;
  }

  private static boolean exists(String object) {
    return api.kubectl("get", object).code() == 0;
  }

  private static List<String> get(String object, String paths) {
    return List.of(
        api.kubectl("get", object, "--output=jsonpath=" + paths).expect(0).out().split(" "));
  }
}
