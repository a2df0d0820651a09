package org.shardspark.internal.format;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.shardspark.internal.air.Air;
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
    object.read(json);
    return new Air(field, nodes.get(), constraints.get(), lookups.get());
  }

  /** Writes the member {@code air}. */
  public static void write(JsonGenerator json, Air air) throws IOException {
    json.writeObjectFieldStart("air");
    json.writeArrayFieldStart("nodes");
    for (Node node : air.nodes()) {
      writeNode(json, node);
    }
    json.writeEndArray();
    writeIndices(json, "constraints", air.constraints());
    json.writeArrayFieldStart("lookups");
    for (Lookup lookup : air.lookups()) {
      writeLookup(json, lookup);
    }
    json.writeEndArray();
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
    object.read(json);
    return new Lookup(bus.get(), send.get(), multiplicity.get(), values.get());
  }

  private static void writeNode(JsonGenerator json, Node node) throws IOException {
    json.writeStartArray();
    json.writeString(name(node.op()));
    for (int i = 0; i < arguments(node.op()); i++) {
      json.writeNumber(i == 0 ? node.a() : node.b());
    }
    json.writeEndArray();
  }

  private static void writeLookup(JsonGenerator json, Lookup lookup) throws IOException {
    json.writeStartObject();
    json.writeNumberField("bus", lookup.bus());
    json.writeBooleanField("send", lookup.send());
    json.writeNumberField("multiplicity", lookup.multiplicity());
    writeIndices(json, "values", lookup.values());
    json.writeEndObject();
  }

  private static void writeIndices(JsonGenerator json, String name, List<Integer> indices)
      throws IOException {
    json.writeFieldName(name);
    json.writeArray(indices.stream().mapToInt(Integer::intValue).toArray(), 0, indices.size());
  }
}
