package org.shardspark.internal.testing;

import static org.assertj.core.api.Assertions.entry;

import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.platform.commons.support.ReflectionSupport;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.hash.Digest;

/**
 * Every way to change one field of a tree of records, found by reflection so that none is missed.
 */
public final class Changes {
  public record Change(String place, Object value) {
    Change within(String prefix, Function<Object, Object> parent) {
      return new Change(prefix + place, parent.apply(value));
    }
  }

  private final Field field;
  private final IntFunction<IntStream> changedItems;

  /** Numbers stay elements of {@code field}. */
  public Changes(Field field) {
    this(field, size -> IntStream.range(0, size));
  }

  /** For a large tree: only one item of each list is changed. */
  public Changes(Field field, Random random) {
    this(field, size -> IntStream.generate(() -> random.nextInt(size)).limit(Math.min(size, 1)));
  }

  private Changes(Field field, IntFunction<IntStream> changedItems) {
    this.field = field;
    this.changedItems = changedItems;
  }

  public Stream<Change> of(Object value) {
    if (value instanceof Field) {
      return Stream.empty();
    }
    if (value instanceof Optional<?> optional) {
      return optional.stream()
          .flatMap(
              present ->
                  Stream.concat(
                      Stream.of(new Change(" removed", Optional.empty())),
                      of(present).map(change -> change.within("", Optional::of))));
    }
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .flatMap(
              entry ->
                  of(entry.getValue())
                      .map(
                          change ->
                              change.within(
                                  "[" + entry.getKey() + "]",
                                  item -> with(map, entry.getKey(), item))));
    }
    if (value instanceof Integer number) {
      return Stream.of(new Change(" + 1", field.add(number, 1)));
    }
    if (value instanceof String text) {
      return Stream.of(new Change(" renamed", text + "2"));
    }
    if (value instanceof Digest digest) {
      int[] words = new int[Digest.LENGTH];
      digest.write(words, 0);
      return ofItems(Arrays.stream(words).boxed().toList())
          .map(change -> change.within("", list -> Digest.read(words(list), 0)));
    }
    if (value instanceof int[] words) {
      return of(Arrays.stream(words).boxed().toList())
          .map(change -> change.within("", Changes::words));
    }
    if (value instanceof List<?> list) {
      return Stream.concat(ofLength(list), ofItems(list));
    }
    return ofRecord((Record) value);
  }

  /** A copy of {@code root} in which the part that is {@code old} itself is replaced. */
  public static Object replace(Object root, Object old, Object replacement) {
    if (root == old) {
      return replacement;
    }
    if (root instanceof List<?> list) {
      return list.stream().map(item -> replace(item, old, replacement)).toList();
    }
    if (root instanceof Record record) {
      return rebuild(record, replace(components(record), old, replacement));
    }
    return root;
  }

  private static Stream<Change> ofLength(List<?> list) {
    if (list.isEmpty()) {
      return Stream.empty();
    }
    List<Object> longer = new ArrayList<>(list);
    longer.add(list.get(list.size() - 1));
    return Stream.of(
        new Change(" emptied", List.of()),
        new Change(" shortened", list.subList(0, list.size() - 1)),
        new Change(" lengthened", longer));
  }

  private Stream<Change> ofItems(List<?> list) {
    return ofItems(list, changedItems.apply(list.size()), i -> "[" + i + "]");
  }

  private Stream<Change> ofItems(List<?> list, IntStream items, IntFunction<String> name) {
    return items
        .boxed()
        .flatMap(
            i ->
                of(list.get(i))
                    .map(change -> change.within(name.apply(i), item -> with(list, i, item))));
  }

  private Stream<Change> ofRecord(Record record) {
    RecordComponent[] parts = record.getClass().getRecordComponents();
    return ofItems(
            components(record), IntStream.range(0, parts.length), i -> "." + parts[i].getName())
        .map(change -> change.within("", components -> rebuild(record, components)));
  }

  private static List<Object> with(List<?> list, int index, Object item) {
    List<Object> copy = new ArrayList<>(list);
    copy.set(index, item);
    return copy;
  }

  private static Map<Object, Object> with(Map<?, ?> map, Object key, Object item) {
    Map<Object, Object> copy = new LinkedHashMap<>(map);
    copy.put(key, item);
    return copy;
  }

  private static int[] words(Object list) {
    return ((List<?>) list).stream().mapToInt(Integer.class::cast).toArray();
  }

  private static List<Object> components(Record record) {
    return Arrays.stream(record.getClass().getRecordComponents())
        .map(component -> ReflectionSupport.invokeMethod(component.getAccessor(), record))
        .toList();
  }

  private static Object rebuild(Record record, Object components) {
    Class<?>[] types =
        Arrays.stream(record.getClass().getRecordComponents())
            .map(RecordComponent::getType)
            .toArray(Class<?>[]::new);
    try {
      return record.getClass().getConstructor(types).newInstance(((List<?>) components).toArray());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
