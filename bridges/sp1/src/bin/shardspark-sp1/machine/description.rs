//! The machine file of `docs/formats.md`, for SP1's machines.

use std::{collections::BTreeSet, iter::once};

use serde::{Deserialize, Serialize};
use shardspark_bridge::machine::MachineFile;
use slop_air::BaseAir;
use slop_basefold::BATCH_GRINDING_BITS;
use slop_challenger::IopCtx;
use sp1_core_executor::ExecutionRecord;
use sp1_hypercube::{
    air::{MachineAir, SP1_PROOF_NUM_PV_ELTS},
    prover::ZerocheckAir,
    Chip, InteractionKind, MachineRecord, MachineVerifier, GKR_GRINDING_BITS, PROOF_MAX_NUM_PVS,
    SP1SC,
};
use sp1_primitives::{fri_params::core_fri_config, SP1ExtensionField};
use sp1_prover::{CORE_LOG_STACKING_HEIGHT, CORE_MAX_LOG_ROW_COUNT};

use super::{
    dag::{Dag, Node},
    names::{self, ColumnNames},
    recorder::Recorder,
};
use crate::sp1::{Machine, F};

/// Names the release that `Cargo.toml` pins.
pub const NAME: &str = "SP1 6.10.0 RISC-V";

const LEAST_LOG_HEIGHT: usize = 8;

pub fn describe(machine: &Machine) -> MachineFile {
    let chips = Chips::new(machine, ColumnNames::of);
    MachineFile::new(&Description {
        name: NAME.into(),
        system: "sp1",
        chain: "sp1-riscv",
        parameters: Parameters::core(),
        public_values: PublicValues::core(),
        chips,
    })
}

/// Their public values have no rules of their own, and their columns no names.
pub fn describe_recursion<GC, A>(
    name: &str,
    verifier: &MachineVerifier<GC, SP1SC<GC, A>>,
) -> MachineFile
where
    GC: IopCtx<F = F, EF = SP1ExtensionField>,
    A: ZerocheckAir<F, SP1ExtensionField> + slop_air::Air<Recorder>,
{
    let fri = verifier.fri_config();
    MachineFile::new(&Description {
        name: NAME.replace("RISC-V", name),
        system: "sp1",
        chain: "none",
        parameters: Parameters {
            max_log_rows: verifier.max_log_row_count(),
            log_stacking_height: verifier.log_stacking_height(),
            log_blowup: fri.log_blowup(),
            queries: fri.num_queries(),
            query_grinding_bits: fri.proof_of_work_bits(),
            ..Parameters::core()
        },
        public_values: PublicValues {
            count: PROOF_MAX_NUM_PVS,
            used: PROOF_MAX_NUM_PVS,
            longest_tuple: 0,
            air: Air::new(Dag::default(), Vec::new(), Vec::new()),
        },
        chips: Chips::new(verifier.machine(), |_| ColumnNames::default()),
    })
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Description {
    name: String,
    system: &'static str,
    chain: &'static str,
    parameters: Parameters,
    public_values: PublicValues,
    #[serde(flatten)]
    chips: Chips,
}

#[derive(Serialize)]
struct Chips {
    chips: Vec<ChipDescription>,
    clusters: BTreeSet<Vec<&'static str>>,
}

impl Chips {
    fn new<A: MachineAir<F> + slop_air::Air<Recorder>>(
        machine: &sp1_hypercube::Machine<F, A>,
        names: impl Fn(&Chip<F, A>) -> ColumnNames,
    ) -> Self {
        // SP1 orders chips by name, so these sets are sorted as the format wants.
        let clusters = &machine.shape().chip_clusters;
        let chips: BTreeSet<_> = clusters.iter().flatten().collect();
        Self {
            chips: chips.into_iter().map(|chip| ChipDescription::new(chip, names(chip))).collect(),
            clusters: clusters.iter().map(|set| set.iter().map(Chip::name).collect()).collect(),
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Parameters {
    pub max_log_rows: usize,
    pub log_stacking_height: u32,
    pub log_blowup: usize,
    pub queries: usize,
    lookup_grinding_bits: usize,
    batch_grinding_bits: usize,
    pub query_grinding_bits: usize,
}

impl Parameters {
    pub fn core() -> Self {
        let fri = core_fri_config();
        Self {
            max_log_rows: CORE_MAX_LOG_ROW_COUNT,
            log_stacking_height: CORE_LOG_STACKING_HEIGHT,
            log_blowup: fri.log_blowup(),
            queries: fri.num_queries(),
            lookup_grinding_bits: GKR_GRINDING_BITS,
            batch_grinding_bits: BATCH_GRINDING_BITS,
            query_grinding_bits: fri.proof_of_work_bits(),
        }
    }

    /// Lower heights cost no security, and `import` fits none below the least.
    pub fn are_core_or_shorter(&self) -> bool {
        *self
            == Self {
                max_log_rows: self.max_log_rows.clamp(LEAST_LOG_HEIGHT, CORE_MAX_LOG_ROW_COUNT),
                log_stacking_height: self
                    .log_stacking_height
                    .clamp(LEAST_LOG_HEIGHT as u32, CORE_LOG_STACKING_HEIGHT),
                ..Self::core()
            }
    }

    /// Under unique decoding, a far word passes a query with the chance (1 + rate) / 2.
    pub fn security_bits(&self) -> usize {
        let passes = (1.0 + (-(self.log_blowup as f64)).exp2()) / 2.0;
        (-passes.log2() * self.queries as f64) as usize + self.query_grinding_bits
    }

    pub fn have_fixed_grinding(&self) -> bool {
        (self.lookup_grinding_bits, self.batch_grinding_bits)
            == (GKR_GRINDING_BITS, BATCH_GRINDING_BITS)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PublicValues {
    count: usize,
    used: usize,
    longest_tuple: usize,
    air: Air,
}

impl PublicValues {
    fn core() -> Self {
        let mut recorder = Recorder::new(0, 0);
        ExecutionRecord::eval_public_values(&mut recorder);
        let mut dag = Dag::default();
        let constraints = recorder.constraints.iter().map(|c| dag.expression(c)).collect();
        let lookups = directed(&recorder.sends, &recorder.receives)
            .map(|(send, message)| Lookup {
                bus: message.kind as usize,
                bus_name: message.kind.to_string(),
                send,
                multiplicity: dag.expression(&message.multiplicity),
                values: message.values.iter().map(|value| dag.expression(value)).collect(),
            })
            .collect();
        let buses = ExecutionRecord::interactions_in_public_values();
        Self {
            count: PROOF_MAX_NUM_PVS,
            used: SP1_PROOF_NUM_PV_ELTS,
            longest_tuple: buses.iter().map(InteractionKind::num_values).max().unwrap_or(0),
            air: Air {
                public_value_names: names::public_values(),
                ..Air::new(dag, constraints, lookups)
            },
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ChipDescription {
    name: &'static str,
    preprocessed_width: usize,
    main_width: usize,
    #[serde(flatten)]
    names: ColumnNames,
    air: Air,
}

impl ChipDescription {
    fn new<A: MachineAir<F> + slop_air::Air<Recorder>>(
        chip: &Chip<F, A>,
        names: ColumnNames,
    ) -> Self {
        let mut recorder = Recorder::new(chip.preprocessed_width(), chip.width());
        chip.air.eval(&mut recorder);
        let mut dag = Dag::default();
        let constraints = recorder.constraints.iter().map(|c| dag.expression(c)).collect();
        // LogUp-GKR reads these affine forms, not the expressions that they came from.
        let lookups = directed(chip.sends(), chip.receives())
            .map(|(send, interaction)| Lookup {
                bus: interaction.argument_index(),
                bus_name: interaction.kind.to_string(),
                send,
                multiplicity: dag.affine(&interaction.multiplicity),
                values: interaction.values.iter().map(|value| dag.affine(value)).collect(),
            })
            .collect();
        Self {
            name: chip.name(),
            preprocessed_width: chip.preprocessed_width(),
            main_width: chip.width(),
            names,
            air: Air::new(dag, constraints, lookups),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Air {
    nodes: Vec<Node>,
    constraints: Vec<usize>,
    lookups: Vec<Lookup>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    public_value_names: Vec<String>,
}

impl Air {
    fn new(dag: Dag, mut constraints: Vec<usize>, mut lookups: Vec<Lookup>) -> Self {
        let in_lookups = (lookups.iter_mut())
            .flat_map(|lookup| once(&mut lookup.multiplicity).chain(&mut lookup.values));
        let nodes = dag.finish(constraints.iter_mut().chain(in_lookups).collect());
        Self { nodes, constraints, lookups, public_value_names: Vec::new() }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Lookup {
    bus: usize,
    bus_name: String,
    send: bool,
    multiplicity: usize,
    values: Vec<usize>,
}

fn directed<'a, T>(sends: &'a [T], receives: &'a [T]) -> impl Iterator<Item = (bool, &'a T)> {
    sends.iter().map(|send| (true, send)).chain(receives.iter().map(|receive| (false, receive)))
}

#[cfg(test)]
mod tests {
    use std::{collections::HashSet, marker::PhantomData, path::Path};

    use shardspark_bridge::batch;
    use slop_air::Air as _;
    use slop_algebra::AbstractField;
    use slop_matrix::dense::RowMajorMatrixView;
    use sp1_core_machine::riscv::RiscvAir;
    use sp1_hypercube::VerifierConstraintFolder;

    use super::*;

    fn arbitrary(seed: u32, count: usize) -> Vec<F> {
        let next = |x: &F| Some(x.cube() + F::from_canonical_u32(seed));
        std::iter::successors(Some(F::from_canonical_u32(0x1234_5678)), next)
            .skip(1)
            .take(count)
            .collect()
    }

    fn evaluate(nodes: &[Node], preprocessed: &[F], main: &[F], public: &[F]) -> Vec<F> {
        let mut values: Vec<F> = Vec::new();
        for node in nodes {
            values.push(match *node {
                Node::Const(value) => value,
                Node::Public(index) => public[index],
                Node::Main(column) => main[column],
                Node::Preprocessed(column) => preprocessed[column],
                Node::Add(x, y) => values[x] + values[y],
                Node::Sub(x, y) => values[x] - values[y],
                Node::Mul(x, y) => values[x] * values[y],
                Node::Neg(x) => -values[x],
            });
        }
        values
    }

    #[test]
    fn every_chip_agrees_with_sp1_on_an_arbitrary_row() {
        let (public, alpha) = (arbitrary(1, PROOF_MAX_NUM_PVS), arbitrary(2, 1)[0]);
        for chip in RiscvAir::<F>::machine().chips() {
            let ChipDescription { name, air, .. } =
                ChipDescription::new(chip, ColumnNames::of(chip));
            let preprocessed = arbitrary(3, chip.preprocessed_width());
            let main = arbitrary(4, chip.width());
            let values = evaluate(&air.nodes, &preprocessed, &main, &public);
            assert_eq!(air.nodes.iter().collect::<HashSet<_>>().len(), air.nodes.len(), "{name}");

            let mut folder = VerifierConstraintFolder::<F, F> {
                preprocessed: RowMajorMatrixView::new_row(&preprocessed),
                main: RowMajorMatrixView::new_row(&main),
                alpha,
                accumulator: F::zero(),
                public_values: &public,
                _marker: PhantomData,
            };
            chip.air.eval(&mut folder);
            let folded = air.constraints.iter().fold(F::zero(), |sum, &c| sum * alpha + values[c]);
            assert_eq!(folded, folder.accumulator, "{name}");
            assert_eq!(air.constraints.len(), chip.num_constraints, "{name}");

            let ours = (air.lookups.iter())
                .flat_map(|lookup| once(&lookup.multiplicity).chain(&lookup.values))
                .map(|&node| values[node]);
            let theirs = (chip.sends().iter().chain(chip.receives()))
                .flat_map(|lookup| once(&lookup.multiplicity).chain(&lookup.values))
                .map(|form| form.apply::<F, F>(&preprocessed, &main));
            assert!(ours.eq(theirs), "{name}");
        }
    }

    #[test]
    fn an_own_air_may_only_have_heights_that_import_fits() {
        for (max_log_rows, log_stacking_height, fitted) in
            [(8, 8, true), (22, 21, true), (7, 8, false), (8, 0, false), (23, 21, false)]
        {
            let parameters = Parameters { max_log_rows, log_stacking_height, ..Parameters::core() };
            assert_eq!(parameters.are_core_or_shorter(), fitted);
        }
    }

    #[test]
    fn is_the_machine_of_the_committed_example() {
        let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/fibonacci");
        let index = batch::Index::load(&example).unwrap();
        assert_eq!(describe(&RiscvAir::machine()).digest(), index.setup.machine);
    }
}
