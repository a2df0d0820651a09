package org.shardspark.internal.service.front;

import java.io.InputStream;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import org.shardspark.internal.format.Printable;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.service.access.Permit;
import org.shardspark.internal.service.access.Permits;
import org.shardspark.internal.service.access.Refusal;
import org.shardspark.internal.service.intake.Programs;
import org.shardspark.internal.service.intake.Uploads;
import org.shardspark.internal.service.message.NewProgram;
import org.shardspark.internal.service.message.NewRequest;
import org.shardspark.internal.service.proving.Cluster;
import org.shardspark.internal.service.queue.RequestQueue;
import org.shardspark.internal.service.sdk.Modes;
import org.shardspark.internal.service.sdk.SdkKey;
import org.shardspark.internal.service.sdk.SdkProof;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.Standing;
import org.shardspark.internal.service.state.Upload;

/** Decides on what admitted signers ask for: uploads, programs and requests. */
public final class Desk {
  private static final String URI_PREFIX = "shardspark:upload/";

  private final Permits permits;
  private final Uploads uploads;
  private final Programs programs;
  private final RequestQueue queue;
  private final Cluster cluster;

  public Desk(
      Permits permits, Uploads uploads, Programs programs, RequestQueue queue, Cluster cluster) {
    this.permits = permits;
    this.uploads = uploads;
    this.programs = programs;
    this.queue = queue;
    this.cluster = cluster;
  }

  /** No request takes an upload meanwhile. */
  public synchronized void removeExpiredUploads() {
    uploads.removeExpired(Instant.now());
  }

  static String uriOf(Permit permit) {
    return URI_PREFIX + permit.token();
  }

  Permit permit(String signer, Permit.Content content) {
    queue.requireRoom();
    uploads.requireRoom(signer);
    return permits.issue(content, signer, Instant.now());
  }

  void receive(String token, InputStream packed, long packedBytes) {
    Permit permit =
        permits
            .read(token)
            .orElseThrow(() -> Refusal.Kind.UNKNOWN.because("The service has issued no such URL."));
    if (permit.expiry().isBefore(Instant.now()) || queue.findById(permit.id()).isPresent()) {
      throw Refusal.Kind.USED.because("This URL has been used, or has expired. Ask for a new one.");
    }
    uploads.receive(permit, packed, packedBytes);
  }

  Optional<SdkKey> program(byte[] keyHash) {
    return hexOfHash(keyHash).flatMap(programs::checked);
  }

  /** It waits for the executors. */
  void register(String signer, NewProgram asked) {
    SdkKey key = SdkKey.of(asked.getKey().toByteArray());
    if (!hexOfHash(asked.getKeyHash().toByteArray()).equals(Optional.of(key.hash()))) {
      throw Refusal.Kind.INVALID.because(
          "The program's hash is not that of its verifying key. Use an SDK for %s."
              .formatted(SdkProof.VERSION));
    }
    Permit permit = permitOf(asked.getElfUri(), signer, Permit.Content.ELF);
    Optional<Upload> elf = uploads.find(permit);
    // A repeated call finds that the first has taken the upload.
    if (elf.isEmpty() && programs.knownTo(signer, key.hash()).isPresent()) {
      return;
    }
    Upload upload = elf.orElseThrow(Desk::notUploaded);
    programs.register(signer, key, uploads.fileOf(upload, "The ELF"));
    uploads.remove(Order.nameOf(permit.id()), upload);
  }

  /** A repeated call names the same upload, and gets the same request. */
  synchronized Order request(String signer, NewRequest asked) {
    if (!asked.getVersion().equals(SdkProof.VERSION)) {
      throw Refusal.Kind.INVALID.because(
          "The SDK is for the circuits of '%.40s', and this service proves those of %s. Use a release of SP1 that has them, such as 6.10."
              .formatted(Printable.of(asked.getVersion()), SdkProof.VERSION));
    }
    Permit permit = permitOf(asked.getStdinUri(), signer, Permit.Content.INPUT);
    Optional<Standing> earlier = queue.findById(permit.id());
    if (earlier.isPresent()) {
      return requireSame(earlier.get().order(), asked);
    }
    Order order = orderOf(permit, asked);
    queue.accept(order);
    uploads.handOver(order.name());
    return order;
  }

  private Order orderOf(Permit permit, NewRequest asked) {
    Goal goal = cluster.goal(modeOf(asked));
    SdkKey key =
        hexOfHash(asked.getKeyHash().toByteArray())
            .flatMap(hash -> programs.knownTo(permit.signer(), hash))
            .orElseThrow(
                () -> Refusal.Kind.INVALID.because("No program has this key. Register it first."));
    Upload input = uploads.find(permit).orElseThrow(Desk::notUploaded);
    if (input.proofs() > 0 && !goal.compresses()) {
      throw Refusal.Kind.INVALID.because(
          "The input holds proofs for the guest to verify, and no core proof backs such a claim. Ask for a compressed proof.");
    }
    Instant now = Instant.now();
    long deadline = atMost(Instant.MAX.getEpochSecond(), asked.getDeadline());
    if (deadline < now.getEpochSecond()) {
      throw Refusal.Kind.INVALID.because(
          "The request's deadline, %s, has passed. Check its timeout and the client's clock."
              .formatted(Instant.ofEpochSecond(deadline)));
    }
    if (asked.getCycleLimit() == 0) {
      throw Refusal.Kind.INVALID.because("The request's cycle limit is 0. Give it 1 or more.");
    }
    return new Order(
        permit.id(),
        permit.signer(),
        key.hash(),
        key.programKey(),
        goal.mode(),
        asked.getStrategy(),
        deadline,
        cycleLimitOf(asked),
        input,
        now.toEpochMilli());
  }

  private static Order requireSame(Order earlier, NewRequest asked) {
    if (earlier.mode() != modeOf(asked)
        || earlier.cycleLimit() != cycleLimitOf(asked)
        || !hexOfHash(asked.getKeyHash().toByteArray()).equals(Optional.of(earlier.keyHash()))) {
      throw Refusal.Kind.USED.because("Another request has used this input. Upload it again.");
    }
    return earlier;
  }

  private Permit permitOf(String uri, String signer, Permit.Content content) {
    return Optional.of(uri)
        .filter(text -> text.startsWith(URI_PREFIX))
        .flatMap(text -> permits.read(text.substring(URI_PREFIX.length())))
        .filter(permit -> permit.signer().equals(signer) && permit.content() == content)
        .orElseThrow(
            () ->
                Refusal.Kind.DENIED.because(
                    "The service has not issued this URI to this signer for this purpose, and follows no other."));
  }

  private static Goal.Mode modeOf(NewRequest asked) {
    return Modes.of(asked.getMode())
        .orElseThrow(
            () ->
                Refusal.Kind.INVALID.because(
                    "The request's mode is none of core, compressed, Groth16 and Plonk."));
  }

  private static long cycleLimitOf(NewRequest asked) {
    return atMost(Long.MAX_VALUE, asked.getCycleLimit());
  }

  private static long atMost(long limit, long unsigned) {
    return Long.compareUnsigned(unsigned, limit) < 0 ? unsigned : limit;
  }

  private static Optional<String> hexOfHash(byte[] hash) {
    return Optional.of(hash).filter(bytes -> bytes.length == 32).map(HexFormat.of()::formatHex);
  }

  private static Refusal notUploaded() {
    return Refusal.Kind.INVALID.because(
        "Nothing has been uploaded to this URI in the last hour. Upload it again.");
  }
}
