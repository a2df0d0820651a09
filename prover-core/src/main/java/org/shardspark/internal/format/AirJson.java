package org.shardspark.internal.format;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.air.Node;
import org.shardspark.internal.air.Op;
import org.shardspark.internal.field.Field;

/** An {@link Air} in a machine file. {@link AirRules} checks what this reads. */
public final class AirJson {
  private static final Map<String, Op> OPS =
      Arrays.stream(Op.values()).collect(Collectors.toMap(AirJson::name, op -> op));

  private AirJson() {}

  public static Air read(Field field, JsonReader json) throws IOException {
    JsonObject object = new JsonObject();
    var nodes = object.list("nodes", AirJson::readNode);
    var constraints = object.list("constraints", JsonReader::integer);
    var lookups = object.list("lookups", AirJson::readLookup);
    var constraintNames = names(object, "constraintNames");
    var publicValueNames = names(object, "publicValueNames");
    object.read(json);
    return new Air(
        field,
        nodes.get(),
        constraints.get(),
        lookups.get(),
        constraintNames.get(),
        publicValueNames.get());
  }

  /** Asks a chip's object for the names of its columns. */
  public static Supplier<Chip.ColumnNames> columnNamesOf(JsonObject chip) {
    var preprocessed = names(chip, "preprocessedColumns");
    var main = names(chip, "columns");
    return () -> new Chip.ColumnNames(preprocessed.get(), main.get());
  }

  /** Writes the members of a chip that name its columns. */
  public static void write(JsonGenerator json, Chip.ColumnNames names) throws IOException {
    writeNames(json, "preprocessedColumns", names.preprocessed());
    writeNames(json, "columns", names.main());
  }

  /** Writes the member {@code air}. */
  public static void write(JsonGenerator json, Air air) throws IOException {
    write(json, air, lookup -> {});
  }

  /** The same, with more members in each lookup. */
  public static void write(JsonGenerator json, Air air, JsonWriter.Members ofLookup)
      throws IOException {
    json.writeObjectFieldStart("air");
    json.writeArrayFieldStart("nodes");
    for (Node node : air.nodes()) {
      writeNode(json, node);
    }
    json.writeEndArray();
    JsonWriter.integers(json, "constraints", air.constraints());
    json.writeArrayFieldStart("lookups");
    for (Lookup lookup : air.lookups()) {
      writeLookup(json, lookup, ofLookup);
    }
    json.writeEndArray();
    writeNames(json, "constraintNames", air.constraintNames());
    writeNames(json, "publicValueNames", air.publicValueNames());
    json.writeEndObject();
  }

  public static String name(Op op) {
    return switch (op) {
      case MAIN_NEXT -> "mainNext";
      case PREPROCESSED_NEXT -> "preprocessedNext";
      case FIRST_ROW -> "firstRow";
      case LAST_ROW -> "lastRow";
      default -> op.name().toLowerCase(Locale.ROOT);
    };
  }

  private static int arguments(Op op) {
    return switch (op) {
      case FIRST_ROW, LAST_ROW, TRANSITION -> 0;
      default -> Math.max(1, op.operands());
    };
  }

  private static Node readNode(JsonReader json) throws IOException {
    json.startList();
    json.expect(json.nextItem(), "a list that starts with an operation");
    Op op = json.oneOf(OPS);
    int a = arguments(op) > 0 ? readArgument(json) : 0;
    int b = arguments(op) > 1 ? readArgument(json) : 0;
    json.expect(!json.nextItem(), "absent: the operation takes no more arguments");
    return new Node(op, a, b);
  }

  private static int readArgument(JsonReader json) throws IOException {
    json.expect(json.nextItem(), "longer: the operation takes more arguments");
    return json.integer();
  }

  private static Lookup readLookup(JsonReader json) throws IOException {
    JsonObject object = new JsonObject();
    var bus = object.required("bus", JsonReader::integer);
    var send = object.required("send", JsonReader::bool);
    var multiplicity = object.required("multiplicity", JsonReader::integer);
    var values = object.list("values", JsonReader::integer);
    var busName = object.optional("busName", AirJson::readName, "");
    var name = object.optional("name", AirJson::readName, "");
    object.read(json);
    return new Lookup(
        bus.get(), send.get(), multiplicity.get(), values.get(), busName.get(), name.get());
  }

  private static JsonObject.Member<List<String>> names(JsonObject object, String member) {
    return object.optional(member, json -> json.list(AirJson::readName), List.of());
  }

  private static String readName(JsonReader json) throws IOException {
    String name = json.text();
    json.expect(
        name.getBytes(StandardCharsets.UTF_8).length <= Limits.MAX_NAME_BYTES,
        "a name of at most " + Limits.MAX_NAME_BYTES + " bytes");
    return name;
  }

  private static void writeName(JsonGenerator json, String member, String name) throws IOException {
    if (!name.isEmpty()) {
      json.writeStringField(member, name);
    }
  }

  private static void writeNames(JsonGenerator json, String member, List<String> names)
      throws IOException {
    if (!names.isEmpty()) {
      json.writeFieldName(member);
      JsonWriter.strings(json, names);
    }
  }

  private static void writeNode(JsonGenerator json, Node node) throws IOException {
    json.writeStartArray();
    json.writeString(name(node.op()));
    for (int i = 0; i < arguments(node.op()); i++) {
      json.writeNumber(i == 0 ? node.a() : node.b());
    }
    json.writeEndArray();
  }

  private static void writeLookup(JsonGenerator json, Lookup lookup, JsonWriter.Members more)
      throws IOException {
    json.writeStartObject();
    writeName(json, "name", lookup.name());
    json.writeNumberField("bus", lookup.bus());
    writeName(json, "busName", lookup.busName());
    json.writeBooleanField("send", lookup.send());
    json.writeNumberField("multiplicity", lookup.multiplicity());
    JsonWriter.integers(json, "values", lookup.values());
    more.write(json);
    json.writeEndObject();
  }
}
