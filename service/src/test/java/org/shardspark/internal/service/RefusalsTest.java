package org.shardspark.internal.service;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.service.Caller.assertRefused;
import static org.shardspark.internal.service.Caller.get;
import static org.shardspark.internal.service.Caller.put;

import com.github.luben.zstd.Zstd;
import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import io.grpc.Status.Code;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.service.access.Signers;
import org.shardspark.internal.service.client.SdkClient;
import org.shardspark.internal.service.client.Wallet;
import org.shardspark.internal.service.front.Address;
import org.shardspark.internal.service.message.Artifact;
import org.shardspark.internal.service.message.NewProgram;
import org.shardspark.internal.service.message.NewRequest;
import org.shardspark.internal.service.message.ProofMode;
import org.shardspark.internal.service.message.Signed;
import org.shardspark.internal.service.sdk.Call;
import org.shardspark.internal.service.sdk.SdkKey;
import org.shardspark.internal.service.state.Order;

class RefusalsTest extends ServiceFixture {
  @Test
  void anUnlistedSignerCanDoNothing() {
    NewRequest.Builder request = alice.request("");
    try (Caller stranger = new Caller(served, new Wallet(BigInteger.TEN))) {
      String words = stranger.wallet.address() + " is not listed";
      byte[] program = stranger.signed(NewProgram.newBuilder().setNonce(stranger.nonce()).build());

      assertRefused(() -> stranger.artifact(Caller.INPUT_TYPE), Code.PERMISSION_DENIED, words);
      assertRefused(
          () -> stranger.sdk.call(Call.CREATE_PROGRAM, program), Code.PERMISSION_DENIED, words);
      assertRefused(() -> stranger.send(request), Code.PERMISSION_DENIED, words);
    }
  }

  @Test
  void aReplayOrAChangedCallIsRefused() {
    NewRequest.Builder request = alice.request("");
    byte[] call = alice.signed(request.setNonce(alice.nonce()).build());
    byte[] changed =
        Call.parse(Signed.parser(), call).toBuilder()
            .setBody(request.setNonce(alice.nonce()).build().toByteString())
            .build()
            .toByteArray();
    alice.sdk.call(Call.REQUEST_PROOF, call);

    assertRefused(() -> alice.sdk.call(Call.REQUEST_PROOF, call), Code.PERMISSION_DENIED, "replay");
    assertRefused(
        () -> alice.sdk.call(Call.REQUEST_PROOF, changed), Code.PERMISSION_DENIED, "not listed");
  }

  @Test
  void aGuessedIdOrUrlLeadsNowhere() {
    String id = alice.ask("");
    String proofUrl = alice.lastStatus(id).getProofUrl();
    String uploadUrl = alice.artifact(Caller.INPUT_TYPE).getUploadUrl();
    byte[] input = Zstd.compress(Caller.stdin(""));

    assertRefused(() -> alice.status(changed(id, 1)), Code.NOT_FOUND, "No request");
    assertRefused(() -> alice.details(Order.nameOf(id)), Code.NOT_FOUND, "No request");
    assertRefused(
        () -> alice.sdk.call(Call.LIST_REQUESTS, new byte[0]), Code.UNIMPLEMENTED, "lists no");
    assertThat(
            List.of(
                get(changed(proofUrl, 1)),
                get(served.url("proofs/" + Order.nameOf(id))),
                get(served.url("proofs/..%2Fservice.json")),
                get(served.url("requests/../service")),
                get(uploadUrl),
                put(changed(uploadUrl, 1), input),
                put(changed(uploadUrl, 50), input)))
        .extracting(HttpResponse::statusCode)
        .containsOnly(404);
    assertThat(put(proofUrl, input).statusCode()).isEqualTo(405);
    assertThat(put(uploadUrl, input).statusCode()).isEqualTo(200);
  }

  @Test
  void onlyAUriThatWasIssuedToTheSignerForAnInputIsFollowed() {
    NewRequest.Builder own = alice.request("");
    List<String> others =
        List.of(
            folder.resolve("state/service.json").toUri().toString(),
            served.url("health"),
            changed(own.getStdinUri(), 1),
            alice.upload(Caller.ELF_TYPE, Caller.withLength(Caller.ELF)));

    for (String uri : others) {
      assertRefused(() -> alice.send(Caller.requestOf(uri)), Code.PERMISSION_DENIED, "not issued");
    }
    try (Caller bob = new Caller(served, BOB)) {
      assertRefused(() -> bob.send(own), Code.PERMISSION_DENIED, "not issued");
    }
    String empty = alice.artifact(Caller.INPUT_TYPE).getUri();
    assertRefused(
        () -> alice.send(Caller.requestOf(empty)), Code.INVALID_ARGUMENT, "Nothing has been");
  }

  @Test
  void anUploadCannotBeReplaced() {
    alice.sdk.register(StagedCluster.KEY, Caller.ELF);
    Artifact artifact = alice.artifact(Caller.INPUT_TYPE);
    byte[] first = Zstd.compress(Caller.stdin("first"));

    assertThat(put(artifact.getUploadUrl(), first).statusCode()).isEqualTo(200);
    assertThat(put(artifact.getUploadUrl(), first).statusCode()).isEqualTo(200);
    assertThat(put(artifact.getUploadUrl(), Zstd.compress(Caller.stdin("faults"))).statusCode())
        .isEqualTo(409);
    assertThat(alice.ending(alice.send(Caller.requestOf(artifact.getUri()))).proof()).isPresent();
    assertThat(put(artifact.getUploadUrl(), first).statusCode()).isEqualTo(409);
    assertThat(served.state.uploads().list()).isEmpty();
  }

  @Test
  void anOversizedOrDamagedUploadLeavesNothing() {
    String url = alice.artifact(Caller.INPUT_TYPE).getUploadUrl();
    String elfUrl = alice.artifact(Caller.ELF_TYPE).getUploadUrl();
    byte[] largest = SdkClient.stdin(List.of(new byte[Served.MAX_INPUT - 32]));
    byte[] whole = Zstd.compress(Caller.stdin("an input"));
    byte[] elf = Caller.withLength(Caller.ELF);

    assertThat(
            List.of(
                put(url, new byte[8 * Served.MAX_INPUT]),
                put(url, Zstd.compress(Arrays.copyOf(largest, largest.length + 1))),
                put(elfUrl, Zstd.compress(new byte[] {0, 0, 0, 0, 1, 0, 0, 0}))))
        .allSatisfy(
            answer ->
                assertThat(answer.statusCode() + answer.body())
                    .startsWith("413The upload is larger"));
    assertThat(
            List.of(
                put(url, new byte[0]),
                put(url, Caller.stdin("not packed")),
                put(url, Arrays.copyOf(whole, whole.length - 1)),
                put(url, Zstd.compress(Arrays.copyOf(largest, 100))),
                put(url, Zstd.compress(new byte[25])),
                put(elfUrl, Zstd.compress(Arrays.copyOf(elf, elf.length - 1))),
                put(elfUrl, Zstd.compress(Caller.withLength("\177ELF\001".getBytes(US_ASCII))))))
        .allSatisfy(
            answer ->
                assertThat(answer.statusCode() + answer.body())
                    .startsWith("400The upload is damaged"));
    assertThat(served.state.uploads().list()).isEmpty();
    assertThat(put(url, Zstd.compress(largest)).statusCode()).isEqualTo(200);
  }

  @Test
  void aKeyMustBeItsElfs() {
    byte[] other = "\177ELF\002 another program".getBytes(US_ASCII);
    SdkKey misnamed = new SdkKey("00".repeat(32), "", StagedCluster.KEY.bincode());

    assertThatThrownBy(() -> alice.sdk.register(StagedCluster.KEY, other))
        .hasMessageContaining("INVALID_ARGUMENT: The verifying key is not that of the ELF");
    assertThatThrownBy(() -> alice.sdk.register(misnamed, Caller.ELF))
        .hasMessageContaining("hash is not that of its verifying key");
    assertThat(served.state.programs().list()).isEmpty();
    String uri = alice.upload(Caller.INPUT_TYPE, Caller.stdin(""));
    assertRefused(
        () -> alice.send(Caller.requestOf(uri)), Code.INVALID_ARGUMENT, "Register it first");
  }

  @Test
  void aRequestThatCannotBeProvedIsRefusedAtOnce() {
    NewRequest.Builder good = alice.request("");
    byte[] withProof = Arrays.copyOf(SdkClient.stdin(List.of()), 25);
    withProof[16] = 1;
    String deferring = alice.upload(Caller.INPUT_TYPE, withProof);

    Map.of(
            "circuits of 'sp1-v5.0.0'", good.clone().setVersion("sp1-v5.0.0"),
            "mode is none", good.clone().setModeValue(9),
            "has passed", good.clone().setDeadline(1),
            "cycle limit is 0", good.clone().setCycleLimit(0),
            "no core proof backs", Caller.requestOf(deferring).setMode(ProofMode.CORE))
        .forEach(
            (words, bad) -> assertRefused(() -> alice.send(bad), Code.INVALID_ARGUMENT, words));
    assertThat(served.cluster.runs).isEmpty();
    assertThat(alice.ending(alice.send(Caller.requestOf(deferring))).proof()).isPresent();
  }

  @Test
  void aFullQueueRefusesBeforeTheUpload() {
    NewRequest.Builder late = alice.request("");
    IntStream.range(0, Served.MAX_QUEUE).forEach(i -> alice.ask("holds"));

    assertRefused(
        () -> alice.artifact(Caller.INPUT_TYPE), Code.RESOURCE_EXHAUSTED, "queue is full");
    assertRefused(() -> alice.send(late), Code.RESOURCE_EXHAUSTED, "queue is full");
  }

  /** UNAVAILABLE would mean an exception that nothing has foreseen. */
  @Test
  void damagedCallsAndUploadsAreTheClientsFault() {
    Random random = new Random(1);
    NewRequest.Builder request = alice.request("");
    NewProgram.Builder program =
        NewProgram.newBuilder()
            .setKeyHash(request.getKeyHash())
            .setKey(Caller.bytes(StagedCluster.KEY.bincode()));
    List<Integer> statuses = new ArrayList<>();
    Set<Code> codes = new HashSet<>();
    List<Call> calls = List.of(Call.values());
    for (int round = 0; round < 20 * calls.size(); round++) {
      Call call = calls.get(round % calls.size());
      MessageLite body =
          (call == Call.CREATE_PROGRAM
                  ? program.setNonce(alice.nonce())
                  : request.setNonce(alice.nonce()))
              .build();
      byte[] damaged = damage(body.toByteArray(), random);
      byte[] signed =
          Signed.newBuilder()
              .setFormat(Call.BINARY)
              .setBody(ByteString.copyFrom(damaged))
              .setSignature(ByteString.copyFrom(ALICE.sign(damaged)))
              .build()
              .toByteArray();
      try {
        alice.sdk.call(call, random.nextBoolean() ? signed : damage(signed, random));
      } catch (StatusRuntimeException e) {
        codes.add(e.getStatus().getCode());
      }
      if (round % 4 == 0) {
        byte[] input = Caller.stdin("an input");
        byte[] packed =
            random.nextBoolean()
                ? damage(Zstd.compress(input), random)
                : Zstd.compress(damage(input, random));
        statuses.add(put(alice.artifact(Caller.INPUT_TYPE).getUploadUrl(), packed).statusCode());
      }
    }

    assertThat(codes)
        .contains(Code.INVALID_ARGUMENT)
        .doesNotContain(Code.UNAVAILABLE, Code.UNKNOWN, Code.INTERNAL);
    assertThat(statuses).containsOnly(200, 400);
    assertRefused(
        () -> alice.sdk.call(Call.GET_NONCE, new byte[1 << 17]),
        Code.RESOURCE_EXHAUSTED,
        "maximum size");
  }

  @Test
  void onlyAServiceThatNobodyElseReachesMayAdmitAnyone() throws IOException {
    InetAddress all = InetAddress.getByAddress(new byte[4]);
    URI proxy = URI.create("https://prover.example.com");

    for (Address open :
        List.of(
            new Address(all, 0, 0, null, null),
            new Address(InetAddress.getLoopbackAddress(), 0, 0, proxy, null))) {
      assertThatThrownBy(() -> Served.policy(open, Signers.ANYONE, null))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("--signers");
    }
  }

  private static byte[] damage(byte[] bytes, Random random) {
    byte[] copy =
        Arrays.copyOf(
            bytes, random.nextInt(4) == 0 ? 1 + random.nextInt(bytes.length) : bytes.length);
    copy[random.nextInt(copy.length)] ^= (byte) (1 + random.nextInt(255));
    return copy;
  }

  private static String changed(String text, int fromEnd) {
    int at = text.length() - fromEnd;
    return text.substring(0, at) + (text.charAt(at) == '0' ? '4' : '0') + text.substring(at + 1);
  }
}
