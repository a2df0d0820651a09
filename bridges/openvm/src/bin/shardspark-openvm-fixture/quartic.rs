//! An AIR of degree 4 in its constraints and its lookups, which none of OpenVM's fixtures is.

use std::iter::successors;

use openvm_stark_backend::{
    interaction::{BusIndex, InteractionBuilder},
    p3_air::{Air, AirBuilder, BaseAir, BaseAirWithPublicValues},
    p3_field::PrimeCharacteristicRing,
    p3_matrix::{dense::RowMajorMatrix, Matrix},
    PartitionedBaseAir,
};
use shardspark_openvm::F;

const BUS: BusIndex = 9;

/// A row is (x, y), where y = x⁴ and the next x is x³ + 1.
pub struct QuarticAir;

impl QuarticAir {
    pub fn trace(height: usize) -> RowMajorMatrix<F> {
        let xs = successors(Some(F::TWO), |x| Some(x.cube() + F::ONE)).take(height);
        RowMajorMatrix::new(xs.flat_map(|x| [x, x.cube() * x]).collect(), 2)
    }
}

impl BaseAir<F> for QuarticAir {
    fn width(&self) -> usize {
        2
    }
}

impl BaseAirWithPublicValues<F> for QuarticAir {}

impl PartitionedBaseAir<F> for QuarticAir {}

impl<B: InteractionBuilder<F = F>> Air<B> for QuarticAir {
    fn eval(&self, builder: &mut B) {
        let main = builder.main();
        let cell = |row, column| main.get(row, column).expect("two rows are in view");
        let (x, y, next_x, next_y) = (cell(0, 0), cell(0, 1), cell(1, 0), cell(1, 1));
        builder.assert_eq(x * x * x * x, y);
        builder.when_transition().assert_eq(x * x * x + F::ONE, next_x);

        // Each row receives what the next one sends, and the last row's next is the first.
        builder.push_interaction(BUS, [x * x * x * x, x * y], x * y * y, 1);
        builder.push_interaction(
            BUS,
            [next_y.into(), next_x * next_y],
            -(next_x * next_y * next_y),
            1,
        );
    }
}
