package org.shardspark.internal.bridge;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.folder.Setup;
import org.shardspark.internal.format.Folder;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.format.SetupDigests;
import org.shardspark.internal.format.StoredTrace;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.system.MachineIdentity;
import org.shardspark.internal.system.NodeKind;
import org.shardspark.internal.system.Recursion;
import org.shardspark.internal.trace.PackedTrace;

/**
 * A long-lived bridge, with at most one program. It does one request at a time. A failure that it
 * reports leaves it ready for the next, and any other does not.
 */
public final class Bridge implements Resource {
  /** As {@code skip} of {@link #execute}. */
  public static final long ALL_SHARDS = Long.MAX_VALUE;

  public static final String REMEDY = "Build the bridge from this release.";

  private static final int PROTOCOL = 3;
  private static final Pattern KIND = Pattern.compile("[a-z0-9_]{1,40}");

  /** Hears of a run as it goes. The guest waits for it. */
  public interface Listener {
    /**
     * The next proof that the guest is given, as the bincode of an {@code SP1RecursionProof}, with
     * the guest's deferred digest once it has claimed that.
     */
    void given(String name, List<Integer> digestAfter, InputStream proof, long bytes);

    /** Comes after the last of those, and before all else. */
    default void began() {}

    /** A piece of the guest's log. */
    void printed(String text);

    /** About once a second. */
    default void running(long cycles) {}

    /** The {@code index}-th shard of its kind, unless it is skipped. */
    default void cut(String kind, int index, InputStream checkpoint, long bytes) {}

    /** A file that shows the output to a verifier. It comes only in a run that has checkpoints. */
    default void outputPath(byte[] bytes) {}

    /** The cycles by function, as sampled, of a run that skips {@link #ALL_SHARDS}. */
    default void profiled(Map<String, Long> cycles) {}

    /** What the guest has committed to, if it has. */
    void output(byte[] bytes);
  }

  private final BridgeProcess process;
  private final Frames frames;
  private boolean inRequest = true;

  private Bridge(BridgeKey key) {
    this.process = new BridgeProcess(key);
    this.frames = new Frames(Channels.newInputStream(process), Channels.newOutputStream(process));
  }

  /** For the requests that need no program. */
  public static Bridge start(BridgeKey key) {
    Bridge bridge = new Bridge(key);
    try {
      if (bridge.expect(Answer.Hello.class).protocol() != PROTOCOL) {
        throw bridge.process.ofAnotherRelease();
      }
      return bridge;
    } catch (RuntimeException e) {
      bridge.close();
      throw e;
    }
  }

  public static Bridge start(BridgeKey key, GuestFile elf) {
    return start(key, elf, null);
  }

  public static Bridge start(BridgeKey key, GuestFile elf, @Nullable VmConfig config) {
    Bridge bridge = start(key);
    try {
      bridge.send(new Request.Load(elf.shownName(), key.sizes(), config), elf);
      Answer unused = bridge.expect(Answer.Loaded.class);
      return bridge;
    } catch (RuntimeException e) {
      bridge.close();
      throw e;
    }
  }

  /** The machine that a verifier is to expect. It needs no program. */
  public MachineIdentity identify(VmConfig config, int claimedLogStackingHeight) {
    send(new Request.Identify(config, claimedLogStackingHeight), new byte[0]);
    Answer.Identified answer = expect(Answer.Identified.class);
    return new MachineIdentity(answer.machine(), answer.preHash());
  }

  public ProgramFiles setUp() {
    send(new Request.SetUp(), new byte[0]);
    Map<String, byte[]> files = new HashMap<>();
    Answer answer = receive();
    for (; answer instanceof Answer.File file; answer = receive()) {
      files.put(file.name(), wholeBody());
    }
    Answer.Ready ready = as(Answer.Ready.class, answer);
    return new ProgramFiles(
        new SetupDigests(ready.machine(), ready.key(), ready.preprocessed()), files);
  }

  /** Comes before {@link #execute}, once for each buffer. */
  public void addInput(GuestFile input) {
    send(new Request.Input(input.shownName()), input);
  }

  /** The same, once for each compressed proof that the guest verifies. */
  public void addProof(GuestFile proof) {
    send(new Request.Proof(proof.shownName()), proof);
  }

  /** Runs the program to its end. The listener does not hear of the first {@code skip} shards. */
  public Halt execute(Invocation how, long skip, Listener listener) {
    send(
        new Request.Execute(
            how.elfName(),
            how.stdinFormat(),
            how.maxCycles(),
            how.maxShards(),
            how.allowsProofs(),
            skip),
        new byte[0]);
    Answer answer = receive();
    for (; answer instanceof Answer.Given proof; answer = receive()) {
      listener.given(proof.name(), proof.digestAfter(), frames.body(), frames.unread());
    }
    listener.began();
    Map<String, Integer> counts = new HashMap<>();
    long shards = 0;
    long cells = 0;
    for (; ; answer = receive()) {
      if (answer instanceof Answer.Printed piece) {
        listener.printed(piece.text());
      } else if (answer instanceof Answer.Running running) {
        listener.running(running.cycles());
      } else if (answer instanceof Answer.Profile profile) {
        listener.profiled(profile.cycles());
      } else if (answer instanceof Answer.Shard shard && KIND.matcher(shard.kind()).matches()) {
        int index = counts.merge(shard.kind(), 1, Integer::sum) - 1;
        cells += shard.cells();
        if (shards++ >= skip) {
          listener.cut(shard.kind(), index, frames.body(), frames.unread());
        }
      } else if (answer instanceof Answer.OutputPath) {
        listener.outputPath(wholeBody());
      } else {
        Answer.Halted end = as(Answer.Halted.class, answer);
        if (end.hasOutput()) {
          listener.output(wholeBody());
        }
        List<Halt.Kind> kinds =
            end.kinds().stream()
                .map(kind -> new Halt.Kind(kind, counts.getOrDefault(kind, 0)))
                .toList();
        return new Halt(end.cycles(), new TreeMap<>(end.calls()), kinds, cells);
      }
    }
  }

  /**
   * Builds a shard's trace. It can be read once, straight from the pipe, until the next request.
   */
  public StoredTrace expand(String elfName, byte[] checkpoint, Setup setup) {
    send(new Request.Expand(elfName), checkpoint);
    String digest = expect(Answer.Trace.class).headerDigest();
    return setup.shard(new Piped(frames), 0, digest);
  }

  /** The tables of some of a shard's chips, on the heap. */
  public PackedTrace fill(String elfName, byte[] checkpoint, List<String> chips, Setup setup) {
    send(new Request.Fill(elfName, chips), checkpoint);
    String digest = expect(Answer.Trace.class).headerDigest();
    FolderReader pipe = new FolderReader(new Piped(frames), REMEDY);
    return new StoredTrace(setup.keyedMachine().field(), pipe, "", digest, anyTables -> {})
        .read(ByteBuffer::allocate);
  }

  /** Has a shard recorded. It can be read once, until the next request. */
  public Recording record(String elfName, byte[] checkpoint) {
    send(new Request.Expand(elfName), checkpoint);
    return new Recording(expect(Answer.Records.class), this::markRead);
  }

  /** A recursion program, as {@link Recursion#load} takes it. */
  public byte[] compile(NodeKind kind, byte[] source) {
    send(new Request.Compile(kind), source);
    Answer unused = expect(Answer.Compiled.class);
    return wholeBody();
  }

  /** Has a node's tables built. They can be read once, until the next request. */
  public Recording recordNode(byte[] request) {
    send(new Request.Node(), request);
    return new Recording(expect(Answer.Records.class), this::markRead);
  }

  /** Where a recursion program's key lies among those that are allowed, if it is one of them. */
  public Optional<byte[]> locate(byte[] key) {
    send(new Request.Locate(), key);
    Answer unused = expect(Answer.Located.class);
    return Optional.of(wholeBody()).filter(path -> path.length > 0);
  }

  public boolean isReady() {
    return !inRequest && frames.unread() == 0 && process.isAlive();
  }

  public long residentBytes() {
    return process.residentBytes();
  }

  @Override
  public void close() {
    process.end();
  }

  void send(Request request, byte[] body) {
    inRequest = true;
    try {
      frames.send(request, new ByteArrayInputStream(body), body.length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void send(Request request, GuestFile body) {
    inRequest = true;
    Request unused =
        new FolderReader(body.folder(), "Run again.")
            .parse(
                body.name(),
                contents -> {
                  frames.send(request, contents, body.folder().size(body.name()));
                  return request;
                });
  }

  private void markRead() {
    send(new Request.Read(), new byte[0]);
    inRequest = false;
  }

  private Answer receive() {
    Answer answer = read(frames::receive);
    inRequest = !(answer instanceof Answer.Last);
    if (answer instanceof Answer.Failed failed) {
      Failure.Kind kind =
          failed.kind().equals("input") ? Failure.Kind.BAD_INPUT : Failure.Kind.SYSTEM;
      throw new Failure(kind, failed.message()).toException();
    }
    return answer;
  }

  byte[] wholeBody() {
    return read(frames.body()::readAllBytes);
  }

  private <T> T read(FolderReader.Action<T> reader) {
    try {
      return reader.run();
    } catch (MalformedException e) {
      throw process.ofAnotherRelease();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  <A extends Answer> A expect(Class<A> type) {
    return as(type, receive());
  }

  private <A extends Answer> A as(Class<A> type, Answer answer) {
    if (!type.isInstance(answer)) {
      inRequest = true;
      throw process.ofAnotherRelease();
    }
    return type.cast(answer);
  }

  private record Piped(Frames frames, long bytes) implements Folder {
    Piped(Frames frames) {
      this(frames, frames.unread());
    }

    @Override
    public String describe(String name) {
      return "the trace that the bridge has built";
    }

    @Override
    public InputStream open(String name) {
      return frames.body();
    }

    @Override
    public ReadableByteChannel channel(String name) {
      return frames.bodyChannel();
    }

    @Override
    public long size(String name) {
      return bytes;
    }
  }
}
