package org.shardspark.internal.service.front;

import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.Grpc;
import io.grpc.InsecureServerCredentials;
import io.grpc.Server;
import io.grpc.ServerCallHandler;
import io.grpc.ServerCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.service.access.Refusal;
import org.shardspark.internal.service.sdk.Call;

/** Carries the SDK's calls over gRPC. */
public final class GrpcPort implements Resource {
  static final int MAX_MESSAGE_BYTES = 64 << 10;

  private static final int THREADS = 32;
  private static final int MAX_CALLS_OF_A_CONNECTION = 1024;

  /** The SDK pings every 15 s, and gRPC's default would cut it off for that. */
  private static final int SECONDS_BETWEEN_PINGS = 5;

  /** It would print a stack trace for each connection that breaks. A level needs a live logger. */
  private static final Logger GRPC_LOG = Logger.getLogger(Grpc.class.getPackageName());

  private final Address address;
  private final int httpPort;
  private final SdkCalls calls;
  private final Consumer<String> log;
  private final ExecutorService threads =
      Executors.newFixedThreadPool(THREADS, new DaemonThreads("shardspark-call"));
  private final Server server;

  public GrpcPort(Address address, int httpPort, SdkCalls calls, Consumer<String> log) {
    this.address = address;
    this.httpPort = httpPort;
    this.calls = calls;
    this.log = log;
    GRPC_LOG.setLevel(Level.SEVERE);
    ServerCredentials credentials =
        address.tls() == null
            ? InsecureServerCredentials.create()
            : TlsServerCredentials.newBuilder().keyManager(address.tls().keys()).build();
    NettyServerBuilder builder =
        NettyServerBuilder.forAddress(
                new InetSocketAddress(address.host(), address.port()), credentials)
            .executor(threads)
            .maxInboundMessageSize(MAX_MESSAGE_BYTES)
            .maxConcurrentCallsPerConnection(MAX_CALLS_OF_A_CONNECTION)
            .permitKeepAliveTime(SECONDS_BETWEEN_PINGS, TimeUnit.SECONDS)
            .permitKeepAliveWithoutCalls(true);
    Call.services(this::handler).forEach(builder::addService);
    try {
      this.server = builder.build().start();
    } catch (IOException e) {
      threads.shutdown();
      throw address.cannotListen(address.port(), "--port", e);
    }
  }

  public int port() {
    return server.getPort();
  }

  /** It answers the calls that it has, since the SDK would not repeat one that is cut off. */
  @Override
  public void close() {
    server.shutdown();
    calls.answerHeldCalls();
    Waits.giveTime(server::isTerminated, Duration.ofSeconds(2));
    server.shutdownNow();
    threads.shutdownNow();
  }

  private ServerCallHandler<byte[], byte[]> handler(Call call) {
    return (incoming, headers) ->
        ServerCalls.<byte[], byte[]>asyncUnaryCall(
                (message, reply) -> answer(call, message, incoming.getAuthority(), reply))
            .startCall(incoming, headers);
  }

  private void answer(
      Call call, byte[] message, @Nullable String authority, StreamObserver<byte[]> reply) {
    Deadline deadline = Context.current().getDeadline();
    SdkCalls.Caller caller =
        new SdkCalls.Caller(
            address.site(authority, httpPort),
            deadline == null
                ? Hold.YOUTH.multipliedBy(2)
                : Duration.ofMillis(deadline.timeRemaining(TimeUnit.MILLISECONDS)));
    var unused =
        CompletableFuture.completedFuture(message)
            .thenCompose(bytes -> calls.answer(call, bytes, caller))
            .whenComplete(
                (answer, failure) -> {
                  if (failure == null) {
                    reply.onNext(answer.toByteArray());
                    reply.onCompleted();
                  } else {
                    reply.onError(Refusal.of(failure, log).grpcStatus().asRuntimeException());
                  }
                });
  }
}
