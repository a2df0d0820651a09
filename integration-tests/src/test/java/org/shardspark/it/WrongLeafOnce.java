package org.shardspark.it;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.blocks.BlockOperations;
import org.shardspark.internal.field.Ext;

/**
 * A device that spoils its second proof, which in a run of one of OpenVM's segments is the leaf.
 */
public final class WrongLeafOnce implements UnaryOperator<Backend> {
  private final AtomicInteger proofs = new AtomicInteger();

  @Override
  public Backend apply(Backend backend) {
    return Fault.intercept(
        Backend.class,
        backend,
        "open",
        opened -> proofs.incrementAndGet() == 2 ? faulty((Workspace) opened) : opened);
  }

  private static Workspace faulty(Workspace workspace) {
    return Fault.intercept(
        Workspace.class,
        workspace,
        "blocks",
        blocks ->
            Fault.intercept(
                BlockOperations.class,
                (BlockOperations) blocks,
                "laneSums",
                WrongLeafOnce::plusOne));
  }

  private static List<Ext> plusOne(Object sums) {
    return ((List<?>) sums).stream().map(sum -> ((Ext) sum).plus(BABY_BEAR.one())).toList();
  }
}
