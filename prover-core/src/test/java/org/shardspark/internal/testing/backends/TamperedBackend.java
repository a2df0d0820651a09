package org.shardspark.internal.testing.backends;

import java.lang.reflect.Proxy;
import java.util.stream.Stream;
import org.junit.platform.commons.support.ReflectionSupport;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.HostBuffer;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.RoundSums;
import org.shardspark.internal.backend.lookup.LookupCircuit;
import org.shardspark.internal.backend.opening.JaggedSums;
import org.shardspark.internal.field.Field;

/** Lets a test replace the result of any operation in a proof's workspace, or fail there. */
public record TamperedBackend(Backend backend, Tampering tampering) implements Backend {
  /** Sees each call after it is made. */
  public interface Tampering {
    /** {@code workspace} is the real one, and {@code operation} the name of a method. */
    Object result(Workspace workspace, String operation, Object result);
  }

  @Override
  public String describe() {
    return backend.describe();
  }

  @Override
  public HostBuffer allocateHost(int bytes) {
    return backend.allocateHost(bytes);
  }

  @Override
  public Workspace open(Field field, Footprint footprint) {
    Workspace workspace = backend.open(field, footprint);
    return (Workspace) wrap(workspace, Workspace.class, workspace);
  }

  @Override
  public long room() {
    return backend.room();
  }

  @Override
  public boolean prefersLeanKey(long bytes) {
    return backend.prefersLeanKey(bytes);
  }

  @Override
  public Workspace openResident(Field field, long bytes) {
    return backend.openResident(field, bytes);
  }

  @Override
  public void close() {}

  private Object wrap(Workspace workspace, Class<?> type, Object target) {
    return Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> {
          Object result =
              ReflectionSupport.invokeMethod(
                  method, target, arguments == null ? new Object[0] : arguments);
          if (method.getName().equals("close")) {
            return result;
          }
          Object tampered = tampering.result(workspace, method.getName(), result);
          return hasOperations(method.getReturnType())
              ? wrap(workspace, method.getReturnType(), tampered)
              : tampered;
        });
  }

  /** Matrices and trees go back to the back end, which wants its own. */
  private static boolean hasOperations(Class<?> type) {
    return type.getSimpleName().endsWith("Operations")
        || Stream.of(LookupCircuit.class, JaggedSums.class, RoundSums.class)
            .anyMatch(kind -> kind.isAssignableFrom(type));
  }
}
