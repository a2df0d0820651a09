package org.shardspark.internal.sp1.format;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.GZIPInputStream;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.format.AirJson;
import org.shardspark.internal.format.JsonObject;
import org.shardspark.internal.format.JsonReader;
import org.shardspark.internal.format.JsonWriter;
import org.shardspark.internal.format.LinksJson;
import org.shardspark.internal.format.MachineFile;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.sp1.machine.PublicValueRules;

/** The members of SP1's machine file. */
public final class MachineJson {

  public static final String SYSTEM = "sp1";

  private MachineJson() {}

  public static Machine read(InputStream input, String listedDigest) throws IOException {
    Machine machine = MachineFile.read(input, listedDigest, MachineJson::readMachine);
    MachineRules.check(machine);
    return machine;
  }

  /** For a file of the jar's own, which no index lists. */
  public static Machine read(InputStream input) throws IOException {
    Machine machine = JsonReader.read(new GZIPInputStream(input), MachineJson::readMachine);
    MachineRules.check(machine);
    return machine;
  }

  public static MachineFile.Written write(Machine machine) {
    return MachineFile.write(machine.links(), json -> writeMachine(json, machine));
  }

  private static Machine readMachine(JsonReader json) throws IOException {
    JsonObject object = MachineFile.topObject(SYSTEM);
    var name = object.required("name", JsonReader::text);
    var chain = object.required("chain", MachineFile.oneOf(Machine.Chain.values()));
    var parameters = object.required("parameters", MachineJson::readParameters);
    var publicValues = object.required("publicValues", MachineJson::readPublicValues);
    var links = LinksJson.memberOf(object);
    Set<String> required = new HashSet<>();
    var chips = object.list("chips", chip -> readChip(chip, required));
    var clusters = object.list("clusters", names -> Set.copyOf(names.list(JsonReader::text)));
    object.read(json);
    return new Machine(
            name.get(),
            chain.get(),
            parameters.get(),
            publicValues.get(),
            chips.get(),
            clusters.get(),
            Set.copyOf(required))
        .withLinks(links.get());
  }

  private static Parameters readParameters(JsonReader json) throws IOException {
    JsonObject object = new JsonObject();
    var maxLogRows = object.required("maxLogRows", JsonReader::integer);
    var logStackingHeight = object.required("logStackingHeight", JsonReader::integer);
    var logBlowup = object.required("logBlowup", JsonReader::integer);
    var queries = object.required("queries", JsonReader::integer);
    var lookupGrindingBits = object.required("lookupGrindingBits", JsonReader::integer);
    var batchGrindingBits = object.required("batchGrindingBits", JsonReader::integer);
    var queryGrindingBits = object.required("queryGrindingBits", JsonReader::integer);
    object.read(json);
    return new Parameters(
        maxLogRows.get(),
        logStackingHeight.get(),
        logBlowup.get(),
        queries.get(),
        lookupGrindingBits.get(),
        batchGrindingBits.get(),
        queryGrindingBits.get());
  }

  private static PublicValueRules readPublicValues(JsonReader json) throws IOException {
    JsonObject object = new JsonObject();
    var count = object.required("count", JsonReader::integer);
    var used = object.required("used", JsonReader::integer);
    var longestTuple = object.required("longestTuple", JsonReader::integer);
    var air = object.required("air", dag -> AirJson.read(KOALA_BEAR, dag));
    object.read(json);
    return new PublicValueRules(count.get(), used.get(), longestTuple.get(), air.get());
  }

  /** Adds its name to {@code required} if it is. */
  private static Chip readChip(JsonReader json, Set<String> required) throws IOException {
    JsonObject object = new JsonObject();
    var name = object.required("name", JsonReader::text);
    var preprocessedWidth = object.required("preprocessedWidth", JsonReader::integer);
    var mainWidth = object.required("mainWidth", JsonReader::integer);
    var air = object.required("air", dag -> AirJson.read(KOALA_BEAR, dag));
    var columns = AirJson.columnNamesOf(object);
    var isRequired = object.optional("required", JsonReader::bool, false);
    object.read(json);
    if (isRequired.get()) {
      required.add(name.get());
    }
    return new Chip(name.get(), preprocessedWidth.get(), mainWidth.get(), air.get(), columns.get());
  }

  private static void writeMachine(JsonGenerator json, Machine machine) throws IOException {
    json.writeStringField("name", machine.name());
    json.writeStringField("system", SYSTEM);
    json.writeStringField("chain", MachineFile.name(machine.chain()));
    writeParameters(json, machine.parameters());
    writePublicValues(json, machine.publicValues());
    json.writeArrayFieldStart("chips");
    for (Chip chip : machine.chips()) {
      writeChip(json, chip, machine.required().contains(chip.name()));
    }
    json.writeEndArray();
    json.writeArrayFieldStart("clusters");
    for (Set<String> cluster : machine.clusters()) {
      JsonWriter.strings(json, new TreeSet<>(cluster));
    }
    json.writeEndArray();
  }

  private static void writeParameters(JsonGenerator json, Parameters parameters)
      throws IOException {
    json.writeObjectFieldStart("parameters");
    json.writeNumberField("maxLogRows", parameters.maxLogRows());
    json.writeNumberField("logStackingHeight", parameters.logStackingHeight());
    json.writeNumberField("logBlowup", parameters.logBlowup());
    json.writeNumberField("queries", parameters.queries());
    json.writeNumberField("lookupGrindingBits", parameters.lookupGrindingBits());
    json.writeNumberField("batchGrindingBits", parameters.batchGrindingBits());
    json.writeNumberField("queryGrindingBits", parameters.queryGrindingBits());
    json.writeEndObject();
  }

  private static void writePublicValues(JsonGenerator json, PublicValueRules rules)
      throws IOException {
    json.writeObjectFieldStart("publicValues");
    json.writeNumberField("count", rules.count());
    json.writeNumberField("used", rules.used());
    json.writeNumberField("longestTuple", rules.longestTuple());
    AirJson.write(json, rules.air());
    json.writeEndObject();
  }

  private static void writeChip(JsonGenerator json, Chip chip, boolean required)
      throws IOException {
    json.writeStartObject();
    json.writeStringField("name", chip.name());
    json.writeNumberField("preprocessedWidth", chip.preprocessedWidth());
    json.writeNumberField("mainWidth", chip.mainWidth());
    if (required) {
      json.writeBooleanField("required", true);
    }
    AirJson.write(json, chip.columnNames());
    AirJson.write(json, chip.air());
    json.writeEndObject();
  }
}
