package org.shardspark.internal.service.front;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.service.access.Nonces;
import org.shardspark.internal.service.access.Permit;
import org.shardspark.internal.service.access.Refusal;
import org.shardspark.internal.service.access.Signers;
import org.shardspark.internal.service.message.Amount;
import org.shardspark.internal.service.message.Artifact;
import org.shardspark.internal.service.message.Cancellation;
import org.shardspark.internal.service.message.Lookup;
import org.shardspark.internal.service.message.NewArtifact;
import org.shardspark.internal.service.message.NewProgram;
import org.shardspark.internal.service.message.NewRequest;
import org.shardspark.internal.service.message.Nonce;
import org.shardspark.internal.service.message.ProgramAnswer;
import org.shardspark.internal.service.message.Signed;
import org.shardspark.internal.service.queue.RequestQueue;
import org.shardspark.internal.service.sdk.Call;
import org.shardspark.internal.service.sdk.SdkKey;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.Standing;

/** Answers each of the SDK's calls, in either dialect. */
public final class SdkCalls {
  /** As the SDK's {@code ArtifactType} numbers them. The last is a private input. */
  private static final Map<Integer, Permit.Content> CONTENTS =
      Map.of(1, Permit.Content.ELF, 2, Permit.Content.INPUT, 7, Permit.Content.INPUT);

  private final Signers signers;
  private final Desk desk;
  private final RequestQueue queue;
  private final Hold hold;
  private final Nonces nonces = new Nonces(System::nanoTime);

  /** A registration waits long, and must not take a thread from the other calls. */
  private final ThreadFactory registrars = new DaemonThreads("shardspark-registration");

  /**
   * @param site where this client reaches the service's HTTP port
   * @param patience how long it waits for the answer
   */
  record Caller(String site, Duration patience) {}

  private record Admitted<B>(String signer, B body) {}

  public SdkCalls(Signers signers, Desk desk, RequestQueue queue, Hold hold) {
    this.hold = hold;
    this.signers = signers;
    this.desk = desk;
    this.queue = queue;
  }

  CompletableFuture<? extends MessageLite> answer(Call call, byte[] message, Caller caller) {
    return switch (call) {
      case CREATE_ARTIFACT -> completedFuture(artifact(message, caller));
      case GET_NONCE -> completedFuture(Nonce.newBuilder().setNonce(nonces.issue()).build());
      case GET_PROGRAM -> completedFuture(program(message));
      case CREATE_PROGRAM -> register(admit(message, NewProgram.parser()));
      case REQUEST_PROOF -> completedFuture(request(admit(message, NewRequest.parser())));
      case GET_STATUS -> status(message, caller);
      case GET_DETAILS -> completedFuture(Answers.details(find(named(message))));
      case CANCEL_REQUEST -> completedFuture(cancel(admit(message, Cancellation.parser())));
      case GET_AUCTION_TERMS -> completedFuture(Answers.TERMS);
      case GET_OTHER_PROVERS -> completedFuture(Lookup.getDefaultInstance());
      case GET_PRICE, GET_BALANCE -> completedFuture(Amount.newBuilder().setAmount("0").build());
      case LIST_REQUESTS ->
          throw Refusal.Kind.UNSUPPORTED.because(
              "The service lists no requests, since that call is not signed and an id gives access to a proof. Keep the ids that it returns.");
    };
  }

  void answerHeldCalls() {
    queue.dismissListeners();
  }

  private <B> Admitted<B> admit(byte[] message, Parser<B> parser) {
    Signed signed = Call.parse(Signed.parser(), message);
    MalformedException.require(signed.getFormat() == Call.BINARY, "its body is not protobuf");
    byte[] body = signed.getBody().toByteArray();
    String signer = signers.admit(body, signed.getSignature().toByteArray());
    nonces.use(signer, Call.parse(Nonce.parser(), body).getNonce());
    return new Admitted<>(signer, Call.parse(parser, body));
  }

  private Artifact artifact(byte[] message, Caller caller) {
    NewArtifact asked = Call.parse(NewArtifact.parser(), message);
    String signer =
        signers.admit(Call.ARTIFACT_TEXT.getBytes(US_ASCII), asked.getSignature().toByteArray());
    Permit.Content content = CONTENTS.get(asked.getType());
    if (content == null) {
      throw Refusal.Kind.INVALID.because("The service takes only programs and inputs.");
    }
    Permit permit = desk.permit(signer, content);
    return Artifact.newBuilder()
        .setUri(Desk.uriOf(permit))
        .setUploadUrl(caller.site() + Site.UPLOADS + permit.token())
        .build();
  }

  private ProgramAnswer program(byte[] message) {
    SdkKey key =
        desk.program(named(message).toByteArray())
            .orElseThrow(() -> Refusal.Kind.UNKNOWN.because("No program has this key."));
    return ProgramAnswer.newBuilder()
        .setProgram(
            ProgramAnswer.Program.newBuilder()
                .setKeyHash(Answers.bytes(key.hash()))
                .setKey(Answers.bytes(key.bincode())))
        .build();
  }

  private CompletableFuture<MessageLite> register(Admitted<NewProgram> call) {
    return CompletableFuture.runAsync(
            () -> desk.register(call.signer(), call.body()),
            work -> registrars.newThread(work).start())
        .thenApply(registered -> Answers.DONE);
  }

  private MessageLite request(Admitted<NewRequest> call) {
    return Answers.receipt(desk.request(call.signer(), call.body()));
  }

  private CompletableFuture<MessageLite> status(byte[] message, Caller caller) {
    Standing known = find(named(message));
    return queue
        .awaitEnd(known, hold.of(known, caller.patience()))
        .thenApply(now -> Answers.status(now, caller.site() + Site.PROOFS + now.order().id()));
  }

  private MessageLite cancel(Admitted<Cancellation> call) {
    Order order = find(call.body().getRequestId()).order();
    if (!order.signer().equals(call.signer())) {
      throw Refusal.Kind.DENIED.because("Only the signer of a request may cancel it.");
    }
    boolean unused = queue.cancel(order.name(), "Its client has cancelled it.");
    return Answers.DONE;
  }

  private Standing find(ByteString id) {
    return queue
        .findById(HexFormat.of().formatHex(id.toByteArray()))
        .orElseThrow(() -> Refusal.Kind.UNKNOWN.because("No request has this id."));
  }

  private static ByteString named(byte[] message) {
    return Call.parse(Lookup.parser(), message).getName();
  }
}
