package org.shardspark.internal.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardspark.internal.format.Sha256;

/**
 * Ends the names of the files that one run keeps for itself. It names the run's process too, so
 * that a later run on the same machine can tell what a killed one has left.
 *
 * @param place stands for the processes that can see each other: those of one user in one container
 *     since one boot
 * @param started in the kernel's ticks since the boot, as process ids are used again
 */
public record RunId(String place, long pid, long started, String nonce) implements Serializable {
  private static final Pattern AT_END =
      Pattern.compile("-([0-9a-f]{12})_(\\d{1,18})_(\\d{1,18})_([0-9a-f]{12})$");
  private static final Path PROC = Path.of("/proc");

  /** Counted from the state, which follows the command's name in {@code /proc/PID/stat}. */
  private static final int START_FIELD = 19;

  private static final RunId THIS_PROCESS = thisProcess();

  public static RunId fresh() {
    return new RunId(THIS_PROCESS.place, THIS_PROCESS.pid, THIS_PROCESS.started, random());
  }

  public static Optional<RunId> atEndOf(String name) {
    Matcher id = AT_END.matcher(name);
    return id.find()
        ? Optional.of(
            new RunId(
                id.group(1), Long.parseLong(id.group(2)), Long.parseLong(id.group(3)), id.group(4)))
        : Optional.empty();
  }

  /** Whether its process is certainly gone. Of another machine's, that is never known. */
  public boolean isDead() {
    try {
      return place.equals(THIS_PROCESS.place) && startOf(pid) != started;
    } catch (IOException e) {
      return e instanceof NoSuchFileException;
    }
  }

  @Override
  public String toString() {
    return String.join("_", place, Long.toString(pid), Long.toString(started), nonce);
  }

  private static RunId thisProcess() {
    Path self = PROC.resolve("self");
    try {
      String place =
          String.join(
              " ",
              Files.readString(PROC.resolve("sys/kernel/random/boot_id"), ISO_8859_1),
              Files.readString(PROC.resolve("sys/kernel/hostname"), ISO_8859_1),
              Files.readSymbolicLink(self.resolve("ns/pid")).toString(),
              Files.getOwner(self).getName());
      long pid = Long.parseLong(Files.readSymbolicLink(self).toString());
      return new RunId(shortDigest(place), pid, startOf(pid), "");
    } catch (IOException noProcessTable) {
      return new RunId(random(), 0, 0, "");
    }
  }

  /** It is -1 for a process that has ended, and that its parent has yet to collect. */
  private static long startOf(long pid) throws IOException {
    String stat = Files.readString(PROC.resolve(pid + "/stat"), ISO_8859_1);
    List<String> fields = List.of(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1));
    return fields.get(0).equals("Z") ? -1 : Long.parseLong(fields.get(START_FIELD));
  }

  private static String random() {
    return shortDigest(UUID.randomUUID().toString());
  }

  private static String shortDigest(String text) {
    return Sha256.of(text.getBytes(ISO_8859_1)).substring(0, 12);
  }
}
