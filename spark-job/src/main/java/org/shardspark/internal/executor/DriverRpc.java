package org.shardspark.internal.executor;

import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.rpc.IsolatedThreadSafeRpcEndpoint;
import org.apache.spark.rpc.RpcCallContext;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.rpc.RpcTimeout;
import org.apache.spark.util.RpcUtils;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.work.Scheduler;
import scala.PartialFunction;
import scala.jdk.javaapi.DurationConverters;
import scala.reflect.ClassTag;
import scala.runtime.AbstractPartialFunction;
import scala.runtime.BoxedUnit;

/**
 * Carries tasks' messages over Spark's own RPC, so that its authentication and encryption apply.
 * That API is private to Spark, and this class is our only use of it.
 */
public final class DriverRpc implements Scheduler.Mailbox {
  /** The driver's side. It takes one message at a time, and answers each once, now or later. */
  public interface Receiver<M> {
    void receive(M message, Consumer<Object> answer);
  }

  private final RpcEnv rpc;
  private final RpcEndpointRef endpoint;

  /** With a thread of its own, so that no exchange queues behind the scheduler's messages. */
  private record Endpoint<M>(RpcEnv rpcEnv, Class<M> type, Receiver<M> receiver)
      implements IsolatedThreadSafeRpcEndpoint {
    @Override
    public PartialFunction<Object, BoxedUnit> receiveAndReply(RpcCallContext caller) {
      return new AbstractPartialFunction<>() {
        @Override
        public boolean isDefinedAt(Object message) {
          return type.isInstance(message);
        }

        @Override
        public BoxedUnit apply(Object message) {
          receiver.receive(type.cast(message), caller::reply);
          return BoxedUnit.UNIT;
        }
      };
    }
  }

  /** Serves under a new name, so that the tasks of an earlier attempt cannot reach it. */
  public <M> DriverRpc(SparkEnv driver, Class<M> type, Receiver<M> receiver) {
    this.rpc = driver.rpcEnv();
    this.endpoint =
        rpc.setupEndpoint("shardspark-" + UUID.randomUUID(), new Endpoint<>(rpc, type, receiver));
  }

  @Override
  public String name() {
    return endpoint.name();
  }

  /** In a task, the way to the receiver of that name. */
  public static <M> Function<M, Object> connect(String name, Duration patience) {
    SparkEnv executor = SparkEnv.get();
    RpcTimeout timeout =
        new RpcTimeout(DurationConverters.toScala(patience), "spark.shardspark.stepTimeout");
    RpcEndpointRef driver =
        call(() -> RpcUtils.makeDriverRef(name, executor.conf(), executor.rpcEnv()));
    return message -> call(() -> driver.askSync(message, timeout, ClassTag.apply(Object.class)));
  }

  /** Scala throws checked exceptions that it does not declare. */
  private static <T> T call(Callable<T> remote) {
    try {
      return remote.call();
    } catch (Exception e) {
      throw new SystemException(
          "The exchange with the driver failed: "
              + Failure.sentence(ExceptionUtils.getRootCause(e)),
          e);
    }
  }

  @Override
  public void close() {
    rpc.stop(endpoint);
  }
}
