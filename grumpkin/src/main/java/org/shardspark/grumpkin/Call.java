package org.shardspark.grumpkin;

import static org.shardspark.grumpkin.Layout.AFFINE;
import static org.shardspark.grumpkin.Layout.MONTGOMERY_AFFINE;
import static org.shardspark.grumpkin.Layout.PROJECTIVE;
import static org.shardspark.grumpkin.Layout.SCALAR;
import static org.shardspark.grumpkin.Rules.require;
import static org.shardspark.grumpkin.Rules.requireWithin;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.grumpkin.Curve;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkin.FieldBytes;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.grumpkin.MsmShape;
import org.shardspark.internal.grumpkin.StandardPoseidon;
import org.shardspark.internal.grumpkin.tree.StoredTree;
import org.shardspark.internal.grumpkin.tree.TreePath;

/** One call of {@link Grumpkin}: it establishes all that the engine takes for granted. */
final class Call {
  private final Session session;
  private final Engine engine;
  private final Operands operands;

  Call(Session session, Operands operands) {
    this.session = session;
    this.engine = session.engine;
    this.operands = operands;
  }

  void copy(Buffer from, Buffer to) {
    engine.copy(operands.any("from", from, from.layout()), operands.copyOf(from, to));
  }

  /** One element, on the host. */
  ByteBuffer fetch(Buffer buffer, long index, Layout... layouts) {
    Memory memory = operands.any("buffer", buffer, layouts);
    require(
        index >= 0 && index < buffer.count(),
        "A buffer of %d elements has none at index %d.",
        buffer.count(),
        index);
    ByteBuffer element = ByteBuffer.allocate(buffer.layout().bytes());
    engine.copy(memory.elements(buffer.layout().element, index, 1), new Memory.Host(element));
    return element;
  }

  void convert(Buffer from, Buffer to) {
    Layout other = from.layout().inOtherForm();
    engine.convert(
        other.element,
        other.form,
        operands.input("from", from, from.layout()),
        operands.resultInPlace("to", to, other, from.count()));
  }

  void toAffine(Buffer from, Buffer to) {
    engine.toAffine(
        operands.input("from", from, PROJECTIVE), operands.result("to", to, AFFINE, from.count()));
  }

  boolean[] equal(Buffer a, Buffer b) {
    Memory left = operands.input("a", a, PROJECTIVE);
    Memory right = operands.input("b", b, PROJECTIVE);
    Operands.requireCount("b", b, a.count());
    requireWithin("The number of points to compare", a.count(), 0, 1 << 30);
    operands.checkValues();
    ByteBuffer flags = ByteBuffer.allocate((int) a.count());
    engine.equal(left, right, new Memory.Host(flags));
    boolean[] equal = new boolean[flags.capacity()];
    for (int i = 0; i < equal.length; i++) {
      equal[i] = flags.get(i) != 0;
    }
    return equal;
  }

  void combine(Engine.Operation operation, Buffer a, Buffer b, Buffer result) {
    Operands.requireCount("b", b, a.count());
    engine.combine(
        operation,
        operands.input("a", a, SCALAR),
        operands.input("b", b, SCALAR),
        operands.resultInPlace("result", result, SCALAR, a.count()));
  }

  void transpose(Buffer from, long rows, long columns, Buffer to) {
    require(
        rows >= 0
            && columns >= 0
            && Math.multiplyHigh(rows, columns) == 0
            && rows * columns == from.count(),
        "The buffer 'from' has %d elements, which are not %d rows of %d.",
        from.count(),
        rows,
        columns);
    engine.transpose(
        operands.input("from", from, SCALAR),
        rows,
        columns,
        operands.result("to", to, SCALAR, from.count()));
  }

  void reverseBits(Buffer from, Buffer to) {
    require(
        Long.bitCount(from.count()) <= 1,
        "The buffer 'from' has %d elements, which is no power of two.",
        from.count());
    engine.reverseBits(
        operands.input("from", from, SCALAR),
        operands.resultInPlace("to", to, SCALAR, from.count()));
  }

  void generate(long seed, long first, Buffer to) {
    Memory unused = operands.any("to", to, SCALAR, AFFINE, PROJECTIVE);
    engine.generate(to.layout().element, seed, first, sequence(first, to, to.layout()));
  }

  void hashToCurve(BigInteger domain, long first, Buffer to) {
    require(Curve.isScalar(domain), "The domain is negative or not below the scalar modulus.");
    engine.hashToCurve(StandardPoseidon.of(2), domain, first, sequence(first, to, AFFINE));
  }

  void precompute(Msm options, Buffer bases, Buffer blocks) {
    MsmShape shape = options.shape(Form.CANONICAL, bases.layout().form);
    engine.precompute(
        shape,
        operands.input("bases", bases, AFFINE, MONTGOMERY_AFFINE),
        operands.result("blocks", blocks, bases.layout(), bases.count() * shape.precomputed()));
  }

  void msm(Msm options, Buffer scalars, Buffer bases, Buffer results) {
    MsmShape shape = options.shape(scalars.layout().form, bases.layout().form);
    requireWithin("The number of results", results.count(), 1, Integer.MAX_VALUE);
    long terms = scalars.count() / results.count();
    require(
        terms * results.count() == scalars.count(),
        "The buffer 'scalars' has %d elements, which %d results cannot share equally.",
        scalars.count(),
        results.count());
    if (bases.count() != scalars.count() * shape.precomputed()) {
      Operands.requireCount("bases", bases, terms * shape.precomputed());
    }
    engine.msm(
        shape,
        operands.shortScalars("scalars", scalars, shape.scalarBits()),
        operands.input("bases", bases, AFFINE, MONTGOMERY_AFFINE),
        operands.result("results", results, PROJECTIVE, results.count()));
  }

  void poseidon(Poseidon hash, Buffer inputs, Buffer digests) {
    require(
        inputs.count() % hash.arity() == 0,
        "The buffer 'inputs' has %d elements, which is no multiple of the arity, %d.",
        inputs.count(),
        hash.arity());
    engine.poseidon(
        hash.constants,
        operands.input("inputs", inputs, SCALAR),
        operands.result("digests", digests, SCALAR, inputs.count() / hash.arity()));
  }

  void merkle(MerkleTree tree, Buffer inputs, Buffer rows) {
    Operands.requireCount("inputs", inputs, tree.inputs());
    session.trees.build(
        tree.over(
            operands.input("inputs", inputs, SCALAR),
            operands.result("rows", rows, SCALAR, tree.digests())));
  }

  /** Verifying the path costs far less than checking every input would. */
  MerkleProof prove(MerkleTree tree, Buffer inputs, Buffer rows, long index) {
    Operands.requireCount("inputs", inputs, tree.inputs());
    Operands.requireCount("rows", rows, tree.digests());
    StoredTree stored =
        tree.over(operands.any("inputs", inputs, SCALAR), operands.any("rows", rows, SCALAR));
    stored.shape().requireLeaf(index);
    MerkleProof proof = MerkleProof.of(TreePath.of(engine, stored, index));
    require(
        tree.verify(FieldBytes.read(fetch(rows, rows.count() - 1, SCALAR), 0), proof),
        "The buffer 'rows' is not the tree of 'inputs'. Build it again.");
    return proof;
  }

  private Memory sequence(long first, Buffer to, Layout layout) {
    requireWithin("The first index", first, 0, Buffer.MAX_COUNT - to.count());
    return operands.result("to", to, layout, to.count());
  }
}
