package org.shardspark.internal.ptx;

/** Lines of PTX. An operand is a register's name or a number. */
final class Listing {
  private final StringBuilder code = new StringBuilder();
  private int words;
  private int addresses;
  private int predicates;
  private int labels;

  /** A 32-bit register that nothing has written. */
  String newWord() {
    return "w" + words++;
  }

  /** Appends an instruction, and returns the new 32-bit register that it writes. */
  String word(String operation, Object... sources) {
    return write(operation, newWord(), sources);
  }

  /** The same for a 64-bit register. */
  String address(String operation, Object... sources) {
    return write(operation, "a" + addresses++, sources);
  }

  String predicate(String operation, Object... sources) {
    return write(operation, "p" + predicates++, sources);
  }

  /** Marks the start of a loop that is to stay one. */
  String label() {
    String name = "loop" + labels++;
    code.append(name).append(":\n.pragma \"nounroll\";\n");
    return name;
  }

  String write(String operation, String target, Object... sources) {
    code.append(operation).append(' ').append(target);
    for (Object source : sources) {
      code.append(", ").append(source);
    }
    code.append(";\n");
    return target;
  }

  String text() {
    return String.join(
        ";\n",
        ".reg .b32 w<" + words + ">",
        ".reg .b64 a<" + addresses + ">",
        ".reg .pred p<" + predicates + ">",
        code);
  }
}
