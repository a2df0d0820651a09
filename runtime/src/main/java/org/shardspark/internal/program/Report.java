package org.shardspark.internal.program;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import org.shardspark.internal.bridge.Halt;
import org.shardspark.internal.report.Failure;

/**
 * What an execution tells the driver. The answer is how many shards it may have cut in all, or
 * {@link #STOP}.
 *
 * @param sender tells apart the attempts of one task, of which the driver hears only the first
 */
public record Report(String sender, Event event) {
  public static final long STOP = -1;

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
  @JsonSubTypes({
    @JsonSubTypes.Type(Began.class),
    @JsonSubTypes.Type(Alive.class),
    @JsonSubTypes.Type(Printed.class),
    @JsonSubTypes.Type(Deferred.class),
    @JsonSubTypes.Type(Cut.class),
    @JsonSubTypes.Type(Halted.class),
    @JsonSubTypes.Type(Failed.class)
  })
  public sealed interface Event {}

  public record Began(String executor) implements Event {}

  /** It runs, or waits for room. */
  public record Alive() implements Event {}

  /** As {@link GuestLog.Reader} takes them. */
  public record Printed(long first, List<String> lines) implements Event {}

  /**
   * The proofs that the guest is given, in the order in which it must claim them. It comes before
   * the first {@link Cut}, even if there are none, unless the execution skips shards.
   */
  public record Deferred(List<DeferredProof> proofs) implements Event {}

  public record Cut(Checkpoint checkpoint) implements Event {}

  /** The output is in the run's folder. */
  public record Halted(Halt halt) implements Event {}

  /** {@code isGuests} if the program or its input is at fault, and not the bridge or the host. */
  public record Failed(Failure failure, boolean worthRetrying, boolean isGuests) implements Event {}
}
