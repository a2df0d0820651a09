package org.shardspark.internal.rows.compiler;

import static org.shardspark.internal.rows.Term.NONE;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.shardspark.internal.rows.Formulas;
import org.shardspark.internal.rows.Operation;
import org.shardspark.internal.rows.Term;

/** Formulas as instructions compute them: with stores, and with products fused into their sums. */
final class Graph {
  private static final long WHOLE_ELEMENT = Term.bitField(0, Integer.SIZE - 1);

  private final Term[] terms;
  private final Term[] stores;
  private final int[] depths;
  private final int[] lastColumns;

  Graph(Formulas formulas, int sharedTables) {
    terms = formulas.terms().toArray(Term[]::new);
    stores = formulas.cells().stream().map(this::storeOf).toArray(Term[]::new);
    int[] uses = countUses();
    depths = new int[terms.length];
    for (int t = 0; t < terms.length; t++) {
      terms[t] = lower(terms[t], uses, sharedTables);
      for (int operand : operands(terms[t])) {
        depths[t] = Math.max(depths[t], depths[operand] + 1);
      }
    }
    lastColumns = findLastColumns();
  }

  int size() {
    return terms.length;
  }

  int width() {
    return stores.length;
  }

  Term term(int index) {
    return terms[index];
  }

  Term store(int column) {
    return stores[column];
  }

  /** The length of the longest chain of terms below one. */
  int depth(int term) {
    return depths[term];
  }

  /** The last column that needs a term. */
  int lastColumn(int term) {
    return lastColumns[term];
  }

  boolean isConstant(int term) {
    return terms[term].operation() == Operation.CONSTANT;
  }

  /** Those that are not constants, which no register keeps. */
  int[] operands(Term term) {
    int[] found = new int[term.operation().arity()];
    int count = 0;
    for (int i = 0; i < found.length; i++) {
      if (!isConstant(term.operand(i))) {
        found[count++] = term.operand(i);
      }
    }
    return count == found.length ? found : Arrays.copyOf(found, count);
  }

  private Term storeOf(int cell) {
    Term term = terms[cell];
    return term.operation() == Operation.BITS
        ? new Term(Operation.STORE, term.a(), NONE, NONE, term.n())
        : new Term(Operation.STORE, cell, NONE, NONE, WHOLE_ELEMENT);
  }

  private int[] countUses() {
    int[] uses = new int[terms.length];
    Arrays.stream(stores).forEach(store -> uses[store.a()]++);
    for (int t = terms.length - 1; t >= 0; t--) {
      if (uses[t] > 0) {
        IntStream.of(operands(terms[t])).forEach(operand -> uses[operand]++);
      }
    }
    return uses;
  }

  private Term lower(Term term, int[] uses, int sharedTables) {
    if (term.operation() == Operation.LISTED) {
      return new Term(Operation.SHARED, term.a(), NONE, NONE, sharedTables + term.n());
    }
    for (int side = 0; side < 2 && term.operation() == Operation.ADD; side++) {
      Term product = terms[term.operand(side)];
      if (product.operation() == Operation.MULTIPLY && uses[term.operand(side)] == 1) {
        return new Term(
            Operation.MULTIPLY_ADD, product.a(), product.b(), term.operand(1 - side), 0);
      }
    }
    return term;
  }

  private int[] findLastColumns() {
    int[] last = new int[terms.length];
    Arrays.fill(last, NONE);
    for (int column = 0; column < stores.length; column++) {
      last[stores[column].a()] = column;
    }
    for (int t = terms.length - 1; t >= 0; t--) {
      for (int operand : operands(terms[t])) {
        last[operand] = Math.max(last[operand], last[t]);
      }
    }
    return last;
  }
}
