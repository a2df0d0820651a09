package org.shardspark.internal.sp1.rows.precompile.modular;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.sp1.rows.precompile.modular.Calculation.Products;
import org.shardspark.internal.sp1.rows.record.CallChip;
import org.shardspark.internal.sp1.rows.record.Precompile;

/** Sums of points in affine coordinates, on the curves y² = x³ + ax + b and on Ed25519. */
public final class CurveChips {
  private static final BigInteger EDWARDS_D =
      new BigInteger("52036cee2b6ffe738cc740797779e89800700a4d4141d8ab75eb4dca135978a3", 16);

  private CurveChips() {}

  public static List<CallChip> all() {
    return List.of(
        addition(PrimeField.SECP256K1, Precompile.SECP256K1_ADD),
        doubling(PrimeField.SECP256K1, 0, Precompile.SECP256K1_DOUBLE),
        addition(PrimeField.SECP256R1, Precompile.SECP256R1_ADD),
        doubling(PrimeField.SECP256R1, -3, Precompile.SECP256R1_DOUBLE),
        addition(PrimeField.BN254, Precompile.BN254_ADD),
        doubling(PrimeField.BN254, 0, Precompile.BN254_DOUBLE),
        addition(PrimeField.BLS12381, Precompile.BLS12381_ADD),
        doubling(PrimeField.BLS12381, 0, Precompile.BLS12381_DOUBLE),
        edwardsAddition());
  }

  /** The chord's slope is (y₂ − y₁) / (x₂ − x₁), and an inverse shows that x₂ is not x₁. */
  private static CallChip addition(PrimeField field, Precompile precompile) {
    FieldChip chip = new FieldChip(field, precompile);
    Calculation steps = chip.calculation();
    int otherX = chip.element(1, 0);
    int otherY = chip.element(1, 1);
    int run = steps.subtract("run", otherX, chip.element(0, 0));
    int inverse = steps.divide("inverse_run", steps.constant(1), run);
    int rise = steps.subtract("rise", otherY, chip.element(0, 1));
    int slope = steps.divide("slope", rise, run);
    return alongLine(
        chip.paddingWithOnes(otherX, otherY), List.of(run, inverse, rise, slope), slope, otherX);
  }

  /** The tangent's slope is (3x² + a) / 2y. */
  private static CallChip doubling(PrimeField field, long a, Precompile precompile) {
    FieldChip chip = new FieldChip(field, precompile);
    Calculation steps = chip.calculation();
    int x = chip.element(0, 0);
    int y = chip.element(0, 1);
    int square = steps.multiply("x_squared", x, x);
    int tripled = steps.multiply("x_squared_tripled", square, steps.constant(3));
    int rise = steps.add("rise", steps.constant(a), tripled);
    int run = steps.multiply("run", steps.constant(2), y);
    int slope = steps.divide("slope", rise, run);
    return alongLine(chip.paddingWithOnes(y), List.of(run, rise, slope, square, tripled), slope, x);
  }

  /** With the slope s, the new point is x₃ = s² − (x₁ + x₂) and y₃ = s·(x₁ − x₃) − y₁. */
  private static CallChip alongLine(FieldChip chip, List<Integer> earlier, int slope, int otherX) {
    Calculation steps = chip.calculation();
    int x = chip.element(0, 0);
    int square = steps.multiply("slope_squared", slope, slope);
    int sum = steps.add("x_sum", x, otherX);
    int newX = steps.subtract("new_x", square, sum);
    int distance = steps.subtract("distance", x, newX);
    int climb = steps.multiply("climb", slope, distance);
    int newY = steps.subtract("new_y", climb, chip.element(0, 1));
    List<Integer> all = new ArrayList<>(earlier);
    all.addAll(List.of(square, sum, newX, distance, newY, climb));
    return chip.of(all, List.of(newX, newY));
  }

  /** With t = d·x₁y₁x₂y₂, the sum has x₃·(1 + t) = x₁y₂ + x₂y₁ and y₃·(1 − t) = y₁y₂ + x₁x₂. */
  private static CallChip edwardsAddition() {
    FieldChip chip = new FieldChip(PrimeField.ED25519, Precompile.ED_ADD);
    Calculation steps = chip.calculation();
    int x1 = chip.element(0, 0);
    int y1 = chip.element(0, 1);
    int x2 = chip.element(1, 0);
    int y2 = chip.element(1, 1);
    int x3 = chip.written(0);
    int y3 = chip.written(1);
    int one = steps.constant(1);
    int crossed = steps.add("x_numerator", new Products(x1, y2, x2, y1));
    int straight = steps.add("y_numerator", new Products(y1, y2, x1, x2));
    int first = steps.multiply("x1_y1", x1, y1);
    int second = steps.multiply("x2_y2", x2, y2);
    int both = steps.multiply("all_four", first, second);
    int t = steps.multiply("t", both, steps.constant(EDWARDS_D));
    steps.confirm("new_x", x3, new Products(t, x3, x3, one), crossed);
    steps.confirm("new_y", y3, new Products(t, y3, straight, one), y3);
    return chip.of(List.of(crossed, straight, first, second, both, t, x3, y3), List.of(x3, y3));
  }
}
