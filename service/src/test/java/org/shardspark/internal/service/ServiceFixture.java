package org.shardspark.internal.service;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.service.access.Signers;
import org.shardspark.internal.service.client.Wallet;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.Standing;

/** Gives each test a service of its own, which lists two signers, and a client of the first. */
abstract class ServiceFixture {
  static final Wallet ALICE = new Wallet(BigInteger.ONE);
  static final Wallet BOB = new Wallet(BigInteger.TWO);
  static final Signers BOTH = new Signers(Set.of(ALICE.address(), BOB.address()));

  @TempDir Path folder;
  Served served;
  Caller alice;

  @BeforeEach
  void start() {
    serve(Served.policy(Served.loopback(), BOTH, null));
  }

  @AfterEach
  void stop() {
    alice.close();
    served.close();
  }

  void restart(Policy policy) {
    stop();
    serve(policy);
  }

  void restart() {
    restart(Served.policy(served.address(), BOTH, null));
  }

  Standing standing(String id) {
    return served.state.find(Order.nameOf(id)).orElseThrow();
  }

  final void serve(Policy policy) {
    served = new Served(folder.resolve("state"), policy);
    alice = new Caller(served, ALICE);
  }
}
