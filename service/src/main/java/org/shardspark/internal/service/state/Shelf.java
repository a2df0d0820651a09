package org.shardspark.internal.service.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.shardspark.internal.format.JsonRecords;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.report.JsonReport;
import org.shardspark.internal.storage.HadoopFolder;

/** A folder of small records of one kind, each in a file {@code NAME.json}. */
public record Shelf<R extends Record>(HadoopFolder folder, String format, Class<R> type) {
  private static final String SUFFIX = ".json";

  /** It is empty too if a kill has cut the file short, in which case nobody was told of it. */
  public Optional<R> read(String name) {
    return folder.read(name + SUFFIX, Integer.MAX_VALUE).flatMap(this::parse);
  }

  public void write(String name, R value) {
    byte[] json = JsonReport.of(format, value).toString().getBytes(UTF_8);
    folder.write(name + SUFFIX, new ByteArrayInputStream(json));
  }

  public void delete(String name) {
    folder.delete(name + SUFFIX);
  }

  /** With the time at which each was written. */
  public Map<String, Instant> names() {
    return folder.list().values().stream()
        .filter(file -> file.name().endsWith(SUFFIX))
        .collect(
            Collectors.toMap(
                file -> file.name().substring(0, file.name().length() - SUFFIX.length()),
                HadoopFolder.Entry::modified));
  }

  private Optional<R> parse(byte[] json) {
    try {
      return Optional.of(JsonRecords.read(new ByteArrayInputStream(json), format, type));
    } catch (MalformedException | IOException damaged) {
      return Optional.empty();
    }
  }
}
