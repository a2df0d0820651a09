package org.shardspark.internal.storage;

import java.io.Serializable;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.ProofCodec;

/** Where a task leaves a proof, and where it may find one that an earlier run has made. */
public record ProofPlace(Target target, @Nullable Waiting earlier) implements Serializable {
  /** A file for a proof. */
  public sealed interface Target extends Serializable {
    URI folder();

    String name();

    void publish(byte[] bytes, Configuration hadoop);

    /** One byte more than a proof may have, at most. */
    default Optional<byte[]> read(Configuration hadoop) {
      return HadoopFolder.at(folder(), hadoop).read(name(), ProofCodec.MAX_BYTES + 1);
    }
  }

  /** A proof's last place. */
  public record Numbered(ProofWriter writer, int shard) implements Target {
    @Override
    public URI folder() {
      return writer.folder();
    }

    @Override
    public String name() {
      return FileNames.proof(shard);
    }

    @Override
    public void publish(byte[] bytes, Configuration hadoop) {
      writer.publish(name(), bytes, hadoop);
    }
  }

  /** In a run's folder under {@link OutputFolder#UNNUMBERED}. */
  public record Waiting(URI folder, String name) implements Target {
    @Override
    public void publish(byte[] bytes, Configuration hadoop) {
      new Publisher(HadoopFolder.at(folder, hadoop).ownerOnly()).publish(name, bytes);
    }
  }

  public List<byte[]> candidates(Configuration hadoop) {
    return Stream.concat(Stream.of(target), Stream.ofNullable(earlier))
        .flatMap(file -> file.read(hadoop).stream())
        .toList();
  }

  public void publish(byte[] bytes, Configuration hadoop) {
    target.publish(bytes, hadoop);
  }
}
