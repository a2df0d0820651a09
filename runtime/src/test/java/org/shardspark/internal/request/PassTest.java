package org.shardspark.internal.request;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.bridge.Invocation;
import org.shardspark.internal.program.DeferredProof;
import org.shardspark.internal.program.Report;
import org.shardspark.internal.program.ShippedProgram;
import org.shardspark.internal.program.StartExecution;
import org.shardspark.internal.program.WorkFile;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Node;
import org.shardspark.internal.work.Scheduler;
import org.shardspark.internal.work.Wire;

class PassTest {
  private final List<ToLongFunction<String>> mailboxes = new ArrayList<>();
  private final List<Report.Event> heard = new ArrayList<>();
  private final Graph graph = new Graph(stub(Scheduler.Session.class, (name, given) -> null), "it");

  @Test
  void theProofsOfTheFirstAttemptThatHasStoredThemAreHeardOnce() {
    Report.Event death =
        new Report.Failed(new Failure(Failure.Kind.SYSTEM, "It died."), true, false);
    Scheduler scheduler = stub(Scheduler.class, this::schedule);
    try (Pass pass =
        new Pass(graph, scheduler, Duration.ofHours(1), PassTest::item, line -> {}, heard::add)) {
      pass.start(0, true);
      send(0, death);
      send(0, storedIn("given up"));
      send(1, storedIn("kept"));
      send(1, death);
      send(2, storedIn("repeated"));
    }

    assertThat(heard).containsExactly(storedIn("kept"));
  }

  private void send(int attempt, Report.Event event) {
    long unused = mailboxes.get(attempt).applyAsLong(Wire.encode(new Report("sender", event)));
    Node<Boolean> drained = new Node<>();
    graph.post(() -> drained.complete(true));
    assertThat(graph.await(drained)).isTrue();
  }

  @SuppressWarnings("unchecked")
  private Object schedule(String method, Object[] arguments) {
    if (method.equals("maxAttempts")) {
      return 3;
    }
    mailboxes.add((ToLongFunction<String>) arguments[0]);
    return stub(Scheduler.Mailbox.class, (name, given) -> "a mailbox");
  }

  private static Report.Event storedIn(String file) {
    return new Report.Deferred(
        List.of(new DeferredProof("a.bin", List.of(1), new WorkFile(file, 0))));
  }

  private static StartExecution item(long skip, String mailbox) {
    ShippedProgram program = new ShippedProgram("sp1", "", "", "it", null, URI.create("file:/"));
    Invocation how = new Invocation("it", null, 1, 1, true);
    return new StartExecution(program, List.of(), List.of("a.bin"), how, skip, mailbox);
  }

  private static <T> T stub(Class<T> type, BiFunction<String, Object[], @Nullable Object> answer) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> answer.apply(method.getName(), arguments)));
  }
}
