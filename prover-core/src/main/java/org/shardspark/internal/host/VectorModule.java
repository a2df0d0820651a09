package org.shardspark.internal.host;

/** Java's Vector API, which a JVM has only if it was started with that module. */
public final class VectorModule {
  public static final String NAME = "jdk.incubator.vector";

  private VectorModule() {}

  public static boolean isPresent() {
    return ModuleLayer.boot().findModule(NAME).isPresent();
  }
}
