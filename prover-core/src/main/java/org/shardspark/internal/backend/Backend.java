package org.shardspark.internal.backend;

import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.field.Field;

/** A device that does a proof's bulk work. Safe for many threads. */
public interface Backend extends Resource {
  /** The device in a few words, such as a card's name. */
  String describe();

  /** What is taken of the device's own memory, by all processes. */
  default long usedBytes() {
    return 0;
  }

  /** The most bytes that one piece of work can get, beside the resident workspaces. */
  long room();

  /** The least of that room in which a piece of work can run. */
  default long leastBytes(Footprint footprint) {
    return footprint.least();
  }

  /** Host memory that this device reads fastest, to read a trace's body into. */
  HostBuffer allocateHost(int bytes);

  /** For what a witness is made from. The device never reads it. */
  default HostBuffer allocateScratch(int bytes) {
    return allocateHost(bytes);
  }

  /** Waits until the device has room for the work. The caller closes the workspace. */
  Workspace open(Field field, Footprint footprint);

  /** Whether to keep a key of so many bytes without its codeword, to leave the room to proofs. */
  default boolean prefersLeanKey(long bytes) {
    return false;
  }

  /** A workspace that stays open across proofs, so that none of them should wait for its room. */
  default Workspace openResident(Field field, long bytes) {
    return open(field, Footprint.of(bytes));
  }
}
