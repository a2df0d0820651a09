package org.shardspark.internal.format;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.CharConversionException;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;

/**
 * Reads a folder's files and sorts the failures. Bad contents become a {@link BadInputException}
 * with the file, the cause and {@code remedy}. A failure of the storage, which another try may not
 * meet, becomes an {@link UncheckedIOException}.
 */
public record FolderReader(Folder folder, String remedy) {
  public interface Action<T> {
    T run() throws IOException;
  }

  public interface Parser<T> {
    T parse(InputStream input) throws IOException;
  }

  public <T> T parse(String name, Parser<T> parser) {
    return attempt(
        name,
        () -> {
          try (InputStream input = folder.open(name)) {
            return parser.parse(input);
          }
        });
  }

  public <T> T attempt(String name, Action<T> action) {
    try {
      return action.run();
    } catch (MalformedException e) {
      throw bad(name, e.getMessage(), e);
    } catch (AccessDeniedException e) {
      throw new BadInputException(
          "Access to %s is denied. Check the credentials and the permissions."
              .formatted(folder.describe(name)),
          e);
    } catch (FileNotFoundException | NoSuchFileException e) {
      throw bad(name, "it is missing, is no file or may not be opened", e);
    } catch (EOFException e) {
      throw bad(name, "it is truncated", e);
    } catch (ZipException e) {
      throw bad(name, "it is not intact gzip (" + e.getMessage() + ")", e);
    } catch (JsonProcessingException e) {
      throw bad(name, JsonReader.explain(e), e);
    } catch (CharConversionException e) {
      throw bad(name, "it is not text", e);
    } catch (IOException e) {
      throw new UncheckedIOException("Reading " + folder.describe(name) + " failed: " + e, e);
    }
  }

  private BadInputException bad(String name, @Nullable String cause, Exception e) {
    return new BadInputException(
        "Cannot read " + folder.describe(name) + ": " + cause + ". " + remedy, e);
  }
}
