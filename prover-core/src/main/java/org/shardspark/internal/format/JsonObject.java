package org.shardspark.internal.format;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The members that a reader wants of one object, in any order. Others are skipped. */
public final class JsonObject {
  /** Has its value once the object is read. */
  public static final class Member<T> {
    private final JsonReader.Value<T> reader;
    private @Nullable T value;

    private Member(JsonReader.Value<T> reader, @Nullable T fallback) {
      this.reader = reader;
      this.value = fallback;
    }

    public T get() {
      return Objects.requireNonNull(value);
    }

    private void read(JsonReader json) throws IOException {
      value = reader.read(json);
    }
  }

  private final Map<String, Member<?>> members = new LinkedHashMap<>();
  private boolean closed;
  private int version;

  /** A file's top object, which states its format and version. */
  public static JsonObject ofFormat(String format) {
    return ofFormat(format, Version.FIRST);
  }

  public static JsonObject ofFormat(String format, int newestVersion) {
    JsonObject object = new JsonObject();
    object.required("format", json -> json.oneOf(Map.of(format, format)));
    object.required(
        "version", json -> object.version = Version.check(json.integer(), newestVersion));
    return object;
  }

  /** Of a top object that has been read. */
  public int version() {
    return version;
  }

  /** Refuses other members, in place of skipping them. */
  public JsonObject closed() {
    closed = true;
    return this;
  }

  public <T> Member<T> required(String name, JsonReader.Value<T> reader) {
    return add(name, new Member<>(reader, null));
  }

  public <T> Member<T> optional(String name, JsonReader.Value<T> reader, T fallback) {
    return add(name, new Member<>(reader, fallback));
  }

  public <T> Member<Optional<T>> omissible(String name, JsonReader.Value<T> reader) {
    return optional(name, json -> Optional.of(reader.read(json)), Optional.empty());
  }

  public <T> Member<List<T>> list(String name, JsonReader.Value<T> item) {
    return required(name, json -> json.list(item));
  }

  public void read(JsonReader json) throws IOException {
    readUntil(json, () -> false);
  }

  /** Leaves the rest of the object unread once {@code wanted}, a required member, has its value. */
  <T> T find(JsonReader json, Member<T> wanted) throws IOException {
    readUntil(json, () -> wanted.value != null);
    return wanted.get();
  }

  private void readUntil(JsonReader json, BooleanSupplier done) throws IOException {
    json.startObject();
    for (String name = json.nextMember(); name != null; name = json.nextMember()) {
      Member<?> member = members.get(name);
      if (member == null) {
        if (closed) {
          throw json.expected("left out, or spelt as one of " + members.keySet());
        }
        json.skip();
      } else {
        member.read(json);
      }
      if (done.getAsBoolean()) {
        return;
      }
    }
    for (Map.Entry<String, Member<?>> member : members.entrySet()) {
      if (member.getValue().value == null) {
        throw json.expected(withMember(member.getKey()));
      }
    }
  }

  static String withMember(String name) {
    return "an object with the member \"" + name + "\"";
  }

  private <T> Member<T> add(String name, Member<T> member) {
    members.put(name, member);
    return member;
  }
}
