package org.shardspark.internal.openvm;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.openvm.compressed.MemoryShape;
import org.shardspark.internal.openvm.compressed.RevealedValues;
import org.shardspark.internal.openvm.format.OutputPathJson;
import org.shardspark.internal.system.OutputRoot;

/** The memory of {@link Rv32im} once its program has halted. */
record LastMemory(Digest root) implements OutputRoot {
  private static final MemoryShape SHAPE = MemoryShape.USUAL;

  @Override
  public int outputBytes() {
    return SHAPE.outputBytes();
  }

  @Override
  public boolean opensTo(byte[] output, InputStream path) throws IOException {
    List<Digest> siblings = OutputPathJson.read(path);
    MalformedException.require(
        siblings.size() == SHAPE.pathLength(),
        "it has %d siblings in place of %d".formatted(siblings.size(), SHAPE.pathLength()));
    return output.length == outputBytes()
        && RevealedValues.of(output, siblings).lieUnder(root, SHAPE);
  }
}
