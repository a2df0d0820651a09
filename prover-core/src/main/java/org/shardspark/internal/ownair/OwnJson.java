package org.shardspark.internal.ownair;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.Folder;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.JsonObject;
import org.shardspark.internal.format.JsonReader;
import org.shardspark.internal.format.JsonWriter;
import org.shardspark.internal.format.Version;

/**
 * The file of an {@link OwnMachine}. People write it, so an unknown member is refused: a misspelt
 * one would otherwise drop constraints without a word.
 */
public final class OwnJson {
  private static final String FORMAT = "shardspark-air";
  private static final String REMEDY = "Correct the machine.";
  private static final String ONCE = "1";

  @SuppressWarnings("ArrayRecordComponent")
  private record Text(byte[] bytes) implements Folder {
    @Override
    public String describe(String name) {
      return name;
    }

    @Override
    public InputStream open(String name) {
      return new ByteArrayInputStream(bytes);
    }

    @Override
    public long size(String name) {
      return bytes.length;
    }
  }

  private OwnJson() {}

  /** Throws {@link BadInputException} unless the file has a machine whose parts all make sense. */
  public static OwnMachine read(Folder folder, String name) {
    return new FolderReader(folder, REMEDY).parse(name, OwnJson::read);
  }

  /** The same for a file's text. */
  public static OwnMachine parse(String json) {
    return read(new Text(json.getBytes(StandardCharsets.UTF_8)), "the machine");
  }

  public static String print(OwnMachine machine) {
    int version = machine.links().isEmpty() ? Version.FIRST : Version.LINKED;
    return new String(
        JsonWriter.bytes(FORMAT, version, json -> writeMachine(json, machine)),
        StandardCharsets.UTF_8);
  }

  private static OwnMachine read(InputStream input) throws IOException {
    OwnMachine machine = JsonReader.read(input, OwnJson::readMachine);
    OwnRules.check(machine);
    return machine;
  }

  private static OwnMachine readMachine(JsonReader json) throws IOException {
    JsonObject object = JsonObject.ofFormat(FORMAT, Version.LINKED).closed();
    var name = object.required("name", JsonReader::text);
    var system = object.optional("system", JsonReader::text, "");
    var publicValues = optionalList(object, "publicValues", JsonReader::text);
    var links = optionalList(object, "links", OwnJson::readLink);
    var chips = object.list("chips", OwnJson::readChip);
    object.read(json);
    if (!links.get().isEmpty()) {
      Version.requireLinked(object.version());
    }
    return new OwnMachine(name.get(), system.get(), publicValues.get(), links.get(), chips.get());
  }

  private static OwnMachine.Link readLink(JsonReader json) throws IOException {
    JsonObject object = new JsonObject().closed();
    var start = object.required("start", JsonReader::text);
    var end = object.required("end", JsonReader::text);
    var first = object.omissible("first", JsonReader::signedInteger);
    var last = object.omissible("last", JsonReader::signedInteger);
    object.read(json);
    return new OwnMachine.Link(
        start.get(), end.get(), first.get().orElse(null), last.get().orElse(null));
  }

  private static OwnChip readChip(JsonReader json) throws IOException {
    JsonObject object = new JsonObject().closed();
    var name = object.required("name", JsonReader::text);
    var columns = object.list("columns", JsonReader::text);
    var preprocessed = optionalList(object, "preprocessedColumns", JsonReader::text);
    var definitions = optionalList(object, "definitions", each -> readFormula(each, "value"));
    var constraints = optionalList(object, "constraints", each -> readFormula(each, "zero"));
    var lookups = optionalList(object, "lookups", OwnJson::readLookup);
    object.read(json);
    return new OwnChip(
        name.get(),
        columns.get(),
        preprocessed.get(),
        definitions.get(),
        constraints.get(),
        lookups.get());
  }

  private static OwnChip.Formula readFormula(JsonReader json, String member) throws IOException {
    JsonObject object = new JsonObject().closed();
    var name = object.required("name", JsonReader::text);
    var text = object.required(member, JsonReader::textOrDigits);
    object.read(json);
    return new OwnChip.Formula(name.get(), text.get());
  }

  private static OwnChip.Message readLookup(JsonReader json) throws IOException {
    JsonObject object = new JsonObject().closed();
    var name = object.optional("name", JsonReader::text, "");
    var send = object.optional("send", JsonReader::text, "");
    var receive = object.optional("receive", JsonReader::text, "");
    var multiplicity = object.optional("multiplicity", JsonReader::textOrDigits, ONCE);
    var values = object.list("values", JsonReader::textOrDigits);
    object.read(json);
    boolean sends = !send.get().isEmpty();
    json.expect(
        sends == receive.get().isEmpty(), "a lookup that names a bus in either send or receive");
    String bus = sends ? send.get() : receive.get();
    return new OwnChip.Message(
        name.get().isEmpty() ? bus : name.get(), bus, sends, multiplicity.get(), values.get());
  }

  private static <T> JsonObject.Member<List<T>> optionalList(
      JsonObject object, String member, JsonReader.Value<T> item) {
    return object.optional(member, json -> json.list(item), List.of());
  }

  private static void writeMachine(JsonGenerator json, OwnMachine machine) throws IOException {
    json.writeStringField("name", machine.name());
    if (!machine.system().isEmpty()) {
      json.writeStringField("system", machine.system());
    }
    writeStrings(json, "publicValues", machine.publicValues());
    if (!machine.links().isEmpty()) {
      JsonWriter.objects(json, "links", machine.links(), link -> writeLink(json, link));
    }
    JsonWriter.objects(json, "chips", machine.chips(), chip -> writeChip(json, chip));
  }

  private static void writeLink(JsonGenerator json, OwnMachine.Link link) throws IOException {
    json.writeStringField("start", link.start());
    json.writeStringField("end", link.end());
    JsonWriter.optional(json, "first", Optional.ofNullable(link.first()));
    JsonWriter.optional(json, "last", Optional.ofNullable(link.last()));
  }

  private static void writeChip(JsonGenerator json, OwnChip chip) throws IOException {
    json.writeStringField("name", chip.name());
    writeStrings(json, "columns", chip.columns());
    writeStrings(json, "preprocessedColumns", chip.preprocessedColumns());
    JsonWriter.objects(
        json, "definitions", chip.definitions(), each -> writeFormula(json, each, "value"));
    JsonWriter.objects(
        json, "constraints", chip.constraints(), each -> writeFormula(json, each, "zero"));
    JsonWriter.objects(json, "lookups", chip.lookups(), each -> writeLookup(json, each));
  }

  private static void writeFormula(JsonGenerator json, OwnChip.Formula formula, String member)
      throws IOException {
    json.writeStringField("name", formula.name());
    json.writeStringField(member, formula.text());
  }

  private static void writeLookup(JsonGenerator json, OwnChip.Message lookup) throws IOException {
    json.writeStringField("name", lookup.name());
    json.writeStringField(lookup.send() ? "send" : "receive", lookup.bus());
    writeStrings(json, "values", lookup.values());
    json.writeStringField("multiplicity", lookup.multiplicity());
  }

  private static void writeStrings(JsonGenerator json, String member, List<String> values)
      throws IOException {
    json.writeFieldName(member);
    JsonWriter.strings(json, values);
  }
}
