package org.shardspark.internal.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.shardspark.internal.backend.derive.GlobalTable;
import org.shardspark.internal.backend.opening.Transitions;
import org.shardspark.internal.backend.scan.Findings;
import org.shardspark.internal.backend.scan.Location;
import org.shardspark.internal.backend.scan.TupleScan;
import org.shardspark.internal.compiler.Opcode;
import org.shardspark.internal.cuda.Declarations;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.field.wide.Modulus;
import org.shardspark.internal.hash.Bn254Poseidon2;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.rows.Operation;
import org.shardspark.internal.rows.compiler.Step;

class KernelDeclarationsTest {
  @ParameterizedTest
  @EnumSource(Field.class)
  @SuppressWarnings("EnumOrdinal")
  void areWhatNvccMakesOfTheSources(Field field, @TempDir Path work) throws IllegalAccessException {
    Declarations declared =
        new Declarations()
            .inPackage("org.shardspark.internal.cuda")
            .inPackage("org.shardspark.internal.gpu")
            .opaque(
                "Fp",
                "Ext",
                "Digest",
                "Limbs",
                "Instruction",
                "check_lookups::Slot",
                "row_interpreter::RowStep")
            .constant("FIELD::P", field.p())
            .constant("FIELD::W", field.w())
            .constant(
                "FIELD::P_INVERSE",
                BigInteger.valueOf(field.p()).modInverse(BigInteger.ONE.shiftLeft(32)).longValue())
            .constant("WIDTH", Poseidon2.WIDTH)
            .constant("RATE", Poseidon2.RATE)
            .constant("LIMBS", Digest.LENGTH)
            .constant("merkle_bn254::LANES", Bn254Poseidon2.WIDTH)
            .constant("merkle_bn254::FULL_ROUNDS", Bn254Poseidon2.FULL_ROUNDS)
            .constant("merkle_bn254::PARTIAL_ROUNDS", Bn254Poseidon2.PARTIAL_ROUNDS)
            .constant("2 * merkle_bn254::DIGITS", Bn254Poseidon2.INSTANCE.rate())
            .unshared(
                "ALONE", "IN", "OUT", "THROUGH", "R", "R_SQUARED", "RECIPROCAL", "NEGATED_INVERSE")
            .constant("assist::STATES", Transitions.STATES)
            .constant("assist::START", Transitions.START)
            .constant("assist::ACCEPT", Transitions.ACCEPT)
            .constant("check_lookups::LOG_BUCKETS", TupleScan.LOG_BUCKETS)
            .constant("sizeof(check_lookups::Slot)", TupleScan.SLOT_BYTES)
            .constant("NONE", Findings.NONE)
            .constant("1ull << ITEM_BITS", Location.pack(0, 1, 0))
            .constant("1ull << ROW_BITS << ITEM_BITS", Location.pack(1, 0, 0))
            // Bytecode and ChunkPtx take an instruction or an assertion for two words.
            .constant("sizeof(Instruction)", Long.BYTES)
            .constant("offsetof(Instruction, operands)", Integer.BYTES)
            .constant("sizeof(Assertion)", Long.BYTES)
            .constant("offsetof(Assertion, weight)", Integer.BYTES)
            .constant("row_interpreter::MAX_REGISTERS", Step.MAX_REGISTERS)
            .constant("row_interpreter::IMMEDIATE", Step.IMMEDIATE)
            .constant("TOP_BYTE_OF_P", field.p() >> 24)
            .unshared("ALL_LANES", "COPY", "dft::HALF", "LOG_UNIT", "SCALE", "ROUNDING")
            .unshared(
                "multiplicities::TOGETHER", "multiplicities::LOG_SLOTS", "multiplicities::FREE")
            .constant("SEPTIC_DEGREE", GlobalTable.DEGREE);
    for (java.lang.reflect.Field constant : GlobalTable.class.getFields()) {
      if (!Set.of("DEGREE", "WIDTH").contains(constant.getName())) {
        declared.constant("global_chip::" + constant.getName(), constant.getInt(null));
      }
    }
    for (int limb = 0; limb < Digest.LENGTH; limb++) {
      int word = Modulus.BN254.prime.shiftRight(limb * Integer.SIZE).intValue();
      declared.constant("Bn254Modulus::VALUE[" + limb + "]", Integer.toUnsignedLong(word));
    }
    for (Opcode opcode : Opcode.values()) {
      declared.constant(opcode.name(), opcode.ordinal());
    }
    for (Operation operation : Operation.values()) {
      declared.constant("row_interpreter::" + operation.name(), operation.ordinal());
    }

    assertThat(declared.mismatches("gpu-kernels", field, work)).isEmpty();
  }
}
