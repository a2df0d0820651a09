package org.shardspark.internal.service.sdk;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.shardspark.internal.format.MalformedException;

/**
 * The calls of SP1's SDK. Their messages travel as bytes, so a damaged one gets our own refusal.
 */
public enum Call {
  CREATE_ARTIFACT("artifact.ArtifactStore/CreateArtifact"),
  GET_NONCE("network.ProverNetwork/GetNonce"),
  GET_PROGRAM("network.ProverNetwork/GetProgram"),
  CREATE_PROGRAM("network.ProverNetwork/CreateProgram"),
  REQUEST_PROOF("network.ProverNetwork/RequestProof"),
  GET_STATUS("network.ProverNetwork/GetProofRequestStatus"),
  GET_DETAILS("network.ProverNetwork/GetProofRequestDetails"),
  CANCEL_REQUEST("network.ProverNetwork/CancelRequest"),
  GET_AUCTION_TERMS("network.ProverNetwork/GetProofRequestParams"),
  GET_OTHER_PROVERS("network.ProverNetwork/GetProversByUptime"),
  GET_PRICE("network.ProverNetwork/GetMarketPricePerPgu"),
  GET_BALANCE("network.ProverNetwork/GetBalance"),
  LIST_REQUESTS("network.ProverNetwork/GetFilteredProofRequests");

  /** All that {@link #CREATE_ARTIFACT} signs. */
  public static final String ARTIFACT_TEXT = "create_artifact";

  /** The format of a signed body that is protobuf. */
  public static final int BINARY = 1;

  private final String path;

  Call(String path) {
    this.path = path;
  }

  public MethodDescriptor<byte[], byte[]> method() {
    return MethodDescriptor.newBuilder(new Bytes(), new Bytes())
        .setType(MethodDescriptor.MethodType.UNARY)
        .setFullMethodName(path)
        .build();
  }

  public static List<ServerServiceDefinition> services(
      Function<Call, ServerCallHandler<byte[], byte[]>> handlers) {
    Map<String, ServerServiceDefinition.Builder> services = new HashMap<>();
    for (Call call : values()) {
      MethodDescriptor<byte[], byte[]> method = call.method();
      services
          .computeIfAbsent(method.getServiceName(), ServerServiceDefinition::builder)
          .addMethod(method, handlers.apply(call));
    }
    return services.values().stream().map(ServerServiceDefinition.Builder::build).toList();
  }

  /** Throws {@link MalformedException}. */
  public static <M> M parse(Parser<M> parser, byte[] message) {
    try {
      return parser.parseFrom(message);
    } catch (InvalidProtocolBufferException e) {
      throw new MalformedException(
          "it is not the protobuf message that SP1's SDK has for this call");
    }
  }

  private static final class Bytes implements MethodDescriptor.Marshaller<byte[]> {
    @Override
    public InputStream stream(byte[] message) {
      return new ByteArrayInputStream(message);
    }

    @Override
    public byte[] parse(InputStream message) {
      try {
        return message.readAllBytes();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
