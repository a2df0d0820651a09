package org.shardspark.internal.gnark;

import java.util.Optional;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.bridge.CircuitKey;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.program.ShippedBridge;
import org.shardspark.internal.work.Work;
import org.shardspark.internal.work.Worker;

/** Fails at once on a machine where {@link ProveWithGnark} would lack the circuits or Docker. */
public record CheckCircuits(ShippedBridge bridge, Circuits circuits) implements Work<CircuitKey> {
  @Override
  public String name() {
    return "The check of the " + circuits.system().title() + " circuit";
  }

  @Override
  public Class<CircuitKey> resultType() {
    return CircuitKey.class;
  }

  @Override
  public Optional<String> affinity() {
    return circuits.affinity();
  }

  @Override
  public CircuitKey run(Worker worker) {
    return worker
        .steps()
        .untimed(
            "circuits",
            () -> {
              try (Lease<Bridge> process = bridge.lease(worker)) {
                return circuits.through(process.get()).check();
              }
            });
  }
}
