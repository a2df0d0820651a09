package org.shardspark.internal.importer;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Some converted rows of one input and one shard: the input's number, and then for each row its
 * keys as longs and its cells as ints. Spark shuffles these bytes, which either serializer knows.
 */
@SuppressWarnings("ArrayRecordComponent")
record Block(int shard, byte[] bytes) {
  static int rowBytes(Input input) {
    return input.keyCount() * Long.BYTES + input.columns().size() * Integer.BYTES;
  }

  int input() {
    return ByteBuffer.wrap(bytes).getInt();
  }

  ByteBuffer rows() {
    return ByteBuffer.wrap(bytes).position(Integer.BYTES);
  }

  static final class Builder {
    private ByteBuffer buffer;

    Builder(int input) {
      this.buffer = ByteBuffer.allocate(Integer.BYTES).putInt(input);
    }

    /** The caller puts so many bytes into the result. */
    ByteBuffer room(int bytes) {
      if (buffer.remaining() < bytes) {
        buffer = ByteBuffer.allocate(2 * buffer.position() + bytes).put(buffer.flip());
      }
      return buffer;
    }

    Block build(int shard) {
      return new Block(shard, Arrays.copyOf(buffer.array(), buffer.position()));
    }
  }
}
