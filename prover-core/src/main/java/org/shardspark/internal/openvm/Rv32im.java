package org.shardspark.internal.openvm;

import static org.shardspark.internal.field.Field.BABY_BEAR;
import static org.shardspark.internal.format.MalformedException.require;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.openvm.machine.Component;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.openvm.machine.SegmentShape;
import org.shardspark.internal.openvm.machine.ShapeRules;
import org.shardspark.internal.openvm.machine.SystemChip;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.openvm.proof.SegmentProof;

/** A program's key on OpenVM's virtual machine, whose only fixed columns are the instructions. */
record Rv32im(Machine machine, VerifyingKey key) {
  static final String NAME = "OpenVM 2.0.2 RV32IM";

  /** OpenVM's pre-hash by the digest of the machine file, for the stacking heights 19 to 24. */
  private static final Map<String, String> PRE_HASHES =
      Map.of(
          "2d5ba35d66a47bf9dcf2d4ec6cfcc1e417761bfef9a6e2f0f2f78a4ba6cb20f1",
          "2b5c7c050a172908157896bf24444bd641fa94d0046a8bea3af918d7758f0d62",
          "b2baf256e83daa669452c21bd92182957fb59168a5c0e244a121056e3cc23911",
          "590e91e51b7f5a8f2ccb33b46eee89ab621b643e293f109428bd40be6ee9012c",
          "afb85b1e18ee95797b7bcf97e0b46aa5ef2885bc268913fefafbde85b99daf0c",
          "2922c94043d11eb8544ab4d02a51174b366ffb0e1cd7a45d1857e76953833d88",
          "5acca95c82cf2d099ce45b7386acf46483636b68382d8a666e6406d4b17e7480",
          "6fa722bc28b6744029da7fbf30c06c19481be30024bbc6cc2d81b0bf618ad034",
          "4aae9cbecf4b50b1415bb51b192813fde1d04dc34fbffca9edb65e4aa785e70e",
          "6554c60b74f08fb3419eea412ed2e5a004abecd818d042ac2a379245083ebe29",
          "af026fadfd104db5850aadac0fcfcbaa17a15d63f10d2eb400681224a2ff81fb",
          "6b4d23d94e18ea6551cba42a51f6b32f10074f9569bca40b6f9a888b1ad58698");

  /** Of the instructions' columns: pc, opcode, a, b, c, d, e, f and g. */
  private static final int OPERAND_D = 5;

  private static final int OPCODE_LIMIT = 0x300;

  /** None for any other machine, or under another pre-hash, which the program key leaves open. */
  static Optional<Rv32im> of(Machine machine, String machineDigest, VerifyingKey key) {
    return key.preHash().toString().equals(PRE_HASHES.get(machineDigest))
        ? Optional.of(new Rv32im(machine, key))
        : Optional.empty();
  }

  /**
   * Whether it is a program's key for one of the known machines, which share their memory's form.
   */
  static boolean isKey(VerifyingKey key) {
    return key.start().isPresent() && PRE_HASHES.containsValue(key.preHash().toString());
  }

  /** The commitment to the executable, as the number Σ word[i]·p^i. */
  String programKey() {
    Poseidon2 poseidon = Poseidon2.of(BABY_BEAR);
    VerifyingKey.Start start = key.start().orElseThrow();
    Digest code = hash(key.roots(program()).get(0));
    Digest commitment =
        poseidon.compress(
            poseidon.compress(code, hash(start.memoryRoot())), poseidon.hash(start.pc()));
    BigInteger number = BigInteger.ZERO;
    for (int i = Digest.LENGTH - 1; i >= 0; i--) {
      number =
          number
              .multiply(BigInteger.valueOf(BABY_BEAR.p()))
              .add(BigInteger.valueOf(commitment.word(i)));
    }
    return "0x%064x".formatted(number);
  }

  /**
   * The program key leaves open the height of the instructions. Their root is that of the columns
   * end to end and then zeros, so it opens at any height, as another program.
   *
   * <p>At twice the height or more, the columns from d on lie in the zeros, whereas d is 1 in every
   * instruction that uses a register. At half or less, a later address stands in the first
   * instruction's opcode, and so no run can start if all those addresses are above the opcodes.
   */
  void checkHeight(SegmentProof proof) {
    require(
        key.start().orElseThrow().pc() >= OPCODE_LIMIT && !opensOperandDAsZero(proof),
        "its program may have another height than the one that the program key stands for");
  }

  /** A proof that lacks the value does not verify. */
  private boolean opensOperandDAsZero(SegmentProof proof) {
    SegmentShape shape =
        new ShapeRules(machine, key, MalformedException::new).shape(proof.logHeights());
    int table =
        shape.tables().stream().map(SegmentShape.Table::component).toList().indexOf(program());
    return proof.zerocheck().openings().stream()
        .skip(table)
        .limit(1)
        .flatMap(List::stream)
        .flatMap(List::stream)
        .skip((long) program().chip().mainWidth() + OPERAND_D)
        .limit(1)
        .anyMatch(Ext::isZero);
  }

  private Component program() {
    return machine.components().get(SystemChip.PROGRAM.id());
  }

  static Digest hash(Digest value) {
    return Poseidon2.of(BABY_BEAR).compress(value, Digest.read(new int[Digest.LENGTH], 0));
  }
}
