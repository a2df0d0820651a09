package org.shardspark.internal.service.state;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.JsonRecords;
import org.shardspark.internal.storage.HadoopFolder;

/** The layout of {@code --state}. All of it is its owner's alone. */
public final class StateFolder {
  private static final String IDENTITY = "service.json";
  private static final String FORMAT = "shardspark-service";
  private static final String REQUEST = "shardspark-served-request";
  private static final int SECRET_BYTES = 32;

  private final HadoopFolder root;

  /** {@code secret} is the key from which ids and the URLs of uploads are made. */
  private record Identity(@JsonDeserialize(using = JsonRecords.Sha256Digest.class) String secret) {}

  public StateFolder(HadoopFolder root) {
    this.root = root.ownerOnly();
  }

  /** Changes nothing. Throws {@link BadInputException} unless a service has used the folder. */
  public StateFolder requireUsed() {
    if (!root.has(IDENTITY)) {
      throw new BadInputException(
          root + " is not the state of a service. Name the folder that 'serve' has as --state.");
    }
    byte[] unused = secret();
    return this;
  }

  /** Makes the folder if it is new, and keeps other drivers out until the result is closed. */
  public DriverLock lock(Consumer<String> log) {
    if (!root.has(IDENTITY) && !isEmptyButFor(IDENTITY)) {
      throw new BadInputException(
          root + " holds files that no service has written. Name a new or empty folder.");
    }
    root.make();
    DriverLock lock = DriverLock.take(root, DriverLock.PATIENCE, log);
    try {
      // A kill may have cut the file short, but then nothing rests on it yet.
      if (isEmptyButFor(IDENTITY)) {
        byte[] secret = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(secret);
        new Shelf<>(root, FORMAT, Identity.class)
            .write("service", new Identity(HexFormat.of().formatHex(secret)));
      }
      requireUsed();
      List.of(queue().folder(), progress().folder(), uploads(), programs(), runs(), cancellations())
          .forEach(HadoopFolder::make);
      ended().make();
      return lock;
    } catch (RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  public byte[] secret() {
    Identity identity =
        new FolderReader(root, "Restore it, or name a new folder.")
            .parse(IDENTITY, input -> JsonRecords.read(input, FORMAT, Identity.class));
    return HexFormat.of().parseHex(identity.secret());
  }

  /** Each request from its acceptance until all that it has left is cleared away. */
  public Shelf<Standing> queue() {
    return requests(root.folder("queue"));
  }

  /** The latest news of those requests, a few seconds late. */
  public Shelf<Standing> progress() {
    return requests(root.folder("progress"));
  }

  public Archive archive() {
    return new Archive(ended());
  }

  public HadoopFolder uploads() {
    return root.folder("uploads");
  }

  public HadoopFolder programs() {
    return root.folder("programs");
  }

  /** Holds the proof folders of the requests that have begun. */
  public HadoopFolder runs() {
    return root.folder("runs");
  }

  /** An operator cancels a request by an empty file of its name. */
  public HadoopFolder cancellations() {
    return root.folder("cancel");
  }

  /** As an operator sees it from outside the driver. */
  public Optional<Standing> find(String name) {
    Optional<Standing> open = queue().read(name).map(first -> progress().read(name).orElse(first));
    return archive().find(name).or(() -> open);
  }

  @Override
  public String toString() {
    return root.toString();
  }

  static Shelf<Standing> requests(HadoopFolder folder) {
    return new Shelf<>(folder, REQUEST, Standing.class);
  }

  private HadoopFolder ended() {
    return root.folder("ended");
  }

  private boolean isEmptyButFor(String own) {
    return root.list().keySet().stream()
        .allMatch(name -> name.startsWith(".") || name.equals("lost+found") || name.equals(own));
  }
}
