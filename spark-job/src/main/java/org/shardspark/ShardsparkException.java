package org.shardspark;

/** A failure, whose message gives the file or shard, the cause and the remedy. */
public final class ShardsparkException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Whose fault it is. */
  public enum Kind {
    /** A proof or a trace is invalid. */
    INVALID,
    /** A setting is wrong, or input cannot be read. */
    BAD_INPUT,
    /** The cluster, the storage or a GPU failed. Another call may succeed. */
    SYSTEM
  }

  private final Kind kind;

  ShardsparkException(Kind kind, String message, Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
