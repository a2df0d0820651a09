package org.shardspark.internal.testing;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.format.ProofCodec;

/** What a verifier and its decoder must refuse, whatever the proof system. */
public final class Rejections<P> {
  private static final String STAGE = "The proof fails at stage ";
  private static final String SHAPE = "The proof has the wrong shape: ";

  private final Class<P> type;
  private final ProofCodec<P> codec;
  private final Consumer<P> verifier;

  public Rejections(Class<P> type, ProofCodec<P> codec, Consumer<P> verifier) {
    this.type = type;
    this.codec = codec;
    this.verifier = verifier;
  }

  /** The message that each change is rejected with, with N for every number. */
  public List<String> ofEachChange(Field field, P proof) {
    return new Changes(field)
        .of(proof)
        .map(
            change ->
                assertThatThrownBy(
                        () -> verifier.accept(type.cast(change.value())), "proof%s", change.place())
                    .isInstanceOf(InvalidException.class)
                    .message()
                    .actual()
                    .replaceAll("\\d+", "N"))
        .toList();
  }

  /** This also reaches the lengths, and the fields that the encoding repeats. */
  public void checkEachChangedByte(byte[] stored) {
    for (int offset = 0; offset < stored.length; offset++) {
      byte[] bytes = stored.clone();
      bytes[offset] ^= 1;
      assertThatThrownBy(() -> verifier.accept(codec.decode(bytes)), "byte %d", offset)
          .isInstanceOf(InvalidException.class);
    }
  }

  /** Each is a stage and its cause. */
  public static Set<String> failedChecks(List<String> messages) {
    return causes(messages, STAGE);
  }

  public static Set<String> wrongShapes(List<String> messages) {
    return causes(messages, SHAPE);
  }

  private static Set<String> causes(List<String> messages, String prefix) {
    return messages.stream()
        .filter(message -> message.startsWith(prefix))
        .map(message -> message.substring(prefix.length()))
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
