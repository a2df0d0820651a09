package org.shardspark.internal.node;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.storage.ProofWriter;
import org.shardspark.internal.system.LayeredRecursion;
import org.shardspark.internal.system.NodeKind;
import org.shardspark.internal.system.Recursion;
import org.shardspark.internal.work.Worker;

/**
 * The nodes from one that covers its whole run up to the root, in one task. None is stored, and the
 * root's proof holds only if theirs do. So they are verified only to find who is at fault.
 */
final class Climb {
  @SuppressWarnings("ArrayRecordComponent")
  private record Step(NodeProver prover, NodeKind kind, byte[] node) {}

  private final String subject;
  private final Compression compression;
  private final Worker worker;
  private final List<Step> steps = new ArrayList<>();

  Climb(String subject, Compression compression, Worker worker) {
    this.subject = subject;
    this.compression = compression;
    this.worker = worker;
  }

  /** {@code first} gives the statement of the node in that layer. */
  void from(int layer, Function<LayeredRecursion, Recursion.Statement> first) {
    NodeProver prover = new NodeProver(subject, compression, worker);
    LayeredRecursion recursion = (LayeredRecursion) prover.recursion();
    Recursion.Statement statement = worker.steps().untimed("read", () -> first.apply(recursion));
    byte[] node = blaming(() -> prover.proveUnverified(statement));
    steps.add(new Step(prover, statement.kind(), node));
    if (layer < recursion.lowestRoot()) {
      from(layer + 1, same -> same.over(layer + 1, List.of(node)));
    }
  }

  /** Verifies the root and leaves it as the compressed proof. Returns a receipt for each node. */
  List<NodeReceipt> seal(ProofWriter out) {
    Step root = steps.get(steps.size() - 1);
    Seal seal = new Seal(compression, null, out, true);
    return blaming(
        () -> {
          seal.publish(
              () -> seal.fileOf(root.node(), root.prover(), worker), root.prover(), worker);
          return steps.stream().map(step -> step.prover().receipt()).toList();
        });
  }

  /** A false node may make any later step fail in any way, and another attempt then helps. */
  private <T> T blaming(Supplier<T> work) {
    try {
      return work.get();
    } catch (DeviceException | CancellationException e) {
      throw e;
    } catch (RuntimeException e) {
      steps.forEach(step -> step.prover().verifyOwn(step.kind(), step.node()));
      throw e;
    }
  }
}
