package org.shardspark.internal.service;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.github.luben.zstd.Zstd;
import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import io.grpc.Status.Code;
import io.grpc.StatusRuntimeException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.shardspark.internal.service.client.SdkClient;
import org.shardspark.internal.service.client.Wallet;
import org.shardspark.internal.service.message.Artifact;
import org.shardspark.internal.service.message.Cancellation;
import org.shardspark.internal.service.message.DetailsAnswer;
import org.shardspark.internal.service.message.Fulfillment;
import org.shardspark.internal.service.message.Lookup;
import org.shardspark.internal.service.message.NewArtifact;
import org.shardspark.internal.service.message.NewRequest;
import org.shardspark.internal.service.message.Nonce;
import org.shardspark.internal.service.message.ProofMode;
import org.shardspark.internal.service.message.Receipt;
import org.shardspark.internal.service.message.Signed;
import org.shardspark.internal.service.message.StatusAnswer;
import org.shardspark.internal.service.sdk.Call;

/** A client that makes one call at a time, and any that a test likes. */
final class Caller implements AutoCloseable {
  static final int ELF_TYPE = 1;
  static final int INPUT_TYPE = 2;
  static final byte[] ELF = "\177ELF\002 a program".getBytes(US_ASCII);

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final Wallet wallet;
  final SdkClient sdk;

  Caller(Served served, Wallet wallet) {
    this.wallet = wallet;
    this.sdk = new SdkClient(URI.create(served.service.url()), wallet);
  }

  /** Returns the id. */
  String ask(String input) {
    return send(request(input));
  }

  /** With its program registered and its input uploaded. */
  NewRequest.Builder request(String input) {
    sdk.register(StagedCluster.KEY, ELF);
    return requestOf(upload(INPUT_TYPE, stdin(input)));
  }

  static NewRequest.Builder requestOf(String uri) {
    return NewRequest.newBuilder()
        .setKeyHash(bytes(StagedCluster.KEY.hash()))
        .setVersion("sp1-v6.1.0")
        .setMode(ProofMode.COMPRESSED)
        .setStdinUri(uri)
        .setDeadline(-1)
        .setCycleLimit(-1);
  }

  String send(NewRequest.Builder request) {
    return idOf(sdk.call(Call.REQUEST_PROOF, signed(request.setNonce(nonce()).build())));
  }

  void cancel(String id) {
    Cancellation body = Cancellation.newBuilder().setNonce(nonce()).setRequestId(bytes(id)).build();
    sdk.call(Call.CANCEL_REQUEST, signed(body));
  }

  /** With none of the SDK's pauses. */
  SdkClient.Ending ending(String id) {
    lastStatus(id);
    return sdk.await(id);
  }

  StatusAnswer lastStatus(String id) {
    return await()
        .pollInterval(Duration.ofMillis(5))
        .until(() -> status(id), status -> status.getFulfillment() != Fulfillment.ASSIGNED);
  }

  StatusAnswer status(String id) {
    return Call.parse(StatusAnswer.parser(), sdk.call(Call.GET_STATUS, lookup(id)));
  }

  DetailsAnswer.Request details(String id) {
    return Call.parse(DetailsAnswer.parser(), sdk.call(Call.GET_DETAILS, lookup(id))).getRequest();
  }

  long nonce() {
    return Call.parse(Nonce.parser(), sdk.call(Call.GET_NONCE, new byte[0])).getNonce();
  }

  byte[] signed(MessageLite body) {
    return Signed.newBuilder()
        .setFormat(Call.BINARY)
        .setSignature(ByteString.copyFrom(wallet.sign(body.toByteArray())))
        .setBody(body.toByteString())
        .build()
        .toByteArray();
  }

  Artifact artifact(int type) {
    ByteString signature = ByteString.copyFrom(wallet.sign("create_artifact".getBytes(US_ASCII)));
    NewArtifact asked = NewArtifact.newBuilder().setType(type).setSignature(signature).build();
    return Call.parse(Artifact.parser(), sdk.call(Call.CREATE_ARTIFACT, asked.toByteArray()));
  }

  /** Returns the URI. */
  String upload(int type, byte[] bincode) {
    Artifact artifact = artifact(type);
    assertThat(put(artifact.getUploadUrl(), Zstd.compress(bincode)).statusCode()).isEqualTo(200);
    return artifact.getUri();
  }

  static byte[] stdin(String input) {
    return SdkClient.stdin(List.of(input.getBytes(UTF_8)));
  }

  static byte[] withLength(byte[] contents) {
    return ByteBuffer.allocate(Long.BYTES + contents.length)
        .putLong(Long.reverseBytes(contents.length))
        .put(contents)
        .array();
  }

  static HttpResponse<String> put(String url, byte[] body) {
    return http(
        HttpRequest.newBuilder(URI.create(url)).PUT(HttpRequest.BodyPublishers.ofByteArray(body)));
  }

  static HttpResponse<String> get(String url) {
    return http(HttpRequest.newBuilder(URI.create(url)));
  }

  static String idOf(byte[] receipt) {
    return HexFormat.of()
        .formatHex(Call.parse(Receipt.parser(), receipt).getBody().getRequestId().toByteArray());
  }

  static byte[] lookup(String hex) {
    return Lookup.newBuilder().setName(bytes(hex)).build().toByteArray();
  }

  static ByteString bytes(String hex) {
    return ByteString.copyFrom(HexFormat.of().parseHex(hex));
  }

  static void assertRefused(ThrowingCallable call, Code code, String words) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            StatusRuntimeException.class, e -> assertThat(e.getStatus().getCode()).isEqualTo(code))
        .hasMessageContaining(words);
  }

  @Override
  public void close() {
    sdk.close();
  }

  private static HttpResponse<String> http(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }
}
