package org.shardspark.internal.service.front;

import com.google.protobuf.ByteString;
import java.util.HexFormat;
import org.shardspark.internal.service.message.AuctionTerms;
import org.shardspark.internal.service.message.DetailsAnswer;
import org.shardspark.internal.service.message.Execution;
import org.shardspark.internal.service.message.Fulfillment;
import org.shardspark.internal.service.message.Receipt;
import org.shardspark.internal.service.message.StatusAnswer;
import org.shardspark.internal.service.proving.Faults;
import org.shardspark.internal.service.sdk.Modes;
import org.shardspark.internal.service.sdk.SdkProof;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.Standing;
import org.shardspark.internal.service.state.State;

/** What the SDK is told of a request. */
final class Answers {
  private static final ByteString NO_ADDRESS = ByteString.copyFrom(new byte[20]);
  private static final ByteString NO_HASH = ByteString.copyFrom(new byte[32]);

  /** Nothing is charged. The SDK panics on an address or a hash of another length. */
  static final AuctionTerms TERMS =
      AuctionTerms.newBuilder()
          .setDomain(NO_HASH)
          .setAuctioneer(NO_ADDRESS)
          .setExecutor(NO_ADDRESS)
          .setVerifier(NO_ADDRESS)
          .setTreasury(NO_ADDRESS)
          .setMaxPrice("0")
          .setBaseFee("0")
          .build();

  static final Receipt DONE = Receipt.newBuilder().setTransaction(NO_HASH).build();

  private Answers() {}

  static Receipt receipt(Order order) {
    return DONE.toBuilder()
        .setBody(Receipt.Body.newBuilder().setRequestId(bytes(order.id())))
        .build();
  }

  static StatusAnswer status(Standing standing, String proofUrl) {
    StatusAnswer.Builder answer =
        StatusAnswer.newBuilder()
            .setFulfillment(fulfillment(standing.state()))
            .setExecution(execution(standing.state()))
            .setTransaction(NO_HASH)
            .setDeadline(standing.order().deadline());
    return (standing.state() == State.PROVED ? answer.setProofUrl(proofUrl) : answer).build();
  }

  static DetailsAnswer details(Standing standing) {
    Order order = standing.order();
    long updated = standing.updatedMillis() / 1000;
    DetailsAnswer.Request.Builder request =
        DetailsAnswer.Request.newBuilder()
            .setRequestId(bytes(order.id()))
            .setKeyHash(bytes(order.keyHash()))
            .setVersion(SdkProof.VERSION)
            .setMode(Modes.of(order.mode()))
            .setStrategy(order.strategy())
            .setDeadline(order.deadline())
            .setCycleLimit(order.cycleLimit())
            .setFulfillment(fulfillment(standing.state()))
            .setExecution(execution(standing.state()))
            .setRequester(bytes(order.signer().substring("0x".length())))
            .setCreatedAt(order.acceptedMillis() / 1000)
            .setUpdatedAt(updated)
            .setTransaction(NO_HASH);
    if (standing.state() == State.PROVED) {
      request.setFulfilledAt(updated).setCycles(standing.cycles());
    } else if (standing.state() == State.FAULTED) {
      request.setFaultCause(Faults.causeOf(standing.reason()));
    }
    return DetailsAnswer.newBuilder().setRequest(request).build();
  }

  static ByteString bytes(String hex) {
    return ByteString.copyFrom(HexFormat.of().parseHex(hex));
  }

  /**
   * One that waits counts as assigned, since the auction dialect cancels any other after 30 s. Some
   * hosts do not take the status "expired" as final.
   */
  private static Fulfillment fulfillment(State state) {
    if (!state.hasEnded()) {
      return Fulfillment.ASSIGNED;
    }
    return state == State.PROVED ? Fulfillment.FULFILLED : Fulfillment.UNFULFILLABLE;
  }

  private static Execution execution(State state) {
    return switch (state) {
      case PROVED -> Execution.EXECUTED;
      case FAULTED -> Execution.UNEXECUTABLE;
      default -> Execution.UNEXECUTED;
    };
  }
}
