package org.shardspark.internal.table;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.hadoop.fs.Seekable;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** A file for Parquet's library. What the storage throws leaves it sorted, and unchecked. */
record ParquetInput(TableFile file) implements InputFile {
  @Override
  public long getLength() {
    return file.size();
  }

  @Override
  public SeekableInputStream newStream() {
    InputStream stored = file.attempt(file::open);
    InputStream sorted =
        new ProxyInputStream(stored) {
          @Override
          protected void handleIOException(IOException e) {
            throw file.sort(e);
          }
        };
    return new DelegatingSeekableInputStream(sorted) {
      @Override
      public long getPos() throws IOException {
        return ((Seekable) stored).getPos();
      }

      @Override
      public void seek(long position) {
        try {
          ((Seekable) stored).seek(position);
        } catch (IOException e) {
          throw file.sort(e);
        }
      }
    };
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
