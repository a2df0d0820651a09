package org.shardspark.internal.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Typed values from Jackson's streaming parser. A tree of SP1's machine would take several times
 * the memory. Small files are read by {@link JsonRecords}. Each method starts on its value's first
 * token and ends on its last.
 */
public final class JsonReader {
  // Gzip can hold a huge document in a small file. These limits bound the memory that it takes.
  private static final int MAX_BYTES = 1 << 29;
  private static final int MAX_ITEMS = 1 << 22;
  private static final int MAX_DEPTH = 32;
  private static final int MAX_MEMBERS = 1 << 10;
  private static final int MAX_NAME_LENGTH = 1 << 8;
  private static final int MAX_STRING_LENGTH = 1 << 16;
  private static final int MAX_STRINGS = 1 << 20;
  private static final int MAX_CHARACTERS = 1 << 25;

  private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{64}");

  /** Jackson's advice on its own settings, which a user cannot follow. */
  private static final Pattern PARSER_SETTINGS =
      Pattern.compile(", from `.*`|: enable `.*| \\(not recognized as .*");

  private static final JsonFactory FACTORY = factory(MAX_STRING_LENGTH);
  private static final JsonFactory OF_LONG_STRINGS = factory(MAX_CHARACTERS);

  private static JsonFactory factory(int maxStringLength) {
    return JsonFactory.builder()
        .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxDocumentLength(MAX_BYTES)
                .maxNestingDepth(MAX_DEPTH)
                .maxNameLength(MAX_NAME_LENGTH)
                .maxStringLength(maxStringLength)
                .build())
        .build();
  }

  public interface Value<T> {
    T read(JsonReader json) throws IOException;
  }

  private final JsonParser parser;
  private int items;
  private int strings;
  private int characters;

  private JsonReader(JsonParser parser) {
    this.parser = parser;
  }

  /** Reads all of {@code input}, and closes it. */
  public static <T> T read(InputStream input, Value<T> document) throws IOException {
    return read(FACTORY, input, document);
  }

  /** The same for a file that holds a proof in a string. */
  public static <T> T readLongStrings(InputStream input, Value<T> document) throws IOException {
    return read(OF_LONG_STRINGS, input, document);
  }

  private static <T> T read(JsonFactory factory, InputStream input, Value<T> document)
      throws IOException {
    return peek(
        factory,
        input,
        json -> {
          T value = document.read(json);
          MalformedException.require(
              json.parser.nextToken() == null, "it goes on after its last brace");
          return value;
        });
  }

  /** Reads as much of {@code input} as {@code start} does, and closes it. */
  static <T> T peek(InputStream input, Value<T> start) throws IOException {
    return peek(FACTORY, input, start);
  }

  private static <T> T peek(JsonFactory factory, InputStream input, Value<T> start)
      throws IOException {
    try (JsonParser parser = factory.createParser(input)) {
      MalformedException.require(parser.nextToken() != null, "it is empty");
      return start.read(new JsonReader(parser));
    }
  }

  public static String explain(JsonProcessingException e) {
    if (e instanceof JsonEOFException) {
      return "it is truncated";
    }
    String detail = " (" + PARSER_SETTINGS.matcher(e.getOriginalMessage()).replaceAll("") + ")";
    if (e instanceof StreamConstraintsException) {
      return "it is past a limit" + detail;
    }
    return "line " + e.getLocation().getLineNr() + " is not valid JSON" + detail;
  }

  public int integer() throws IOException {
    long value = longInteger();
    expect(value == (int) value, "below 2^31");
    return (int) value;
  }

  long longInteger() throws IOException {
    long value = signedInteger();
    expect(value >= 0, "zero or more");
    return value;
  }

  public long signedInteger() throws IOException {
    expect(parser.hasToken(JsonToken.VALUE_NUMBER_INT), "a whole number");
    return parser.getLongValue();
  }

  double number() throws IOException {
    expect(parser.currentToken().isNumeric(), "a number");
    return parser.getDoubleValue();
  }

  /** Passes over any value, and returns whether it was null. */
  public boolean skipIsNull() throws IOException {
    skip();
    return parser.hasToken(JsonToken.VALUE_NULL);
  }

  public boolean bool() throws IOException {
    expect(parser.currentToken().isBoolean(), "true or false");
    return parser.getBooleanValue();
  }

  public String text() throws IOException {
    expect(parser.hasToken(JsonToken.VALUE_STRING), "a string");
    characters += parser.getTextLength();
    requireAtMost(++strings, MAX_STRINGS, "strings");
    requireAtMost(characters, MAX_CHARACTERS, "characters in strings");
    return parser.getText();
  }

  /** A string, or the spelling of a whole number. */
  public String textOrDigits() throws IOException {
    return parser.hasToken(JsonToken.VALUE_NUMBER_INT)
        ? Long.toString(parser.getLongValue())
        : text();
  }

  String digest() throws IOException {
    String text = text();
    expect(DIGEST.matcher(text).matches(), "64 lower-case hexadecimal digits");
    return text;
  }

  public <T> T oneOf(Map<String, T> choices) throws IOException {
    T choice = choices.get(text());
    if (choice == null) {
      throw expected("one of " + new TreeSet<>(choices.keySet()));
    }
    return choice;
  }

  public <T> List<T> list(Value<T> item) throws IOException {
    startList();
    List<T> values = new ArrayList<>();
    while (nextItem()) {
      countItem();
      values.add(item.read(this));
    }
    return List.copyOf(values);
  }

  /** An object's members, in order. */
  <T> Map<String, T> map(Value<T> value) throws IOException {
    startObject();
    Map<String, T> members = new LinkedHashMap<>();
    for (String name = nextMember(); name != null; name = nextMember()) {
      members.put(name, value.read(this));
    }
    return Collections.unmodifiableMap(members);
  }

  void startList() {
    expect(parser.hasToken(JsonToken.START_ARRAY), "a list");
  }

  boolean nextItem() throws IOException {
    return parser.nextToken() != JsonToken.END_ARRAY;
  }

  void startObject() {
    expect(parser.hasToken(JsonToken.START_OBJECT), "an object");
  }

  /** Moves to the next member's value and returns its name, or null at the object's end. */
  @Nullable String nextMember() throws IOException {
    String name = parser.nextFieldName();
    if (name != null) {
      countMember();
      parser.nextToken();
    }
    return name;
  }

  /** The parser keeps an object's names to find repeats, so skipped members count too. */
  void skip() throws IOException {
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      while (nextMember() != null) {
        skip();
      }
    } else if (parser.hasToken(JsonToken.START_ARRAY)) {
      while (nextItem()) {
        skip();
      }
    }
  }

  public void expect(boolean condition, String what) {
    if (!condition) {
      throw expected(what);
    }
  }

  MalformedException expected(String what) {
    String path = parser.getParsingContext().pathAsPointer().toString();
    return new MalformedException((path.isEmpty() ? "it" : path) + " must be " + what);
  }

  JsonParser parser() {
    return parser;
  }

  void countMember() {
    countItem();
    requireAtMost(parser.getParsingContext().getEntryCount(), MAX_MEMBERS, "members in an object");
  }

  void countItem() {
    requireAtMost(++items, MAX_ITEMS, "list items and members");
  }

  private static void requireAtMost(int count, int limit, String what) {
    if (count > limit) {
      throw new MalformedException("it has more than " + limit + " " + what);
    }
  }
}
