package org.shardspark.internal.device;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.HostBuffer;

class HostTraceTest {
  private final List<Integer> held = new ArrayList<>();

  /** On a card, a buffer that is closed is unmapped, and a read of it ends the JVM. */
  @Test
  void theScratchOutlastsTheAllocationOfTheWitnessThatIsMadeFromIt() {
    Backend backend =
        (Backend)
            Proxy.newProxyInstance(
                Backend.class.getClassLoader(),
                new Class<?>[] {Backend.class},
                (proxy, method, arguments) -> lend((Integer) arguments[0]));

    try (HostTrace memory = new HostTrace(backend, true)) {
      ByteBuffer unused = memory.scratch(1);
      assertThat(IntStream.of(2, 30).mapToObj(memory.reserving(20)))
          .map(ByteBuffer::capacity)
          .containsExactly(20, 30);
      assertThat(held).containsExactly(1, 30);
    }

    assertThat(held).isEmpty();
  }

  private HostBuffer lend(Integer size) {
    held.add(size);
    return new HostBuffer() {
      @Override
      public ByteBuffer bytes() {
        return ByteBuffer.allocate(size);
      }

      @Override
      public void close() {
        held.remove(size);
      }
    };
  }
}
