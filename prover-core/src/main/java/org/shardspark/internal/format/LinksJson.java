package org.shardspark.internal.format;

import static org.shardspark.internal.format.MalformedException.requireRange;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.shardspark.internal.air.Links;
import org.shardspark.internal.field.Field;

/** The member {@code links} of a batch's machine file. */
public final class LinksJson {
  private LinksJson() {}

  /** Has its value once the file's top object is read. */
  public static Supplier<Optional<Links>> memberOf(JsonObject top) {
    var links = top.omissible("links", LinksJson::read);
    return () -> {
      links.get().ifPresent(unused -> Version.requireLinked(top.version()));
      return links.get();
    };
  }

  /** Every shard has at least so many public values. */
  public static void check(Links links, Field field, int publicValues) {
    List<Integer> places = new ArrayList<>(List.of(links.shard(), links.shards()));
    for (Links.Pair pair : links.pairs()) {
      places.addAll(List.of(pair.start(), pair.end()));
      Stream.concat(pair.first().stream(), pair.last().stream())
          .forEach(value -> requireRange("a value that a link fixes", value, 0, field.p() - 1));
    }
    places.forEach(place -> requireRange("a link's public value", place, 0, publicValues - 1));
  }

  static void write(JsonGenerator json, Links links) throws IOException {
    json.writeObjectFieldStart("links");
    json.writeNumberField("shard", links.shard());
    json.writeNumberField("shards", links.shards());
    JsonWriter.objects(
        json,
        "pairs",
        links.pairs(),
        pair -> {
          json.writeNumberField("start", pair.start());
          json.writeNumberField("end", pair.end());
          JsonWriter.optional(json, "first", pair.first());
          JsonWriter.optional(json, "last", pair.last());
        });
    json.writeEndObject();
  }

  private static Links read(JsonReader json) throws IOException {
    JsonObject object = new JsonObject().closed();
    var shard = object.required("shard", JsonReader::integer);
    var shards = object.required("shards", JsonReader::integer);
    var pairs = object.list("pairs", LinksJson::readPair);
    object.read(json);
    return new Links(shard.get(), shards.get(), pairs.get());
  }

  private static Links.Pair readPair(JsonReader json) throws IOException {
    JsonObject object = new JsonObject().closed();
    var start = object.required("start", JsonReader::integer);
    var end = object.required("end", JsonReader::integer);
    var first = object.omissible("first", JsonReader::integer);
    var last = object.omissible("last", JsonReader::integer);
    object.read(json);
    return new Links.Pair(start.get(), end.get(), first.get(), last.get());
  }
}
