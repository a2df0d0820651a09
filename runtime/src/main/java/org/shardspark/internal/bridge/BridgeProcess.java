package org.shardspark.internal.bridge;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.spi.AbstractInterruptibleChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.report.Waits;

/**
 * A bridge's process, as a channel whose failures are unchecked and say what became of it. A read
 * of a pipe ignores interrupts, so an interrupt kills the process. It also ends when this JVM dies.
 */
final class BridgeProcess extends AbstractInterruptibleChannel implements ByteChannel {
  private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s*(\\d+) kB");

  /** With which a bridge refuses arguments that it does not know. */
  private static final int WRONG_USAGE = 2;

  private final String name;
  private final int bytesAGuestByte;
  private final Executable executable;
  private final Process process;

  BridgeProcess(BridgeKey key) {
    this.name = key.program().name();
    this.bytesAGuestByte = key.program().bytesAGuestByte();
    this.executable = new Executable(key.file());
    ProcessBuilder builder = new ProcessBuilder(executable.path().toString(), "serve");
    key.program().configure(builder.environment(), key.sizes());
    // The next request reuses these pages. A bridge gives them back itself once it is idle.
    builder.environment().put("MIMALLOC_PURGE_DELAY", "5000");
    builder.environment().put("RAYON_NUM_THREADS", Integer.toString(key.threads()));
    try {
      this.process = Executable.start(builder.redirectError(ProcessBuilder.Redirect.DISCARD));
    } catch (IOException e) {
      executable.close();
      throw new SystemException(
          "%s did not start (%s). It must be built for the machines that run it."
              .formatted(name, e.getMessage()),
          e);
    }
  }

  /** The buffer is on the heap, as those of {@link Channels}' streams are. */
  @Override
  @SuppressWarnings("ByteBufferBackingArray")
  public int read(ByteBuffer into) {
    return transfer(
        into,
        () ->
            process
                .getInputStream()
                .read(into.array(), into.arrayOffset() + into.position(), into.remaining()));
  }

  @Override
  @SuppressWarnings("ByteBufferBackingArray")
  public int write(ByteBuffer from) {
    return transfer(
        from,
        () -> {
          OutputStream pipe = process.getOutputStream();
          pipe.write(from.array(), from.arrayOffset() + from.position(), from.remaining());
          pipe.flush();
          return from.remaining();
        });
  }

  boolean isAlive() {
    return isOpen() && process.isAlive();
  }

  /** It is 0 once the process has ended. */
  long residentBytes() {
    try {
      Matcher size =
          RESIDENT.matcher(
              Files.readString(Path.of("/proc", Long.toString(process.pid()), "status")));
      return size.find() ? Long.parseLong(size.group(1)) << 10 : 0;
    } catch (IOException ended) {
      return 0;
    }
  }

  BadInputException ofAnotherRelease() {
    return new BadInputException(name + " is of another release. Build it from this one.");
  }

  void end() {
    IOUtils.closeQuietly(this);
    Process unused = process.destroyForcibly();
    executable.close();
  }

  /** A bridge may be a script, whose children would keep its pipes open. */
  @Override
  protected void implCloseChannel() {
    List<ProcessHandle> children = process.descendants().toList();
    process.toHandle().destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);
  }

  private int transfer(ByteBuffer buffer, FolderReader.Action<Integer> move) {
    try {
      begin();
      try {
        int count = move.run();
        if (count < 0) {
          throw new EOFException();
        }
        buffer.position(buffer.position() + count);
        return count;
      } finally {
        end(true);
      }
    } catch (ClosedByInterruptException e) {
      throw new CancellationException("The task was interrupted.");
    } catch (IOException e) {
      throw death();
    }
  }

  private RuntimeException death() {
    int code = Waits.result(process.onExit()).exitValue();
    return code == WRONG_USAGE
        ? ofAnotherRelease()
        : new SystemException(
            "%s died with exit code %d. Check that its machine has 4 GiB outside the heap for it, and %d times the guest's memory besides."
                .formatted(name, code, bytesAGuestByte),
            null);
  }
}
