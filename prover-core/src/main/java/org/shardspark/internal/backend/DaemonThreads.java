package org.shardspark.internal.backend;

import java.util.concurrent.ThreadFactory;

/** Makes threads of one name, which do not keep the JVM from exiting. */
public record DaemonThreads(String name) implements ThreadFactory {
  @Override
  public Thread newThread(Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }
}
