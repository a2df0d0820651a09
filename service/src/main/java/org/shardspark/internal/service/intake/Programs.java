package org.shardspark.internal.service.intake;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.bridge.GuestFile;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.service.access.Refusal;
import org.shardspark.internal.service.sdk.SdkKey;
import org.shardspark.internal.service.sdk.SdkProof;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.Shelf;
import org.shardspark.internal.storage.HadoopFolder;

/**
 * The programs that clients have registered. One is known to all only once a bridge has derived its
 * key from its ELF. If the executors are too busy to do that while the client waits, it stays that
 * signer's <em>candidate</em>, and its first request makes the check.
 */
public final class Programs implements Resource {
  /** The SDK gives a call 60 s. */
  public static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final int CHECKS_AT_ONCE = 4;
  private static final int SHOWN_KEY_LENGTH = 10;

  private final HadoopFolder folder;
  private final Shelf<Program> records;
  private final Function<Guest.File, String> keyDigestOf;
  private final Duration patience;
  private final ExecutorService checks =
      Executors.newFixedThreadPool(CHECKS_AT_ONCE, new DaemonThreads("shardspark-key-check"));

  private record Program(SdkKey key, String elfDigest) {}

  /** {@code keyDigestOf} derives an ELF's key, and returns its SHA-256. */
  public Programs(
      HadoopFolder folder, Function<Guest.File, String> keyDigestOf, Duration patience) {
    this.folder = folder;
    this.records = new Shelf<>(folder, "shardspark-program", Program.class);
    this.keyDigestOf = keyDigestOf;
    this.patience = patience;
  }

  public Optional<SdkKey> checked(String keyHash) {
    return records.read(keyHash).map(Program::key);
  }

  /** The same, or else this signer's candidate. */
  public Optional<SdkKey> knownTo(String signer, String keyHash) {
    // In this order, a candidate that passes meanwhile is not missed.
    Optional<SdkKey> candidate = records.read(candidate(signer, keyHash)).map(Program::key);
    return checked(keyHash).or(() -> candidate);
  }

  /** It keeps a copy of the ELF. */
  public void register(String signer, SdkKey key, Guest.File elf) {
    Future<?> check = checks.submit(() -> requireKeyOf(elf, key));
    try {
      check.get(patience.toMillis(), TimeUnit.MILLISECONDS);
      store(key.hash(), key, elf);
    } catch (TimeoutException e) {
      store(candidate(signer, key.hash()), key, elf);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof BadInputException bad) {
        throw Refusal.Kind.INVALID.because(Failure.of(bad).message());
      }
      throw new CompletionException(e.getCause());
    } catch (InterruptedException e) {
      throw Waits.cancelled();
    } finally {
      check.cancel(true);
    }
  }

  /** Throws {@link BadInputException} if it is a candidate that fails its check. */
  public Guest.File elfOf(Order order) {
    if (checked(order.keyHash()).isEmpty()) {
      String name = candidate(order.signer(), order.keyHash());
      try {
        Program program = records.read(name).orElseThrow(Programs::wrongKey);
        requireKeyOf(elf(name, program), program.key());
        store(order.keyHash(), program.key(), elf(name, program));
      } catch (BadInputException e) {
        // Another request may have made the check, and removed the candidate under this one.
        if (checked(order.keyHash()).isEmpty()) {
          remove(name);
          throw e;
        }
      }
      remove(name);
    }
    return elf(order.keyHash(), records.read(order.keyHash()).orElseThrow());
  }

  @Override
  public void close() {
    checks.shutdownNow();
  }

  private void requireKeyOf(Guest.File elf, SdkKey key) {
    if (!keyDigestOf.apply(elf).equals(Sha256.of(key.bytes()))) {
      throw wrongKey();
    }
  }

  /** The first of a name stays, since requests may be reading it. */
  private synchronized void store(String name, SdkKey key, Guest.File elf) {
    if (records.read(name).isEmpty()) {
      folder.copyFrom(elf.source().folder(), elf.source().name(), name + ".elf");
      records.write(name, new Program(key, elf.digest()));
    }
  }

  private synchronized void remove(String name) {
    records.delete(name);
    folder.delete(name + ".elf");
  }

  private Guest.File elf(String name, Program program) {
    String shownName = "program " + program.key().programKey().substring(0, SHOWN_KEY_LENGTH);
    return new Guest.File(new GuestFile(folder, name + ".elf", shownName), program.elfDigest());
  }

  private static String candidate(String signer, String keyHash) {
    return keyHash + "-" + signer;
  }

  private static BadInputException wrongKey() {
    return new BadInputException(
        "The verifying key is not that of the ELF. Call setup on this ELF, with an SDK for %s."
            .formatted(SdkProof.VERSION));
  }
}
