package org.shardspark.internal.format;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Binds a small file to a record, with the limits and the messages of {@link JsonReader}. Each
 * component is required unless it is {@link Omissible}, none may be null, and other members are
 * skipped.
 */
public final class JsonRecords {
  /** For a component that a {@link Checked} reads. */
  @Retention(RetentionPolicy.RUNTIME)
  @JacksonAnnotationsInside
  @JsonSetter(nulls = Nulls.SET)
  public @interface Omissible {}

  /** Reads a value as it is written, where Jackson would convert one kind to another. */
  public static class Checked<T> extends JsonDeserializer<T> {
    private final JsonReader.Value<T> value;
    private final @Nullable T omitted;

    protected Checked(JsonReader.Value<T> value, @Nullable T omitted) {
      this.value = value;
      this.omitted = omitted;
    }

    @Override
    public T deserialize(JsonParser parser, DeserializationContext context) throws IOException {
      return value.read(((FileParser) parser).json());
    }

    @Override
    public T getNullValue(DeserializationContext context) {
      try {
        return deserialize(context.getParser(), context);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public @Nullable T getAbsentValue(DeserializationContext context) {
      return omitted;
    }
  }

  public static final class Sha256Digest extends Checked<String> {
    Sha256Digest() {
      super(JsonReader::digest, null);
    }
  }

  /** A string of one form, for a component that is {@link Omissible}. */
  static class Matching extends Checked<Optional<String>> {
    Matching(String regex, String form) {
      super(
          json -> {
            String text = json.text();
            json.expect(text.matches(regex), form);
            return Optional.of(text);
          },
          Optional.empty());
    }
  }

  static final class Cycles extends Checked<OptionalLong> {
    Cycles() {
      super(json -> OptionalLong.of(json.longInteger()), OptionalLong.empty());
    }
  }

  /** Jackson would otherwise keep unknown members in memory until their record is made. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  private static final class SkipsUnknown {}

  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .addMixIn(Object.class, SkipsUnknown.class)
          .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .disable(DeserializationFeature.WRAP_EXCEPTIONS)
          .addModule(
              new SimpleModule()
                  .addDeserializer(int.class, new Checked<>(JsonReader::integer, 0))
                  .addDeserializer(long.class, new Checked<>(JsonReader::longInteger, 0L))
                  .addDeserializer(String.class, new Checked<>(JsonReader::text, "")))
          .build();

  private JsonRecords() {}

  /** Reads all of {@code input}, and closes it. */
  public static <R extends Record> R read(InputStream input, String format, Class<R> type)
      throws IOException {
    return JsonReader.read(
        input,
        json -> {
          json.startObject();
          FileParser parser = new FileParser(json, format);
          try {
            return MAPPER.readValue(parser, type);
          } catch (MismatchedInputException e) {
            throw json.expected(expectation(e, parser));
          } catch (JsonMappingException e) {
            // Within a list, Jackson wraps failures that are not its own.
            if (e.getCause() instanceof MalformedException cause) {
              throw cause;
            }
            throw e.getCause() instanceof IOException cause ? cause : e;
          }
        });
  }

  private static String expectation(MismatchedInputException e, JsonParser parser) {
    if (e instanceof InvalidNullException missing && parser.hasToken(JsonToken.END_OBJECT)) {
      return JsonObject.withMember(missing.getPropertyName().getSimpleName());
    }
    Class<?> type = e.getTargetType();
    if (type.isPrimitive()) {
      return "a whole number";
    }
    if (type == String.class) {
      return "a string";
    }
    return type.isRecord() ? "an object" : "a list";
  }
}
