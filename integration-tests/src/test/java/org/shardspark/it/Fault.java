package org.shardspark.it;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.TaskContext;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.zerocheck.ZerocheckOperations;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.report.Waits;

/**
 * A device that misbehaves on shard 1, or as member 1 of a split. Executors create these by name.
 */
public abstract class Fault implements UnaryOperator<Backend> {
  /** Returns a wrong sum in the first attempt, as a flipped bit in memory would. */
  public static final class WrongOnce extends Fault {
    @Override
    void strike(int attempt, Ext[] sums) {
      if (attempt == 0) {
        sums[0] = sums[0].plus(KOALA_BEAR.one());
      }
    }
  }

  /** Returns a wrong sum in every attempt. */
  public static final class WrongAlways extends Fault {
    @Override
    void strike(int attempt, Ext[] sums) {
      sums[0] = sums[0].plus(KOALA_BEAR.one());
    }
  }

  /** Fails in the first attempt, in a way that its JVM cannot recover from. */
  public static final class LostOnce extends Fault {
    @Override
    void strike(int attempt, Ext[] sums) {
      if (attempt == 0) {
        throw new DeviceException("the card fell off the bus", true, null);
      }
    }
  }

  /** Is full the first two times that shard 1 needs it. */
  public static final class FullTwice extends Fault {
    private int refusals;

    @Override
    void strike(int attempt, Ext[] sums) {
      if (refusals++ < 2) {
        throw DeviceException.outOfMemory("the card is full");
      }
    }
  }

  /** Does not answer in the first attempt, until it is interrupted. */
  public static final class SilentOnce extends Fault {
    @Override
    void strike(int attempt, Ext[] sums) {
      if (attempt == 0) {
        Waits.permit(new Semaphore(0));
      }
    }
  }

  /** Never returns in the first attempt, as a call that hangs in the CUDA driver. */
  public static final class StuckOnce extends Fault {
    static final Semaphore RELEASE = new Semaphore(0);

    @Override
    void strike(int attempt, Ext[] sums) {
      if (attempt == 0) {
        RELEASE.acquireUninterruptibly();
      }
    }
  }

  static List<String> option(Class<? extends Fault> fault) {
    return FaultPlugin.options(fault);
  }

  abstract void strike(int attempt, Ext[] sums);

  @Override
  public Backend apply(Backend backend) {
    return intercept(Backend.class, backend, "open", opened -> faulty((Workspace) opened));
  }

  private Workspace faulty(Workspace workspace) {
    return intercept(
        Workspace.class,
        workspace,
        "zerocheck",
        zerocheck -> faulty((ZerocheckOperations) zerocheck));
  }

  private ZerocheckOperations faulty(ZerocheckOperations zerocheck) {
    return intercept(
        ZerocheckOperations.class,
        zerocheck,
        "evaluateColumns",
        sums -> {
          TaskContext task = TaskContext.get();
          if (task.partitionId() == 1) {
            // Each attempt at a split shard is a stage of its own.
            int attempt =
                task instanceof BarrierTaskContext ? task.stageId() : task.attemptNumber();
            strike(attempt, (Ext[]) sums);
          }
          return sums;
        });
  }

  /** {@code target}, with {@code change} applied to what one method returns. */
  static <T> T intercept(Class<T> type, T target, String name, UnaryOperator<Object> change) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              try {
                Object result = method.invoke(target, arguments);
                return method.getName().equals(name) ? change.apply(result) : result;
              } catch (InvocationTargetException e) {
                throw e.getTargetException();
              }
            }));
  }
}
