package org.shardspark.internal.table;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.storage.HadoopFolder;

/** One file of a table. Its first bytes say whether it is Parquet or CSV. */
record TableFile(HadoopFolder place) {
  private static final byte[] PARQUET = "PAR1".getBytes(StandardCharsets.US_ASCII);

  Rows rows(List<String> columns) {
    byte[] start = reader().parse(place.name(), input -> input.readNBytes(PARQUET.length));
    return Arrays.equals(start, PARQUET)
        ? ParquetRows.open(this, columns)
        : CsvRows.open(this, columns);
  }

  InputStream open() throws IOException {
    return place.parent().open(place.name());
  }

  long size() {
    return attempt(() -> place.parent().size(place.name()));
  }

  /** Tells bad contents from a failure of the storage, as {@link FolderReader} does. */
  <T> T attempt(FolderReader.Action<T> action) {
    return reader().attempt(place.name(), action);
  }

  /** Throws what {@link #attempt} would. */
  RuntimeException sort(IOException failure) {
    return attempt(
        () -> {
          throw failure;
        });
  }

  @Override
  public String toString() {
    return place.toString();
  }

  private FolderReader reader() {
    return new FolderReader(place.parent(), "Save the table again, as CSV in UTF-8 or as Parquet.");
  }
}
