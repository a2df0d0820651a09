package org.shardspark.internal.sp1.rows.precompile.modular;

import static org.shardspark.internal.sp1.rows.precompile.modular.Operation.Operator.ADD;
import static org.shardspark.internal.sp1.rows.precompile.modular.Operation.Operator.MULTIPLY;
import static org.shardspark.internal.sp1.rows.precompile.modular.Operation.Operator.SUBTRACT;

import java.util.List;
import org.shardspark.internal.sp1.rows.record.CallChip;
import org.shardspark.internal.sp1.rows.record.Precompile;

/** Arithmetic in the base fields of the pairing curves, and in their extensions by i² = −1. */
public final class TowerChips {
  private TowerChips() {}

  public static List<CallChip> all() {
    return List.of(
        inBaseField(
            new FieldChip(
                PrimeField.BN254,
                Precompile.BN254_FP_ADD,
                Precompile.BN254_FP_SUB,
                Precompile.BN254_FP_MUL)),
        sumOrDifference(
            new FieldChip(PrimeField.BN254, Precompile.BN254_FP2_ADD, Precompile.BN254_FP2_SUB)),
        product(new FieldChip(PrimeField.BN254, Precompile.BN254_FP2_MUL)),
        inBaseField(
            new FieldChip(
                PrimeField.BLS12381,
                Precompile.BLS12381_FP_ADD,
                Precompile.BLS12381_FP_SUB,
                Precompile.BLS12381_FP_MUL)),
        sumOrDifference(
            new FieldChip(
                PrimeField.BLS12381, Precompile.BLS12381_FP2_ADD, Precompile.BLS12381_FP2_SUB)),
        product(new FieldChip(PrimeField.BLS12381, Precompile.BLS12381_FP2_MUL)));
  }

  private static CallChip inBaseField(FieldChip chip) {
    List<Integer> result = List.of(onParts(chip, "output", List.of(ADD, SUBTRACT, MULTIPLY), 0));
    return chip.flagging("is_add", "is_sub", "is_mul").of(result, result);
  }

  private static CallChip sumOrDifference(FieldChip chip) {
    List<Integer> parts =
        List.of(
            onParts(chip, "real", List.of(ADD, SUBTRACT), 0),
            onParts(chip, "imaginary", List.of(ADD, SUBTRACT), 1));
    return chip.flagging("is_add").of(parts, parts);
  }

  /** (a + bi)(c + di) = (ac − bd) + (ad + bc)i. */
  private static CallChip product(FieldChip chip) {
    Calculation steps = chip.calculation();
    int ac = steps.multiply("ac", chip.element(0, 0), chip.element(1, 0));
    int bd = steps.multiply("bd", chip.element(0, 1), chip.element(1, 1));
    int ad = steps.multiply("ad", chip.element(0, 0), chip.element(1, 1));
    int bc = steps.multiply("bc", chip.element(0, 1), chip.element(1, 0));
    int real = steps.subtract("real", ac, bd);
    int imaginary = steps.add("imaginary", ad, bc);
    return chip.of(List.of(ac, bd, ad, bc, real, imaginary), List.of(real, imaginary));
  }

  private static int onParts(
      FieldChip chip, String name, List<Operation.Operator> operators, int part) {
    return chip.calculation().apply(name, operators, chip.element(0, part), chip.element(1, part));
  }
}
