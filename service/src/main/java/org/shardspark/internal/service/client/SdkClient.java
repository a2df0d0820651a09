package org.shardspark.internal.service.client;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.github.luben.zstd.Zstd;
import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.format.BinaryWriter;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.service.message.Artifact;
import org.shardspark.internal.service.message.Execution;
import org.shardspark.internal.service.message.Fulfillment;
import org.shardspark.internal.service.message.Lookup;
import org.shardspark.internal.service.message.NewArtifact;
import org.shardspark.internal.service.message.NewProgram;
import org.shardspark.internal.service.message.NewRequest;
import org.shardspark.internal.service.message.Nonce;
import org.shardspark.internal.service.message.Receipt;
import org.shardspark.internal.service.message.Signed;
import org.shardspark.internal.service.message.StatusAnswer;
import org.shardspark.internal.service.sdk.Call;
import org.shardspark.internal.service.sdk.Modes;
import org.shardspark.internal.service.sdk.SdkKey;
import org.shardspark.internal.service.sdk.SdkProof;

/**
 * Makes the calls of SP1's SDK in its reserved dialect, and repeats and paces them as that does. It
 * is for measuring a service without TLS, where the SDK's own setup would take the processors.
 * Unlike the SDK, it also repeats a call or a download whose connection has broken.
 */
public final class SdkClient implements Resource {
  private static final Duration CALL = Duration.ofSeconds(60);
  private static final Duration RETRIES = Duration.ofMinutes(2);
  private static final Duration BETWEEN_RETRIES = Duration.ofMillis(500);
  private static final Duration BETWEEN_POLLS = Duration.ofSeconds(2);
  private static final Duration TIMEOUT = Duration.ofHours(4);
  private static final int ZSTD_LEVEL = 3;
  private static final int ELF_TYPE = 1;
  private static final int INPUT_TYPE = 2;
  private static final int HOSTED = 1;
  private static final Set<Status.Code> TRANSIENT =
      Set.of(
          Status.Code.UNAVAILABLE,
          Status.Code.DEADLINE_EXCEEDED,
          Status.Code.INTERNAL,
          Status.Code.ABORTED,
          Status.Code.CANCELLED);

  private final ManagedChannel channel;
  private final Wallet wallet;

  /**
   * How a request has ended.
   *
   * @param proof empty if it is unfulfillable
   */
  public record Ending(Optional<byte[]> proof, boolean unexecutable) {}

  private interface Attempt<T> {
    T run() throws IOException;
  }

  public SdkClient(URI url, Wallet wallet) {
    this.channel =
        NettyChannelBuilder.forAddress(new InetSocketAddress(url.getHost(), url.getPort()))
            .usePlaintext()
            .build();
    this.wallet = wallet;
  }

  public void register(SdkKey key, byte[] elf) {
    ByteString hash = bytes(key.hash());
    if (retry(() -> knows(hash))) {
      return;
    }
    BinaryWriter bincode = new BinaryWriter(Long.BYTES + elf.length);
    bincode.u64(elf.length);
    bincode.bytes(elf);
    NewProgram.Builder body =
        NewProgram.newBuilder()
            .setKeyHash(hash)
            .setKey(bytes(key.bincode()))
            .setElfUri(upload(ELF_TYPE, bincode.toByteArray()));
    byte[] unused = retry(() -> callSigned(Call.CREATE_PROGRAM, body.setNonce(nonce()).build()));
  }

  /** Returns the request's id. A {@code cycleLimit} of -1 is none. */
  public String request(SdkKey key, List<byte[]> buffers, Goal.Mode mode, long cycleLimit) {
    NewRequest.Builder body =
        NewRequest.newBuilder()
            .setKeyHash(bytes(key.hash()))
            .setVersion(SdkProof.VERSION)
            .setMode(Modes.of(mode))
            .setStrategy(HOSTED)
            .setStdinUri(upload(INPUT_TYPE, stdin(buffers)))
            .setDeadline(Instant.now().plus(TIMEOUT).getEpochSecond())
            .setCycleLimit(cycleLimit)
            .setGasLimit(-1);
    byte[] receipt = retry(() -> callSigned(Call.REQUEST_PROOF, body.setNonce(nonce()).build()));
    return HexFormat.of()
        .formatHex(Call.parse(Receipt.parser(), receipt).getBody().getRequestId().toByteArray());
  }

  public Ending await(String id) {
    byte[] lookup = Lookup.newBuilder().setName(bytes(id)).build().toByteArray();
    while (true) {
      StatusAnswer status =
          Call.parse(StatusAnswer.parser(), retry(() -> call(Call.GET_STATUS, lookup)));
      if (status.getFulfillment() == Fulfillment.FULFILLED) {
        return new Ending(Optional.of(retry(() -> transfer(status.getProofUrl(), null))), false);
      }
      if (status.getFulfillment() == Fulfillment.UNFULFILLABLE) {
        return new Ending(Optional.empty(), status.getExecution() == Execution.UNEXECUTABLE);
      }
      Waits.pause(BETWEEN_POLLS);
    }
  }

  /** One call, with no second try. */
  public byte[] call(Call call, byte[] message) {
    CallOptions options = CallOptions.DEFAULT.withDeadlineAfter(CALL.toSeconds(), TimeUnit.SECONDS);
    return ClientCalls.blockingUnaryCall(channel, call.method(), options, message);
  }

  /** The bincode of an {@code SP1Stdin} with no proofs. */
  public static byte[] stdin(List<byte[]> buffers) {
    BinaryWriter out = new BinaryWriter();
    out.u64(buffers.size());
    for (byte[] buffer : buffers) {
      out.u64(buffer.length);
      out.bytes(buffer);
    }
    out.bytes(new byte[2 * Long.BYTES]);
    return out.toByteArray();
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }

  private boolean knows(ByteString hash) {
    try {
      byte[] unused =
          call(Call.GET_PROGRAM, Lookup.newBuilder().setName(hash).build().toByteArray());
      return true;
    } catch (StatusRuntimeException e) {
      if (e.getStatus().getCode() == Status.Code.NOT_FOUND) {
        return false;
      }
      throw e;
    }
  }

  private String upload(int type, byte[] bincode) {
    ByteString signature = ByteString.copyFrom(wallet.sign(Call.ARTIFACT_TEXT.getBytes(US_ASCII)));
    byte[] asked =
        NewArtifact.newBuilder().setSignature(signature).setType(type).build().toByteArray();
    Artifact artifact =
        Call.parse(Artifact.parser(), retry(() -> call(Call.CREATE_ARTIFACT, asked)));
    byte[] packed = Zstd.compress(bincode, ZSTD_LEVEL);
    byte[] unused = retry(() -> transfer(artifact.getUploadUrl(), packed));
    return artifact.getUri();
  }

  private long nonce() {
    return Call.parse(Nonce.parser(), call(Call.GET_NONCE, new byte[0])).getNonce();
  }

  private byte[] callSigned(Call call, MessageLite body) {
    return call(
        call,
        Signed.newBuilder()
            .setFormat(Call.BINARY)
            .setSignature(ByteString.copyFrom(wallet.sign(body.toByteArray())))
            .setBody(body.toByteString())
            .build()
            .toByteArray());
  }

  /** A PUT of {@code contents}, or a GET if there are none. */
  private static byte[] transfer(String url, byte @Nullable [] contents) throws IOException {
    HttpURLConnection http =
        (HttpURLConnection) URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
    if (contents != null) {
      http.setRequestMethod("PUT");
      http.setDoOutput(true);
      http.setFixedLengthStreamingMode(contents.length);
      try (OutputStream out = http.getOutputStream()) {
        out.write(contents);
      }
    }
    int status = http.getResponseCode();
    if (status != HttpURLConnection.HTTP_OK) {
      throw new SystemException("The service has answered a transfer with HTTP " + status, null);
    }
    try (InputStream in = http.getInputStream()) {
      return IOUtils.toByteArray(in, http.getContentLengthLong());
    }
  }

  private <T> T retry(Attempt<T> attempt) {
    long start = System.nanoTime();
    while (true) {
      try {
        return attempt.run();
      } catch (IOException | StatusRuntimeException e) {
        boolean forGood =
            e instanceof StatusRuntimeException refused
                && !TRANSIENT.contains(refused.getStatus().getCode());
        if (forGood || System.nanoTime() - start > RETRIES.toNanos()) {
          throw new SystemException("The service has not taken a call. " + e.getMessage(), e);
        }
      }
      Waits.pause(BETWEEN_RETRIES);
      channel.resetConnectBackoff();
    }
  }

  private static ByteString bytes(String hex) {
    return ByteString.copyFrom(HexFormat.of().parseHex(hex));
  }
}
