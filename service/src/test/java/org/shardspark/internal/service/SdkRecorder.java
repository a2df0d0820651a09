package org.shardspark.internal.service;

import com.sun.net.httpserver.HttpServer;
import io.grpc.Server;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.shardspark.internal.service.client.SdkClient;
import org.shardspark.internal.service.message.Artifact;
import org.shardspark.internal.service.sdk.Call;

/** Stands between {@code examples/sdk-host} and a service, and notes all that the host sends. */
final class SdkRecorder implements AutoCloseable {
  /** Stands for an upload, where other lines have a {@link Call}. */
  static final String PUT = "PUT";

  /** Each has a name and the message in base 64. */
  final List<String> lines = new CopyOnWriteArrayList<>();

  private final SdkClient service;
  private final HttpServer uploads;
  private final Server calls;
  private volatile String uploadUrl = "";

  SdkRecorder(SdkClient service) throws IOException {
    this.service = service;
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    this.uploads = HttpServer.create(anyPort, 0);
    uploads.createContext(
        "/",
        exchange -> {
          try (exchange) {
            byte[] body = note(PUT, exchange.getRequestBody().readAllBytes());
            exchange.sendResponseHeaders(Caller.put(uploadUrl, body).statusCode(), -1);
          }
        });
    uploads.start();
    NettyServerBuilder builder = NettyServerBuilder.forAddress(anyPort);
    Call.services(
            call -> ServerCalls.asyncUnaryCall((message, reply) -> relay(call, message, reply)))
        .forEach(builder::addService);
    this.calls = builder.build().start();
  }

  String url() {
    return "http://127.0.0.1:" + calls.getPort();
  }

  @Override
  public void close() {
    calls.shutdownNow();
    uploads.stop(0);
  }

  private void relay(Call call, byte[] message, StreamObserver<byte[]> reply) {
    try {
      byte[] answer = service.call(call, note(call.name(), message));
      if (call == Call.CREATE_ARTIFACT) {
        Artifact artifact = Call.parse(Artifact.parser(), answer);
        uploadUrl = artifact.getUploadUrl();
        answer =
            artifact.toBuilder()
                .setUploadUrl("http://127.0.0.1:" + uploads.getAddress().getPort())
                .build()
                .toByteArray();
      }
      reply.onNext(answer);
      reply.onCompleted();
    } catch (StatusRuntimeException e) {
      reply.onError(e);
    }
  }

  private byte[] note(String name, byte[] message) {
    lines.add(name + " " + Base64.getEncoder().encodeToString(message));
    return message;
  }
}
