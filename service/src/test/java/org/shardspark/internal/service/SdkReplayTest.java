package org.shardspark.internal.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.grpc.Status.Code;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.service.message.Artifact;
import org.shardspark.internal.service.message.AuctionTerms;
import org.shardspark.internal.service.message.NewProgram;
import org.shardspark.internal.service.message.NewRequest;
import org.shardspark.internal.service.message.Signed;
import org.shardspark.internal.service.sdk.Call;

/** What {@code examples/sdk-host} has sent in each dialect, with the first signer's key. */
class SdkReplayTest extends ServiceFixture {
  private Artifact artifact = Artifact.getDefaultInstance();
  private String id = "";
  private String proofUrl = "";

  @ParameterizedTest
  @ValueSource(strings = {"hosted", "network"})
  void theRecordedCallsComeToAProof(String prover) throws IOException {
    for (String line : Files.readAllLines(recording(prover))) {
      String[] parts = line.split(" ", -1);
      byte[] message = Base64.getDecoder().decode(parts[1]);
      if (parts[0].equals(SdkRecorder.PUT)) {
        assertThat(Caller.put(artifact.getUploadUrl(), message).statusCode()).isEqualTo(200);
      } else {
        replay(Call.valueOf(parts[0]), message);
      }
    }

    assertThat(Caller.get(proofUrl).statusCode()).isEqualTo(200);
    assertThat(served.cluster.runs).containsExactly(new Goal(Goal.Mode.COMPRESSED, null));
  }

  /** The host verifies the stored proof of its run. What it sends is left in {@code target/}. */
  @ParameterizedTest
  @ValueSource(strings = {"hosted", "network"})
  @EnabledIfSystemProperty(named = "shardspark.sdkHost", matches = ".+")
  void theRealHostMakesTheRecordedCalls(String prover) throws Exception {
    Path elf =
        StagedCluster.inCheckout("")
            .resolve(System.getProperty("shardspark.guests", "examples/guests/target"))
            .resolve("fibonacci.elf");
    Path input = Files.writeString(folder.resolve("input"), "100\n");
    Path host = StagedCluster.inCheckout("").resolve(System.getProperty("shardspark.sdkHost"));
    try (SdkRecorder recorder = new SdkRecorder(alice.sdk)) {
      ProcessBuilder builder =
          new ProcessBuilder(host.toString(), elf.toString(), input.toString())
              .redirectErrorStream(true);
      builder
          .environment()
          .putAll(
              Map.of(
                  "SP1_PROVER",
                  prover,
                  "NETWORK_RPC_URL",
                  recorder.url(),
                  "NETWORK_PRIVATE_KEY",
                  "%064x".formatted(1)));

      String output = new String(builder.start().getInputStream().readAllBytes(), UTF_8);

      Files.write(
          StagedCluster.inCheckout("service/target").resolve(recording(prover).getFileName()),
          recorder.lines);
      assertThat(output).contains("Verified a compressed proof.", StagedCluster.KEY.programKey());
      assertThat(names(recorder.lines)).isEqualTo(names(Files.readAllLines(recording(prover))));
    }
  }

  /** Nonces, URIs and ids are this service's own, and all other bytes stay as they were sent. */
  private void replay(Call call, byte[] message) throws IOException {
    switch (call) {
      case GET_PROGRAM ->
          Caller.assertRefused(() -> alice.sdk.call(call, message), Code.NOT_FOUND, "No program");
      case CREATE_ARTIFACT -> artifact = Artifact.parseFrom(alice.sdk.call(call, message));
      case CREATE_PROGRAM -> {
        NewProgram.Builder body = NewProgram.parseFrom(signedBody(message)).toBuilder();
        alice.sdk.call(
            call, alice.signed(body.setNonce(alice.nonce()).setElfUri(artifact.getUri()).build()));
      }
      case REQUEST_PROOF -> {
        NewRequest.Builder body = NewRequest.parseFrom(signedBody(message)).toBuilder();
        id = alice.send(body.setStdinUri(artifact.getUri()).setDeadline(-1));
        assertThat(id).hasSize(64);
      }
      case GET_STATUS -> proofUrl = alice.lastStatus(id).getProofUrl();
      case GET_AUCTION_TERMS -> {
        AuctionTerms terms = AuctionTerms.parseFrom(alice.sdk.call(call, message));
        assertThat(
                List.of(
                    terms.getAuctioneer(),
                    terms.getExecutor(),
                    terms.getVerifier(),
                    terms.getTreasury()))
            .extracting(ByteString::size)
            .containsOnly(20);
        assertThat(List.of(terms.getBaseFee(), terms.getMaxPrice())).containsOnly("0");
      }
      default -> alice.sdk.call(call, message);
    }
  }

  private static ByteString signedBody(byte[] message) throws IOException {
    Signed signed = Signed.parseFrom(message);
    assertThat(signed.getFormat()).isEqualTo(Call.BINARY);
    assertThat(BOTH.admit(signed.getBody().toByteArray(), signed.getSignature().toByteArray()))
        .isEqualTo(ALICE.address());
    return signed.getBody();
  }

  private static List<String> names(List<String> lines) {
    return lines.stream().map(line -> line.substring(0, line.indexOf(' '))).distinct().toList();
  }

  private static Path recording(String prover) {
    return StagedCluster.inCheckout("service/src/test/resources/sdk-" + prover + ".calls");
  }
}
