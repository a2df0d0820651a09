package org.shardspark.internal.grumpkinjob;

import java.nio.ByteBuffer;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.grumpkin.Curve;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkin.Flaw;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.storage.HadoopFile;

/** Reads pieces of a file in a task. Each takes the place of the last, and none is longer. */
final class RangeReader {
  /** Some elements of the file, on the host. */
  record Piece(ElementFile source, long first, Memory.Host memory) {
    Optional<Flaw> flaw(Engine engine) {
      return Flaw.first(engine, source.element(), Form.CANONICAL, Curve.BITS, memory)
          .map(flaw -> flaw.after(first));
    }

    Memory checked(Engine engine) {
      Optional<BadInputException> refusal = flaw(engine).map(flaw -> flaw.in(source.name()));
      if (refusal.isPresent()) {
        throw refusal.get();
      }
      return memory;
    }
  }

  private final ElementFile source;
  private final CurveTask task;
  private final HadoopFile file;
  private final HadoopFile.Version version;
  private final long longest;
  private Memory.@Nullable Host buffer;

  /** Machines may each have a copy of the file, so only its size must be what the driver saw. */
  RangeReader(ElementFile source, CurveTask task, Configuration hadoop, long longest) {
    this.source = source;
    this.task = task;
    this.file = HadoopFile.at(source.uri(), hadoop);
    this.version = file.version();
    this.longest = longest;
    if (version.bytes() != source.bytes()) {
      throw source.changed();
    }
  }

  BaseCache.Run run(long first, long count) {
    return new BaseCache.Run(source.uri(), version, first, count);
  }

  Piece read(long first, long count) {
    if (buffer == null) {
      buffer = task.host(source.element(), longest);
    }
    Memory.Host piece = buffer.slice(0, count * source.element().bytes());
    task.step("read", () -> fill(piece.view(), first));
    return new Piece(source, first, piece);
  }

  private void fill(ByteBuffer target, long first) {
    file.read(
        first * source.element().bytes(),
        channel -> {
          while (target.hasRemaining()) {
            if (channel.read(target) < 0) {
              throw source.changed();
            }
          }
        });
    if (!file.version().equals(version)) {
      throw source.changed();
    }
  }
}
