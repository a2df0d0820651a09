package org.shardspark.internal.gpu.jit;

import java.util.function.Supplier;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.field.Field;

/** A frame with the code that completes it. The kernel's name is the frame's and the suffix. */
public record KernelSource<A extends Record>(
    Kernel<A> frame, Field field, String suffix, Supplier<String> code) {
  private static final String MARKER = "// GENERATED";

  public String ptx() {
    return frame
        .in(field)
        .frame()
        .replace(frame.name(), frame.name() + suffix)
        .replace(MARKER, code.get());
  }
}
