package org.shardspark.internal.openvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.system.OutputRoot;
import org.shardspark.internal.testing.machines.Segments;

/** On the example, whose path OpenVM has computed. */
class LastMemoryTest {
  private final Batch batch = Batch.open(new LocalFolder(Segments.EXAMPLE));
  private final OutputRoot root =
      batch.keyedMachine().outputRoot(batch.shard(0).publicValues()).orElseThrow();
  private final byte[] output = Files.readAllBytes(Segments.EXAMPLE.resolve(FileNames.OUTPUT));
  private final String path = Files.readString(Segments.EXAMPLE.resolve(FileNames.OUTPUT_PATH));

  LastMemoryTest() throws IOException {}

  @Test
  void opensToTheOutputAndToNoOther() throws IOException {
    assertThat(opens(output, path)).isTrue();

    for (int i = 0; i < output.length; i++) {
      byte[] other = output.clone();
      other[i] ^= (byte) (1 << (i % Byte.SIZE));
      assertThat(opens(other, path)).isFalse();
    }
    assertThat(opens(Arrays.copyOf(output, 31), path)).isFalse();
    assertThat(opens(Arrays.copyOf(output, 33), path)).isFalse();
  }

  @Test
  void aPathHasOneLength() {
    assertThatThrownBy(() -> opens(output, path.replaceFirst("\\[\\[[^]]*],", "[")))
        .isInstanceOf(MalformedException.class)
        .hasMessage("it has 26 siblings in place of 27");
    assertThatThrownBy(() -> opens(output, path + " ".repeat(1 << 17)))
        .isInstanceOf(MalformedException.class)
        .hasMessageContaining("longer than");
  }

  @Test
  void noChangedPathOpens() throws IOException {
    Random random = new Random(0);
    for (int trial = 0; trial < 1000; trial++) {
      byte[] changed = path.strip().getBytes(UTF_8);
      changed[random.nextInt(changed.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
      assertThat(isAccepted(changed)).as("trial %d", trial).isFalse();
    }
  }

  @Test
  void anotherMachineHasNoPlaceForAnOutput() {
    Batch other = Batch.open(new LocalFolder(Segments.MIXTURE));

    assertThat(other.keyedMachine().outputRoot(other.shard(0).publicValues())).isEmpty();
  }

  private boolean isAccepted(byte[] file) throws IOException {
    try {
      return root.opensTo(output, new ByteArrayInputStream(file));
    } catch (MalformedException | JsonProcessingException | CharConversionException refused) {
      return false;
    }
  }

  private boolean opens(byte[] bytes, String file) throws IOException {
    return root.opensTo(bytes, new ByteArrayInputStream(file.getBytes(UTF_8)));
  }
}
