package org.shardspark.internal.transcript;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.testing.Samples;

class ChallengerTest {
  @Test
  void samplesAsSp1Does() {
    assertThat(after(1, 2, 3).sample())
        .isEqualTo(new Ext(KOALA_BEAR, 405443479, 2038760085, 606227577, 1876540101));
  }

  @Test
  void samplesLanesFromSevenDownAndThenPermutesAgain() {
    int[] state = Arrays.copyOf(new Samples(KOALA_BEAR, 1).cells(Poseidon2.RATE), Poseidon2.WIDTH);
    Challenger challenger = after(Arrays.copyOf(state, Poseidon2.RATE));

    for (int block = 0; block < 2; block++) {
      Poseidon2.of(KOALA_BEAR).permute(state);
      for (int lane = Poseidon2.RATE - 1; lane >= 0; lane--) {
        assertThat(challenger.sampleBase()).isEqualTo(state[lane]);
      }
    }
  }

  @Test
  void observingDiscardsWhatWasNotSampled() {
    Challenger few = after(1);
    Challenger many = after(1);
    few.sampleBase();
    many.sample();

    few.observe(2);
    many.observe(2);

    assertThat(few.sample()).isEqualTo(many.sample());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 7, 8, 15})
  void aPuzzleHasTheWitnessesThatTheTranscriptAccepts(int observed) {
    int[] words = new Samples(KOALA_BEAR, observed).cells(observed);
    GrindingPuzzle puzzle = after(words).puzzle(3);

    assertThat(IntStream.range(0, 100).filter(puzzle::isSolvedBy).toArray())
        .hasSizeBetween(1, 30)
        .isEqualTo(
            IntStream.range(0, 100)
                .filter(witness -> after(words).checkWitness(3, witness))
                .toArray());
  }

  @Test
  void theListenerSeesEveryWord() {
    List<String> words = new ArrayList<>();
    Challenger challenger =
        new Challenger(
            Poseidon2.of(KOALA_BEAR),
            (sampled, value) -> words.add((sampled ? "out " : "in ") + value));

    challenger.observeWithLength(List.of(new Ext(KOALA_BEAR, 5, 6, 7, 8)));
    int sample = challenger.sampleBase();

    assertThat(words).containsExactly("in 1", "in 5", "in 6", "in 7", "in 8", "out " + sample);
  }

  private static Challenger after(int... words) {
    Challenger challenger = new Challenger(KOALA_BEAR);
    Arrays.stream(words).forEach(challenger::observe);
    return challenger;
  }
}
