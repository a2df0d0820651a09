package org.shardspark.internal.bridge;

import java.nio.ByteBuffer;

/** SP1's gnark prover, as a bridge calls it with one system's circuit files. */
public final class Gnark {
  /**
   * What gnark is to prove.
   *
   * @param wrapName what messages call the wrap proof
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record HandOver(String wrapName, byte[] wrap, byte[] output) {
    private byte[] followedBy(byte[] file) {
      ByteBuffer body = ByteBuffer.allocate(wrap.length + output.length + file.length);
      return body.put(wrap).put(output).put(file).array();
    }
  }

  private final Bridge bridge;
  private final Request.CheckCircuits circuits;

  public Gnark(Bridge bridge, String system, String folder) {
    this.bridge = bridge;
    this.circuits = new Request.CheckCircuits(system, folder);
  }

  /** Throws unless the files, Docker and SP1's image are all on this machine. */
  public CircuitKey check() {
    bridge.send(circuits, new byte[0]);
    Answer.Circuits key = bridge.expect(Answer.Circuits.class);
    return new CircuitKey(key.digest(), key.published());
  }

  /** Returns the SDK's file, verified. Each call gives other bytes. */
  public byte[] prove(HandOver run) {
    bridge.send(
        new Request.ProveSnark(circuits, run.wrapName(), run.wrap().length, run.output().length),
        run.followedBy(new byte[0]));
    Answer unused = bridge.expect(Answer.Snark.class);
    return bridge.wholeBody();
  }

  /** Whether {@code file} proves the same run under the same key. */
  public boolean accepts(HandOver run, byte[] file) {
    bridge.send(
        new Request.JudgeSnark(circuits, run.wrapName(), run.wrap().length, run.output().length),
        run.followedBy(file));
    return bridge.expect(Answer.Verdict.class).accepted();
  }
}
