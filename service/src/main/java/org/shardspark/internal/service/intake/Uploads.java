package org.shardspark.internal.service.intake;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.shardspark.internal.bridge.GuestFile;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.service.access.Permit;
import org.shardspark.internal.service.access.Permits;
import org.shardspark.internal.service.access.Refusal;
import org.shardspark.internal.service.sdk.SdkUploads;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.Shelf;
import org.shardspark.internal.service.state.Upload;
import org.shardspark.internal.storage.HadoopFolder;

/**
 * The uploads that no request or program has taken yet. Each attempt writes a file of its own, and
 * a record then names the first that was whole.
 */
public final class Uploads {
  public static final long MAX_ELF_BYTES = 256L << 20;

  /** The next three are for each signer, so that one cannot crowd the others out. */
  static final int MAX_UNUSED = 1024;

  static final int MAX_ARRIVING = 64;
  private static final int UNUSED_INPUTS_OF_FULL_SIZE = 16;

  /** What running requests need of the storage. */
  private static final long MAX_RESERVE_BYTES = 4L << 30;

  private final HadoopFolder folder;
  private final Shelf<Upload> records;
  private final long maxInputBytes;
  private final long reserve;
  private final Map<String, Upload> unused = new ConcurrentHashMap<>();
  private final Map<String, Integer> arriving = new ConcurrentHashMap<>();

  /** Removes what an earlier driver has left, unless it is whole or an input of {@code open}. */
  public Uploads(HadoopFolder folder, long maxInputBytes, List<Order> open) {
    this.folder = folder;
    this.records = new Shelf<>(folder, "shardspark-upload", Upload.class);
    this.maxInputBytes = maxInputBytes;
    this.reserve = Math.min(MAX_RESERVE_BYTES, folder.freeBytes().orElse(0) / 4);
    open.forEach(order -> records.delete(order.name()));
    Set<String> kept = new HashSet<>();
    for (String name : records.names().keySet()) {
      records.read(name).ifPresent(upload -> unused.put(name, upload));
    }
    Stream.concat(unused.values().stream(), open.stream().map(Order::input))
        .forEach(upload -> kept.add(upload.file()));
    unused.keySet().forEach(name -> kept.add(name + ".json"));
    folder.list().keySet().stream().filter(file -> !kept.contains(file)).forEach(folder::delete);
  }

  /** Refuses a signer that would only be refused once it has sent its bytes. */
  public void requireRoom(String signer) {
    List<Upload> own =
        unused.values().stream().filter(each -> each.signer().equals(signer)).toList();
    long maxBytes = UNUSED_INPUTS_OF_FULL_SIZE * Math.max(maxInputBytes, MAX_ELF_BYTES);
    if (own.size() >= MAX_UNUSED || own.stream().mapToLong(Upload::bytes).sum() >= maxBytes) {
      throw Refusal.Kind.FULL.because(
          "This signer has too many uploads that no request has used. They are removed after an hour.");
    }
    requireSpace();
  }

  /**
   * A second upload under one permit must have the same contents.
   *
   * @param packedBytes as the client has announced them, or 0
   */
  public void receive(Permit permit, InputStream packed, long packedBytes) {
    boolean isElf = permit.content() == Permit.Content.ELF;
    long limit = isElf ? MAX_ELF_BYTES : maxInputBytes;
    if (packedBytes > Unpacking.packedLimit(limit)) {
      throw Unpacking.tooLarge(limit);
    }
    requireRoom(permit.signer());
    String name = Order.nameOf(permit.id());
    String file = name + "-" + UUID.randomUUID().toString().substring(0, 8);
    boolean kept = false;
    try {
      if (arriving.merge(permit.signer(), 1, Integer::sum) > MAX_ARRIVING) {
        throw Refusal.Kind.FULL.because(
            "This signer is sending %d uploads already.".formatted(MAX_ARRIVING));
      }
      kept = keep(name, store(file, isElf, permit.signer(), packed, limit));
    } finally {
      arriving.computeIfPresent(permit.signer(), (signer, count) -> count == 1 ? null : count - 1);
      if (!kept) {
        Waits.despiteInterrupt(() -> folder.delete(file));
      }
    }
  }

  public Optional<Upload> find(Permit permit) {
    return Optional.ofNullable(unused.get(Order.nameOf(permit.id())));
  }

  public Guest.File fileOf(Upload upload, String shownName) {
    return new Guest.File(new GuestFile(folder, upload.file(), shownName), upload.digest());
  }

  /** The upload is a request's from now on. */
  public void handOver(String name) {
    unused.remove(name);
    records.delete(name);
  }

  public void remove(String name, Upload upload) {
    handOver(name);
    folder.delete(upload.file());
  }

  /** The caller keeps requests from taking them meanwhile. */
  public void removeExpired(Instant now) {
    long oldest = now.minus(Permits.LIFETIME).toEpochMilli();
    unused.forEach(
        (name, upload) -> {
          if (upload.storedMillis() < oldest) {
            remove(name, upload);
          }
        });
  }

  private Upload store(String file, boolean isElf, String signer, InputStream packed, long limit) {
    MessageDigest digest = DigestUtils.getSha256Digest();
    try (Unpacking in = new Unpacking(packed, limit, this::requireSpace)) {
      long stated = isElf ? SdkUploads.length(in) : 0;
      if (stated > limit) {
        throw Unpacking.tooLarge(limit);
      }
      folder.write(file, new DigestInputStream(in, digest));
      long bytes = in.count() - (isElf ? Long.BYTES : 0);
      MalformedException.require(!isElf || bytes == stated, "it has not the length that it states");
      return new Upload(
          file,
          HexFormat.of().formatHex(digest.digest()),
          bytes,
          check(file, isElf),
          signer,
          System.currentTimeMillis());
    } catch (EOFException e) {
      throw Unpacking.damaged("it ends early");
    } catch (MalformedException e) {
      throw Unpacking.damaged(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw new UncheckedIOException(folder.describe(file) + " cannot be read: " + e, e);
    }
  }

  /** Returns the number of proofs in it. */
  private long check(String file, boolean isElf) throws IOException {
    try (InputStream stored = new BufferedInputStream(folder.open(file))) {
      if (isElf) {
        SdkUploads.checkElf(stored);
        return 0;
      }
      return SdkUploads.checkStdin(stored);
    }
  }

  private synchronized boolean keep(String name, Upload upload) {
    Upload earlier = unused.get(name);
    if (earlier == null) {
      records.write(name, upload);
      unused.put(name, upload);
    } else if (!earlier.digest().equals(upload.digest())) {
      throw Refusal.Kind.USED.because("This URL has had another upload. Ask for a new one.");
    }
    return earlier == null;
  }

  private void requireSpace() {
    if (folder.freeBytes().orElse(Long.MAX_VALUE) < reserve) {
      throw Refusal.Kind.FULL.because("The service's storage is nearly full. Tell its operator.");
    }
  }
}
