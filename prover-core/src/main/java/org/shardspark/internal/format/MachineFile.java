package org.shardspark.internal.format;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.shardspark.internal.air.Links;

/** {@code machine.json.gz}, apart from the members that each proof system has of its own. */
public final class MachineFile {
  private static final String FORMAT = "shardspark-machine";
  private static final int BUFFER_BYTES = 1 << 16;

  /** A file's contents, and the machine's digest. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Written(byte[] gzip, String digest) {}

  private MachineFile() {}

  /** The proof system that the file names. It reads no further than that member, wherever it is. */
  public static <S> S system(InputStream input, Map<String, S> systems) throws IOException {
    JsonObject object = JsonObject.ofFormat(FORMAT, Version.LINKED);
    var system = object.required("system", json -> json.oneOf(systems));
    return JsonReader.peek(new GZIPInputStream(input), json -> object.find(json, system));
  }

  public static <M> M read(InputStream input, String listedDigest, JsonReader.Value<M> document)
      throws IOException {
    MessageDigest digest = Sha256.start();
    InputStream text = new DigestInputStream(new GZIPInputStream(input, BUFFER_BYTES), digest);
    M machine = JsonReader.read(text, document);
    Sha256.requireListed(Sha256.hex(digest.digest()), listedDigest);
    return machine;
  }

  public static Written write(Optional<Links> links, JsonWriter.Members members) {
    byte[] text =
        JsonWriter.bytes(
            FORMAT,
            links.isPresent() ? Version.LINKED : Version.FIRST,
            json -> {
              members.write(json);
              if (links.isPresent()) {
                LinksJson.write(json, links.get());
              }
            });
    ByteArrayOutputStream gzip = new ByteArrayOutputStream();
    try (OutputStream output = new GZIPOutputStream(gzip)) {
      output.write(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Written(gzip.toByteArray(), Sha256.of(text));
  }

  /** Of a machine of any system. */
  public static String digest(InputStream input) throws IOException {
    MessageDigest digest = Sha256.start();
    JsonReader.read(
        new DigestInputStream(new GZIPInputStream(input, BUFFER_BYTES), digest),
        json -> {
          JsonObject.ofFormat(FORMAT, Version.LINKED).read(json);
          return FORMAT;
        });
    return Sha256.hex(digest.digest());
  }

  public static JsonObject topObject(String system) {
    JsonObject object = JsonObject.ofFormat(FORMAT, Version.LINKED);
    object.required("system", json -> json.oneOf(Map.of(system, system)));
    return object;
  }

  /** Reads a constant by its {@link #name}. */
  public static <E extends Enum<E>> JsonReader.Value<E> oneOf(E[] constants) {
    Map<String, E> byName =
        Arrays.stream(constants).collect(Collectors.toMap(MachineFile::name, each -> each));
    return json -> json.oneOf(byName);
  }

  public static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
