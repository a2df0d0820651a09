package org.shardspark.internal.grumpkinjob;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.shardspark.internal.backend.HostBuffer;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.device.Device;
import org.shardspark.internal.device.DeviceChoice;
import org.shardspark.internal.device.DeviceKey;
import org.shardspark.internal.executor.ExecutorState;
import org.shardspark.internal.executor.Tasks;
import org.shardspark.internal.grumpkin.Element;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.work.Steps;
import org.shardspark.internal.work.Timeline;
import org.shardspark.internal.work.Watchdog;

/** What a task on Grumpkin has of its executor. It reads and writes outside its turns. */
public final class CurveTask {
  /** The most elements that a task holds on the host at once. */
  public static final int LONGEST_PIECE = 1 << 20;

  private static final int SHORTEST_PIECE = 1 << 10;

  /** Bases take up to half of the room, an MSM wants a third, and a piece has the rest. */
  private static final int PIECES_IN_ROOM = 6;

  /** Long enough for bases to serve a caller who works by hand. */
  private static final Duration KEEP_BASES = Duration.ofMinutes(10);

  private final Device device;
  private final DeviceChoice choice;
  private final Settings settings;
  private final TaskContext context;
  private final Steps steps;
  private final List<HostBuffer> buffers = new ArrayList<>();

  private CurveTask(
      Device device, DeviceChoice choice, Settings settings, TaskContext context, Steps steps) {
    this.device = device;
    this.choice = choice;
    this.settings = settings;
    this.context = context;
    this.steps = steps;
  }

  /** A partition keeps to one card, where its bases may be. */
  @SuppressWarnings("try")
  static <T> T run(
      Settings settings, TaskContext context, Watchdog watchdog, Function<CurveTask, T> work) {
    DeviceChoice choice = Tasks.choose(settings, context, context.partitionId(), watchdog);
    Steps steps =
        new Steps(
            context::isInterrupted, context.attemptNumber(), watchdog, new Timeline(Instant.now()));
    try (Lease<Device> device =
            ExecutorState.WARM.devices().lease(DeviceKey.of(choice, settings), KEEP_BASES);
        Resource admission = steps.untimed("open", device::get).admitTask()) {
      device.get().provers().closeIdle();
      CurveTask task = new CurveTask(device.get(), choice, settings, context, steps);
      try {
        return work.apply(task);
      } finally {
        task.buffers.forEach(HostBuffer::close);
      }
    }
  }

  public TaskContext context() {
    return context;
  }

  /** Which executor chose which device, and why. */
  public String choice() {
    return choice.sentence(ExecutorState.describe(), "computes");
  }

  /** A power of two that is the same from call to call, so that the same runs of bases recur. */
  public int pieceLength() {
    long terms =
        inTurn(engine -> bases().capacity())
            / PIECES_IN_ROOM
            / (Element.SCALAR.bytes() + Element.AFFINE.bytes());
    return (int) Math.max(SHORTEST_PIECE, Math.min(LONGEST_PIECE, Long.highestOneBit(terms)));
  }

  /** Memory that the device reads fastest, until the task ends. */
  public Memory.Host host(Element element, long count) {
    HostBuffer buffer = device.backend().allocateHost(Math.toIntExact(count * element.bytes()));
    buffers.add(buffer);
    return new Memory.Host(buffer.bytes());
  }

  /** Work that has a deadline. */
  public void step(String name, Runnable work) {
    steps.run(name, work);
  }

  /** The work may be run twice. */
  public <T> T inTurn(Function<Engine, T> work) {
    CurveDevice curve = CurveDevice.of(device, settings.ofDevice());
    Supplier<T> finished =
        () -> {
          try {
            return work.apply(curve.engine);
          } finally {
            // Otherwise proofs would wait for its scratch memory.
            curve.engine.finish();
          }
        };
    return curve.inTurn(() -> steps.untimed("compute", finished));
  }

  public void doInTurn(Consumer<Engine> work) {
    Engine unused =
        inTurn(
            engine -> {
              work.accept(engine);
              return engine;
            });
  }

  /** For use in a turn. */
  public BaseCache bases() {
    return CurveDevice.of(device, settings.ofDevice()).bases;
  }
}
