package org.shardspark.internal.format;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Machine;
import org.shardspark.internal.air.Parameters;
import org.shardspark.internal.air.PublicValueRules;

/** {@code machine.json.gz}. */
final class MachineFile {
  private static final String FORMAT = "shardspark-machine";
  private static final String SYSTEM = "sp1";
  private static final int BUFFER_BYTES = 1 << 16;
  private static final Map<String, Machine.Chain> CHAINS =
      Arrays.stream(Machine.Chain.values())
          .collect(Collectors.toMap(MachineFile::name, chain -> chain));

  private MachineFile() {}

  static Machine read(InputStream input, String listedDigest) throws IOException {
    MessageDigest digest = Sha256.start();
    InputStream text = new DigestInputStream(new GZIPInputStream(input, BUFFER_BYTES), digest);
    Machine machine = JsonReader.read(text, MachineFile::readMachine);
    Sha256.requireListed(Sha256.hex(digest.digest()), listedDigest);
    MachineRules.check(machine);
    return machine;
  }

  /** Closes {@code output} and returns the machine's digest. */
  static String write(OutputStream output, Machine machine) throws IOException {
    MessageDigest digest = Sha256.start();
    try (OutputStream text = new DigestOutputStream(new GZIPOutputStream(output), digest)) {
      JsonWriter.write(text, FORMAT, json -> writeMachine(json, machine));
    }
    return Sha256.hex(digest.digest());
  }

  private static String name(Machine.Chain chain) {
    return chain.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static Machine readMachine(JsonReader json) throws IOException {
    JsonObject object = JsonObject.ofFormat(FORMAT);
    object.required("system", system -> system.oneOf(Map.of(SYSTEM, SYSTEM)));
    var name = object.required("name", JsonReader::text);
    var chain = object.required("chain", rules -> rules.oneOf(CHAINS));
    var parameters = object.required("parameters", MachineFile::readParameters);
    var publicValues = object.required("publicValues", MachineFile::readPublicValues);
    var chips = object.list("chips", MachineFile::readChip);
    var clusters = object.list("clusters", names -> Set.copyOf(names.list(JsonReader::text)));
    object.read(json);
    return new Machine(
        name.get(), chain.get(), parameters.get(), publicValues.get(), chips.get(), clusters.get());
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
    var air = object.required("air", AirJson::read);
    object.read(json);
    return new PublicValueRules(count.get(), used.get(), longestTuple.get(), air.get());
  }

  private static Chip readChip(JsonReader json) throws IOException {
    JsonObject object = new JsonObject();
    var name = object.required("name", JsonReader::text);
    var preprocessedWidth = object.required("preprocessedWidth", JsonReader::integer);
    var mainWidth = object.required("mainWidth", JsonReader::integer);
    var air = object.required("air", AirJson::read);
    object.read(json);
    return new Chip(name.get(), preprocessedWidth.get(), mainWidth.get(), air.get());
  }

  private static void writeMachine(JsonGenerator json, Machine machine) throws IOException {
    json.writeStringField("name", machine.name());
    json.writeStringField("system", SYSTEM);
    json.writeStringField("chain", name(machine.chain()));
    writeParameters(json, machine.parameters());
    writePublicValues(json, machine.publicValues());
    json.writeArrayFieldStart("chips");
    for (Chip chip : machine.chips()) {
      writeChip(json, chip);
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

  private static void writeChip(JsonGenerator json, Chip chip) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", chip.name());
    json.writeNumberField("preprocessedWidth", chip.preprocessedWidth());
    json.writeNumberField("mainWidth", chip.mainWidth());
    AirJson.write(json, chip.air());
    json.writeEndObject();
  }
}
