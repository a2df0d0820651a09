package org.shardspark.internal.testing.backends;

import static org.assertj.core.api.Assertions.assertThat;

import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.HostBuffer;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.field.Field;

/** Asks for more than any device has, so that a proof gets only its lean footprint. */
public record Starved(Backend backend) implements Backend {
  @Override
  public String describe() {
    return backend.describe();
  }

  @Override
  public HostBuffer allocateHost(int bytes) {
    return backend.allocateHost(bytes);
  }

  @Override
  public Workspace open(Field field, Footprint footprint) {
    Workspace lean = backend.open(field, Footprint.onlyLean(footprint.leanBytes()));
    assertThat(lean.isLean()).as("lean").isTrue();
    return lean;
  }

  @Override
  public long room() {
    return backend.room();
  }

  @Override
  public boolean prefersLeanKey(long bytes) {
    return true;
  }

  @Override
  public Workspace openResident(Field field, long bytes) {
    return backend.openResident(field, bytes);
  }

  @Override
  public void close() {}
}
