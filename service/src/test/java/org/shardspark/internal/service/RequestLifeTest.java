package org.shardspark.internal.service;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.shardspark.internal.service.Caller.assertRefused;

import com.github.luben.zstd.Zstd;
import io.grpc.Status.Code;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.service.client.SdkClient;
import org.shardspark.internal.service.message.Artifact;
import org.shardspark.internal.service.message.Execution;
import org.shardspark.internal.service.message.Fulfillment;
import org.shardspark.internal.service.message.NewRequest;
import org.shardspark.internal.service.message.ProofMode;
import org.shardspark.internal.service.message.StatusAnswer;
import org.shardspark.internal.service.sdk.Call;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.Standing;
import org.shardspark.internal.service.state.State;

class RequestLifeTest extends ServiceFixture {
  private static final byte[] WITHOUT_ENCLAVE =
      Arrays.copyOf(StagedCluster.PROOF_FILE, StagedCluster.PROOF_FILE.length - 1);

  @Test
  void aProofStaysAndItsInputGoes() throws IOException {
    String id = alice.ask("a secret");

    assertThat(alice.ending(id).proof().orElseThrow()).isEqualTo(WITHOUT_ENCLAVE);
    assertThat(alice.details(id).getCycles()).isEqualTo(StagedCluster.CYCLES);
    assertThat(served.state.uploads().list()).isEmpty();
    await().until(() -> served.state.queue().names().isEmpty());
    assertThat(served.state.runs().list()).isEmpty();
  }

  @Test
  void nobodyElseCanReadTheState() throws IOException {
    alice.ask("holds");

    try (Stream<Path> files = Files.list(folder.resolve("state"))) {
      for (Path file : Stream.concat(files, Stream.of(folder.resolve("state"))).toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
            .endsWith("------");
      }
    }
  }

  @Test
  void aCoreProofIsTheShardsWithTheOutputAndTheVersion() {
    String id = alice.send(alice.request("").setMode(ProofMode.CORE));

    assertThat(new String(alice.ending(id).proof().orElseThrow(), US_ASCII))
        .isEqualTo("\0\0\0\0\2#firstsecond\3#out\6#v6.1.0".replace("#", "\0".repeat(7)));
  }

  @Test
  void gnarksModesNeedCircuits() {
    NewRequest.Builder groth16 = alice.request("").setMode(ProofMode.GROTH16);
    assertRefused(() -> alice.send(groth16), Code.INVALID_ARGUMENT, "without --circuits");

    served.cluster.circuits = Optional.of("/circuits");
    alice.ending(alice.send(groth16));
    alice.ending(alice.send(alice.request("").setMode(ProofMode.PLONK)));

    assertThat(served.cluster.runs)
        .containsExactly(
            new Goal(Goal.Mode.GROTH16, "/circuits"), new Goal(Goal.Mode.PLONK, "/circuits"));
  }

  @Test
  void aRepeatedCallMakesNoSecondProof() {
    NewRequest.Builder request = alice.request("holds");
    String id = alice.send(request);
    assertThat(alice.send(request)).isEqualTo(id);
    served.cluster.release.complete(true);
    alice.ending(id);
    assertThat(served.cluster.runs).hasSize(1);

    restart();

    assertThat(alice.send(request)).isEqualTo(id);
    assertRefused(
        () -> alice.send(request.setMode(ProofMode.CORE)),
        Code.ALREADY_EXISTS,
        "has used this input");
    assertThat(served.cluster.runs).isEmpty();
  }

  @Test
  void theNextDriverKeepsEveryPromise() {
    String proofUrl = alice.lastStatus(alice.ask("")).getProofUrl();
    String open = alice.ask("holds");
    NewRequest.Builder uploaded = alice.request("");
    Artifact issued = alice.artifact(Caller.INPUT_TYPE);
    byte[] signedBefore = alice.signed(uploaded.setNonce(alice.nonce()).build());

    restart();
    served.cluster.release.complete(true);

    assertThat(Caller.get(proofUrl).statusCode()).isEqualTo(200);
    assertThat(Caller.put(issued.getUploadUrl(), Zstd.compress(Caller.stdin(""))).statusCode())
        .isEqualTo(200);
    assertRefused(() -> alice.sdk.call(Call.REQUEST_PROOF, signedBefore), Code.ABORTED, "nonce");
    assertThat(List.of(open, alice.send(uploaded), alice.send(Caller.requestOf(issued.getUri()))))
        .allSatisfy(id -> assertThat(alice.ending(id).proof()).isPresent());
  }

  @Test
  void whatAKillHasCutShortIsDoneAgainOrRemoved() throws IOException {
    String id = alice.ask("holds");
    String name = Order.nameOf(id);
    Policy same = Served.policy(served.address(), BOTH, null);
    stop();
    Path state = folder.resolve("state");
    Path ended = Files.createDirectory(state.resolve("ended/" + name.substring(0, 2)));
    for (Path file :
        List.of(
            ended.resolve(name + ".json"),
            ended.resolve(name + ".bin"),
            state.resolve("queue/0123456789abcdef.json"),
            state.resolve("uploads/0123456789abcdef.json"),
            state.resolve("uploads/0123456789abcdef-0"))) {
      Files.writeString(file, "{\"format\":");
    }

    serve(same);
    served.cluster.release.complete(true);

    assertThat(alice.ending(id).proof().orElseThrow()).isEqualTo(WITHOUT_ENCLAVE);
    assertThat(served.state.uploads().list()).isEmpty();
    await().until(() -> served.state.queue().names().isEmpty());
  }

  @Test
  void aFaultIsUnexecutableAndKeepsItsReason() {
    String held = alice.ask("holds");
    String id = alice.ask("faults");

    StatusAnswer status = alice.lastStatus(id);
    assertThat(status.getFulfillment()).isEqualTo(Fulfillment.UNFULFILLABLE);
    assertThat(status.getExecution()).isEqualTo(Execution.UNEXECUTABLE);
    assertThat(alice.details(id).getFaultCause()).isEqualTo(1);
    assertThat(standing(id).reason())
        .startsWith("It panicked")
        .contains("<script>")
        .doesNotContain("\033");
    assertThat(standing(id).lastWords()).containsExactly("<script>alert('x')</script> ?[2J");
    served.cluster.release.complete(true);
    assertThat(alice.ending(held).proof()).isPresent();
  }

  @Test
  void theCycleLimitCountsOnlyProvedCycles() {
    String exact = alice.send(alice.request("hints").setCycleLimit(StagedCluster.CYCLES));
    String tooLow = alice.send(alice.request("hints").setCycleLimit(StagedCluster.CYCLES - 1));

    assertThat(alice.ending(exact).proof()).isPresent();
    assertThat(alice.ending(tooLow).unexecutable()).isTrue();
    assertThat(alice.details(tooLow).getFaultCause()).isEqualTo(5);
  }

  @Test
  void itsSignerOrTheOperatorCancelsARequest() {
    String bySigner = alice.ask("holds");
    String byOperator = alice.ask("holds");
    try (Caller bob = new Caller(served, BOB)) {
      assertRefused(() -> bob.cancel(bySigner), Code.PERMISSION_DENIED, "Only the signer");
    }
    assertThat(alice.details(bySigner).getFulfillment()).isEqualTo(Fulfillment.ASSIGNED);

    alice.cancel(bySigner);
    served.state.cancellations().create(Order.nameOf(byOperator), new byte[0]);

    for (String id : List.of(bySigner, byOperator)) {
      assertThat(alice.ending(id)).isEqualTo(new SdkClient.Ending(Optional.empty(), false));
      assertThat(standing(id).state()).isEqualTo(State.CANCELLED);
    }
    assertThat(served.state.uploads().list()).isEmpty();
  }

  @Test
  void proofsGoOnlyIfTheOperatorSetsHowLongTheyStay() throws IOException {
    String old = alice.ask("");
    String young = alice.ask("");
    String oldUrl = alice.lastStatus(old).getProofUrl();
    String youngUrl = alice.lastStatus(young).getProofUrl();
    Path record = folder.resolve("state/ended/%.2s/%.16s.json".formatted(old, old));
    Files.setLastModifiedTime(record, FileTime.from(Instant.now().minus(Duration.ofDays(3))));
    restart();
    await().until(() -> Caller.get(served.url("")).body().contains(Order.nameOf(old)));
    assertThat(Caller.get(oldUrl).statusCode()).isEqualTo(200);

    restart(Served.policy(served.address(), BOTH, Duration.ofDays(2)));

    await().until(() -> !Files.exists(record));
    assertThat(served.state.archive().proof(Order.nameOf(old)).exists()).isFalse();
    assertThat(Caller.get(youngUrl).statusCode()).isEqualTo(200);
  }

  @Test
  void aStateFolderOfVersion1StillOpens() throws IOException {
    stop();
    FileUtils.deleteDirectory(folder.resolve("state").toFile());
    FileUtils.copyDirectory(
        StagedCluster.inCheckout("service/src/test/resources/state-v1").toFile(),
        folder.resolve("state").toFile());

    start();
    String name = served.state.queue().names().keySet().iterator().next();
    Order open = served.state.find(name).orElseThrow().order();
    served.cluster.release.complete(true);

    assertThat(alice.ending(open.id()).proof()).isPresent();
    assertThat(served.state.archive().latest(9))
        .extracting(Standing::state)
        .containsExactlyInAnyOrder(State.PROVED, State.FAULTED);
  }
}
