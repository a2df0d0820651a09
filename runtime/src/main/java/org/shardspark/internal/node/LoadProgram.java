package org.shardspark.internal.node;

import org.shardspark.internal.system.NodeKind;
import org.shardspark.internal.system.NodeProgram;
import org.shardspark.internal.work.Work;
import org.shardspark.internal.work.Worker;

/** Has a program compiled or read before a node waits for it. */
public record LoadProgram(Compression compression, NodeKind kind) implements Work<Boolean> {
  @Override
  public String name() {
    return "Loading " + kind.name();
  }

  @Override
  public Class<Boolean> resultType() {
    return Boolean.class;
  }

  @Override
  public Boolean run(Worker worker) {
    NodeProgram unused = new NodeProver(name(), compression, worker).program(kind);
    return true;
  }
}
