package org.shardspark.internal.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Writes a file's top object, which states its format and version. The stream stays open. */
public final class JsonWriter {
  private static final JsonFactory FACTORY =
      JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();

  public interface Members {
    void write(JsonGenerator json) throws IOException;
  }

  /** Writes the members of one item. */
  public interface Item<T> {
    void write(T item) throws IOException;
  }

  private JsonWriter() {}

  public static byte[] bytes(String format, Members members) {
    return bytes(format, Version.FIRST, members);
  }

  public static byte[] bytes(String format, int version, Members members) {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    try {
      write(output, format, version, members);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return output.toByteArray();
  }

  static void write(OutputStream output, String format, Members members) throws IOException {
    write(output, format, Version.FIRST, members);
  }

  private static void write(OutputStream output, String format, int version, Members members)
      throws IOException {
    try (JsonGenerator json = FACTORY.createGenerator(output)) {
      json.setPrettyPrinter(
          new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter("  ", "\n")));
      json.writeStartObject();
      json.writeStringField("format", format);
      json.writeNumberField("version", version);
      members.write(json);
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }

  /** Writes a member that is a list of objects. */
  public static <T> void objects(
      JsonGenerator json, String member, Collection<T> items, Item<T> members) throws IOException {
    json.writeArrayFieldStart(member);
    for (T item : items) {
      json.writeStartObject();
      members.write(item);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  public static void integers(JsonGenerator json, String member, List<Integer> values)
      throws IOException {
    json.writeFieldName(member);
    json.writeArray(values.stream().mapToInt(Integer::intValue).toArray(), 0, values.size());
  }

  /** Writes no member for no value. */
  public static void optional(JsonGenerator json, String member, Optional<? extends Number> value)
      throws IOException {
    if (value.isPresent()) {
      json.writeNumberField(member, value.get().longValue());
    }
  }

  public static void strings(JsonGenerator json, Collection<String> values) throws IOException {
    json.writeArray(values.toArray(String[]::new), 0, values.size());
  }
}
