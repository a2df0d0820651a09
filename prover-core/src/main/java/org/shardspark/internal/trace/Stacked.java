package org.shardspark.internal.trace;

import java.util.List;
import org.shardspark.internal.backend.device.Matrix;

/** A {@link Witness} on a device, with all its public values. */
public record Stacked(Matrix matrix, List<Integer> publicValues) {}
