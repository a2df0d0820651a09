package org.shardspark.internal.openvm.format;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.format.AirJson;
import org.shardspark.internal.format.JsonWriter;
import org.shardspark.internal.format.MachineFile;
import org.shardspark.internal.openvm.machine.Component;
import org.shardspark.internal.openvm.machine.LookupBounds;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.openvm.machine.Parameters;

/** The counterpart of {@link MachineJson}, for machines whose lookups all have the weight 1. */
public final class MachineWriter {
  private MachineWriter() {}

  public static MachineFile.Written write(Machine machine, LookupBounds bounds) {
    return MachineFile.write(
        machine.links(),
        json -> {
          json.writeStringField("name", machine.name());
          json.writeStringField("system", MachineJson.SYSTEM);
          json.writeStringField("chain", MachineFile.name(machine.chain()));
          writeParameters(json, machine.parameters(), bounds);
          JsonWriter.objects(
              json, "heightLimits", machine.heightLimits(), limit -> writeLimit(json, limit));
          JsonWriter.objects(json, "chips", machine.components(), each -> writeChip(json, each));
        });
  }

  private static void writeParameters(
      JsonGenerator json, Parameters parameters, LookupBounds bounds) throws IOException {
    json.writeObjectFieldStart("parameters");
    json.writeNumberField("logSkip", parameters.logSkip());
    json.writeNumberField("logStackingHeight", parameters.logStackingHeight());
    json.writeNumberField("maxStackedWidth", parameters.maxStackedWidth());
    json.writeNumberField("logBlowup", parameters.logBlowup());
    json.writeNumberField("maxDegree", parameters.maxDegree());
    json.writeNumberField("logFolding", parameters.logFolding());
    JsonWriter.integers(json, "queries", parameters.queries());
    JsonWriter.integers(json, "listSizes", parameters.listSizes());
    json.writeNumberField("lookupGrindingBits", parameters.grinding().lookup());
    json.writeNumberField("batchGrindingBits", parameters.grinding().batch());
    json.writeNumberField("foldGrindingBits", parameters.grinding().fold());
    json.writeNumberField("queryGrindingBits", parameters.grinding().query());
    json.writeNumberField("maxLookups", bounds.maxLookups());
    json.writeNumberField("logMaxTuple", bounds.logMaxTuple());
    json.writeEndObject();
  }

  private static void writeLimit(JsonGenerator json, Machine.HeightLimit limit) throws IOException {
    JsonWriter.integers(json, "coefficients", limit.coefficients());
    json.writeNumberField("threshold", limit.threshold());
  }

  private static void writeChip(JsonGenerator json, Component component) throws IOException {
    Chip chip = component.chip();
    json.writeStringField("name", chip.name());
    json.writeNumberField("mainWidth", chip.mainWidth());
    json.writeNumberField("preprocessedWidth", chip.preprocessedWidth());
    JsonWriter.integers(json, "cachedWidths", component.cachedWidths());
    json.writeNumberField("publicValues", component.publicValues());
    json.writeBooleanField("required", component.required());
    json.writeBooleanField("readsNext", component.readsNext());
    AirJson.write(json, chip.columnNames());
    AirJson.write(json, chip.air(), lookup -> lookup.writeNumberField("weight", 1));
  }
}
