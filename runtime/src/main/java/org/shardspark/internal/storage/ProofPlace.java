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
public record ProofPlace(Target target, @Nullable Earlier earlier) implements Serializable {
  /** A file for a proof. */
  public sealed interface Target extends Serializable {
    URI folder();

    String name();

    void publish(byte[] bytes, Configuration hadoop);

    default Optional<byte[]> read(Configuration hadoop) {
      return ProofPlace.read(folder(), name(), hadoop);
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

  /** Any other file of the proof folder. */
  public record Named(ProofWriter writer, String name) implements Target {
    @Override
    public URI folder() {
      return writer.folder();
    }

    @Override
    public void publish(byte[] bytes, Configuration hadoop) {
      writer.publish(name, bytes, hadoop);
    }

    /** It may hold the program's output. */
    @Override
    public Optional<byte[]> read(Configuration hadoop) {
      return HadoopFolder.at(folder(), hadoop).read(name, Integer.MAX_VALUE);
    }
  }

  /** In a run's folder under {@link OutputFolder#UNNUMBERED}. */
  public record Waiting(ProofWriter writer, URI folder, String name) implements Target {
    @Override
    public void publish(byte[] bytes, Configuration hadoop) {
      HadoopFolder files = HadoopFolder.at(folder, hadoop).ownerOnly();
      new Publisher(files).publish(name, bytes);
      // On an object store, it may have appeared after its run has left the folder free.
      if (!writer.claim(HadoopFolder.at(writer.folder(), hadoop)).stands()) {
        files.delete(name);
      }
    }
  }

  /** Another run's unnumbered proof. That of a run that has ended goes once it is replaced. */
  public record Earlier(URI folder, String name, boolean ended) implements Serializable {}

  public List<byte[]> candidates(Configuration hadoop) {
    return Stream.concat(
            target.read(hadoop).stream(),
            Stream.ofNullable(earlier)
                .flatMap(file -> read(file.folder, file.name, hadoop).stream()))
        .toList();
  }

  public void publish(byte[] bytes, Configuration hadoop) {
    target.publish(bytes, hadoop);
    if (earlier != null && earlier.ended && target.read(hadoop).isPresent()) {
      HadoopFolder.at(earlier.folder, hadoop).delete(earlier.name);
    }
  }

  /** One byte more than a proof may have, at most. */
  private static Optional<byte[]> read(URI folder, String name, Configuration hadoop) {
    return HadoopFolder.at(folder, hadoop).read(name, ProofCodec.MAX_BYTES + 1);
  }
}
