package org.shardspark.internal.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.system.BridgeProgram;

class FramesTest {
  private static final String SHARD = "{\"type\":\"shard\",\"kind\":\"core\",\"cells\":5}";
  private static final String HALT =
      "{\"type\":\"halted\",\"cycles\":7,\"calls\":{\"HALT\":1},\"kinds\":[\"core\"],\"hasOutput\":true}";

  @Test
  void aBodyEndsWithItsFrameAndNeedNotBeRead() throws IOException {
    Frames frames = reading(stream());

    assertThat(frames.receive()).isEqualTo(new Answer.Shard("core", 5));
    assertThat(frames.body().read()).isEqualTo('c');
    assertThat(frames.receive())
        .isEqualTo(new Answer.Halted(7, Map.of("HALT", 1L), List.of("core"), true));
    assertThat(frames.body()).hasContent("output");
  }

  @Test
  void aRequestIsItsLengthsItsHeaderAndItsBody() throws IOException {
    ByteArrayOutputStream sent = new ByteArrayOutputStream();

    new Frames(InputStream.nullInputStream(), sent)
        .send(
            new Request.Load("a.elf", new BridgeProgram.Sizes(7, 19), null),
            new ByteArrayInputStream("ELF".getBytes(UTF_8)),
            3);

    assertThat(sent.toByteArray())
        .isEqualTo(
            frame(
                "{\"type\":\"load\",\"name\":\"a.elf\",\"sizes\":{\"shardCells\":7,\"logStackingHeight\":19}}",
                "ELF"));
  }

  @Test
  void damagedBytesAreMalformedOrCutShort() {
    Random random = new Random(14);
    int refused = 0;
    for (int round = 0; round < 3000; round++) {
      byte[] bytes = stream();
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      Frames frames = reading(bytes);
      Throwable thrown = catchThrowable(() -> List.of(frames.receive(), frames.receive()).size());
      if (thrown != null) {
        assertThat(thrown).isInstanceOfAny(MalformedException.class, EOFException.class);
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(2000);
  }

  private static Frames reading(byte[] bytes) {
    return new Frames(new ByteArrayInputStream(bytes), OutputStream.nullOutputStream());
  }

  private static byte[] stream() {
    byte[] first = frame(SHARD, "checkpoint");
    byte[] second = frame(HALT, "output");
    return ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
  }

  private static byte[] frame(String header, String body) {
    return ByteBuffer.allocate(12 + header.length() + body.length())
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(header.length())
        .putLong(body.length())
        .put((header + body).getBytes(UTF_8))
        .array();
  }
}
