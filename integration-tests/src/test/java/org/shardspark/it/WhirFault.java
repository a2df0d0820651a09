package org.shardspark.it;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.opening.OpeningOperations;
import org.shardspark.internal.failure.DeviceException;

/** A device that fails in the second round of WHIR. Executors create it by name. */
public final class WhirFault implements UnaryOperator<Backend> {
  static final String MESSAGE =
      "kernel fold_coefficients failed with CUDA_ERROR_LAUNCH_FAILED (719)";
  static final List<String> OPTION = FaultPlugin.options(WhirFault.class);

  /** Those of a round at the toy parameters. */
  private static final int FOLDS = 3;

  @Override
  public Backend apply(Backend backend) {
    return Fault.intercept(Backend.class, backend, "open", opened -> faulty((Workspace) opened));
  }

  private static Workspace faulty(Workspace workspace) {
    AtomicInteger folds = new AtomicInteger();
    return Fault.intercept(
        Workspace.class,
        workspace,
        "opening",
        opening -> faulty((OpeningOperations) opening, folds));
  }

  private static OpeningOperations faulty(OpeningOperations opening, AtomicInteger folds) {
    return Fault.intercept(
        OpeningOperations.class,
        opening,
        "foldCoefficients",
        folded -> {
          if (folds.incrementAndGet() > FOLDS) {
            throw new DeviceException(MESSAGE, false, null);
          }
          return folded;
        });
  }
}
