package org.shardspark.internal.service.front;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.shardspark.internal.service.access.Refusal;
import org.shardspark.internal.service.queue.RequestQueue;
import org.shardspark.internal.service.state.Archive;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.Standing;
import org.shardspark.internal.service.state.State;
import org.shardspark.internal.service.status.Prometheus;
import org.shardspark.internal.service.status.Snapshot;
import org.shardspark.internal.service.status.StatusPage;
import org.shardspark.internal.storage.HadoopFolder;

/**
 * What the HTTP port offers. Only an upload changes anything, and that takes a secret URL.
 *
 * @param trouble says why the service is not healthy, if it is not
 */
public record Site(
    Address address,
    Desk desk,
    RequestQueue queue,
    Archive archive,
    Supplier<Snapshot> snapshots,
    Supplier<Optional<String>> trouble,
    Consumer<String> log) {
  static final String UPLOADS = "/uploads/";
  static final String PROOFS = "/proofs/";

  private static final String REQUESTS = "/requests/";
  private static final String HTML = "text/html; charset=utf-8";
  private static final String PROMETHEUS = "text/plain; version=0.0.4; charset=utf-8";
  private static final int OK = 200;

  void serve(Visit visit) throws IOException {
    try {
      route(visit);
    } catch (RuntimeException e) {
      Refusal refusal = Refusal.of(e, log);
      visit.send(refusal.httpStatus(), Visit.TEXT, refusal.getMessage() + "\n");
      visit.drain();
    }
  }

  private void route(Visit visit) throws IOException {
    if (!visit.header("Host").map(address::answersTo).orElse(true)) {
      throw Refusal.Kind.DENIED.because(
          "The service does not answer to this name. Use 127.0.0.1, or give the name in --url.");
    }
    String path = visit.path();
    if (visit.method().equals("PUT") && path.startsWith(UPLOADS)) {
      desk.receive(path.substring(UPLOADS.length()), visit.body(), visit.announcedBytes());
      visit.send(OK, Visit.TEXT, "Stored.\n");
    } else if (visit.method().equals("GET") || visit.method().equals("HEAD")) {
      get(visit, path);
    } else {
      throw Refusal.Kind.UNSUPPORTED.because(
          "Only an upload's URL takes a PUT, and all else a GET.");
    }
  }

  private void get(Visit visit, String path) throws IOException {
    if (path.startsWith(PROOFS)) {
      sendProof(visit, path.substring(PROOFS.length()));
    } else if (path.startsWith(REQUESTS)) {
      Standing request =
          Optional.of(path.substring(REQUESTS.length()))
              .filter(Order::couldName)
              .flatMap(queue::find)
              .orElseThrow(Site::unknown);
      visit.send(OK, HTML, StatusPage.of(request));
    } else if (path.equals("/")) {
      visit.send(OK, HTML, StatusPage.of(snapshots.get()));
    } else if (path.equals("/metrics")) {
      visit.send(OK, PROMETHEUS, Prometheus.of(snapshots.get()));
    } else if (path.equals("/health")) {
      Optional<String> why = trouble.get();
      if (why.isPresent()) {
        throw Refusal.Kind.UNAVAILABLE.because(why.get());
      }
      visit.send(OK, Visit.TEXT, "ok\n");
    } else {
      throw unknown();
    }
  }

  private void sendProof(Visit visit, String id) throws IOException {
    HadoopFolder file =
        queue
            .findById(id)
            .filter(request -> request.state() == State.PROVED)
            .map(request -> archive.proof(request.order().name()))
            .filter(HadoopFolder::exists)
            .orElseThrow(Site::unknown);
    long bytes = file.parent().size(file.name());
    try (InputStream proof = file.parent().open(file.name())) {
      visit.send(OK, "application/octet-stream", proof, bytes);
    }
  }

  private static Refusal unknown() {
    return Refusal.Kind.UNKNOWN.because("There is nothing at this URL.");
  }
}
