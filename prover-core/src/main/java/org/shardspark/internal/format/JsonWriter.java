package org.shardspark.internal.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;

/** Writes a file's top object, which states its format and version. The stream stays open. */
public final class JsonWriter {
  private static final JsonFactory FACTORY =
      JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();

  public interface Members {
    void write(JsonGenerator json) throws IOException;
  }

  private JsonWriter() {}

  static void write(OutputStream output, String format, Members members) throws IOException {
    try (JsonGenerator json = FACTORY.createGenerator(output)) {
      json.setPrettyPrinter(
          new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter("  ", "\n")));
      json.writeStartObject();
      json.writeStringField("format", format);
      json.writeNumberField("version", Version.CURRENT);
      members.write(json);
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }

  public static void strings(JsonGenerator json, Collection<String> values) throws IOException {
    json.writeArray(values.toArray(String[]::new), 0, values.size());
  }
}
