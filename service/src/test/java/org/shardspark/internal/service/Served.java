package org.shardspark.internal.service;

import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.service.access.Signers;
import org.shardspark.internal.service.front.Address;
import org.shardspark.internal.service.queue.RequestQueue;
import org.shardspark.internal.service.state.DriverLock;
import org.shardspark.internal.service.state.StateFolder;
import org.shardspark.internal.storage.HadoopFolder;

/** A service on loopback, over a {@link StagedCluster}. */
final class Served implements AutoCloseable {
  static final int MAX_INPUT = 1 << 20;
  static final int MAX_QUEUE = 4;

  private static final Configuration HADOOP = new Configuration();

  final StagedCluster cluster = new StagedCluster();
  final StateFolder state;
  final Service service;
  private final DriverLock lock;

  Served(Path folder, Policy policy) {
    this.state = new StateFolder(at(folder));
    this.lock = state.lock(line -> {});
    this.service = new Service(state, lock, cluster, policy, line -> {});
  }

  static HadoopFolder at(Path path) {
    return HadoopFolder.at(path.toUri(), HADOOP);
  }

  static Address loopback() {
    return new Address(InetAddress.getLoopbackAddress(), 0, 0, null, null);
  }

  static Policy policy(Address address, Signers signers, @Nullable Duration keep) {
    return new Policy(
        address,
        signers,
        new RequestQueue.Rules(2, MAX_QUEUE, Duration.ZERO),
        MAX_INPUT,
        Guest.DEFAULT_MAX_CYCLES,
        keep);
  }

  /** For a successor on the same ports. */
  Address address() {
    int port = URI.create(service.url()).getPort();
    return new Address(
        InetAddress.getLoopbackAddress(),
        port,
        URI.create(service.pageUrl()).getPort(),
        null,
        null);
  }

  String url(String path) {
    return service.pageUrl() + path;
  }

  @Override
  public void close() {
    service.close();
    lock.close();
  }
}
