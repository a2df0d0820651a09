package org.shardspark.internal.air;

/** What a node of a constraint DAG computes. */
public enum Op {
  CONST(0),
  PUBLIC(0),
  MAIN(0),
  PREPROCESSED(0),
  MAIN_NEXT(0),
  PREPROCESSED_NEXT(0),
  FIRST_ROW(0),
  LAST_ROW(0),
  TRANSITION(0),
  ADD(2),
  SUB(2),
  MUL(2),
  NEG(1);

  private final int operands;

  Op(int operands) {
    this.operands = operands;
  }

  /** How many earlier nodes it reads. */
  public int operands() {
    return operands;
  }
}
