package org.shardspark.internal.openvm.format;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.format.AirJson;
import org.shardspark.internal.format.JsonObject;
import org.shardspark.internal.format.JsonReader;
import org.shardspark.internal.format.LinksJson;
import org.shardspark.internal.format.MachineFile;
import org.shardspark.internal.openvm.machine.Component;
import org.shardspark.internal.openvm.machine.LookupBounds;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.openvm.machine.Parameters;

/** The members of OpenVM's machine file. */
public record MachineJson(Machine machine, LookupBounds lookupBounds) {
  public static final String SYSTEM = "openvm";

  private record Settings(Parameters parameters, LookupBounds lookupBounds) {}

  public static MachineJson read(InputStream input, String listedDigest) throws IOException {
    MachineJson read = MachineFile.read(input, listedDigest, MachineJson::readMachine);
    MachineRules.check(read.machine, read.lookupBounds);
    return read;
  }

  private static MachineJson readMachine(JsonReader json) throws IOException {
    JsonObject object = MachineFile.topObject(SYSTEM);
    var name = object.required("name", JsonReader::text);
    var chain = object.required("chain", MachineFile.oneOf(Machine.Chain.values()));
    var links = LinksJson.memberOf(object);
    var settings = object.required("parameters", MachineJson::readSettings);
    var heightLimits = object.list("heightLimits", MachineJson::readHeightLimit);
    var chips = object.list("chips", MachineJson::readChip);
    object.read(json);
    List<Component> components =
        IntStream.range(0, chips.get().size())
            .mapToObj(id -> chips.get().get(id).apply(id))
            .toList();
    return new MachineJson(
        new Machine(
            name.get(),
            chain.get(),
            settings.get().parameters(),
            components,
            heightLimits.get(),
            links.get()),
        settings.get().lookupBounds());
  }

  private static Settings readSettings(JsonReader json) throws IOException {
    JsonObject object = new JsonObject();
    var logSkip = object.required("logSkip", JsonReader::integer);
    var logStackingHeight = object.required("logStackingHeight", JsonReader::integer);
    var maxStackedWidth = object.required("maxStackedWidth", JsonReader::integer);
    var logBlowup = object.required("logBlowup", JsonReader::integer);
    var maxDegree = object.required("maxDegree", JsonReader::integer);
    var logFolding = object.required("logFolding", JsonReader::integer);
    var queries = object.list("queries", JsonReader::integer);
    var listSizes = object.list("listSizes", JsonReader::integer);
    var lookupGrindingBits = object.required("lookupGrindingBits", JsonReader::integer);
    var batchGrindingBits = object.required("batchGrindingBits", JsonReader::integer);
    var foldGrindingBits = object.required("foldGrindingBits", JsonReader::integer);
    var queryGrindingBits = object.required("queryGrindingBits", JsonReader::integer);
    var maxLookups = object.required("maxLookups", JsonReader::integer);
    var logMaxTuple = object.required("logMaxTuple", JsonReader::integer);
    object.read(json);
    return new Settings(
        new Parameters(
            logSkip.get(),
            logStackingHeight.get(),
            maxStackedWidth.get(),
            logBlowup.get(),
            maxDegree.get(),
            logFolding.get(),
            queries.get(),
            listSizes.get(),
            new Parameters.GrindingBits(
                lookupGrindingBits.get(),
                batchGrindingBits.get(),
                foldGrindingBits.get(),
                queryGrindingBits.get())),
        new LookupBounds(maxLookups.get(), logMaxTuple.get()));
  }

  private static Machine.HeightLimit readHeightLimit(JsonReader json) throws IOException {
    JsonObject object = new JsonObject();
    var coefficients = object.list("coefficients", JsonReader::integer);
    var threshold = object.required("threshold", JsonReader::integer);
    object.read(json);
    return new Machine.HeightLimit(coefficients.get(), threshold.get());
  }

  /** The chip, once it is given its place. */
  private static IntFunction<Component> readChip(JsonReader json) throws IOException {
    JsonObject object = new JsonObject();
    var name = object.required("name", JsonReader::text);
    var mainWidth = object.required("mainWidth", JsonReader::integer);
    var preprocessedWidth = object.required("preprocessedWidth", JsonReader::integer);
    var cachedWidths = object.list("cachedWidths", JsonReader::integer);
    var publicValues = object.required("publicValues", JsonReader::integer);
    var required = object.required("required", JsonReader::bool);
    var readsNext = object.required("readsNext", JsonReader::bool);
    var air = object.required("air", dag -> AirJson.read(BABY_BEAR, dag));
    var columns = AirJson.columnNamesOf(object);
    object.read(json);
    Chip chip =
        new Chip(name.get(), preprocessedWidth.get(), mainWidth.get(), air.get(), columns.get());
    return id ->
        new Component(
            id, chip, cachedWidths.get(), publicValues.get(), required.get(), readsNext.get());
  }
}
