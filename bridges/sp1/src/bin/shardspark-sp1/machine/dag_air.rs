//! A chip of a machine file, as an AIR that SP1's verifier can evaluate.

use std::{mem::MaybeUninit, sync::Arc};

use anyhow::{anyhow, bail, ensure, Context, Result};
use serde::Deserialize;
use shardspark_bridge::air;
use slop_air::{Air, AirBuilderWithPublicValues, BaseAir, PairBuilder};
use slop_algebra::{AbstractField, PrimeField32};
use slop_matrix::Matrix;
use sp1_core_executor::Program;
use sp1_hypercube::{
    air::{InteractionScope, MachineAir},
    Chip, Interaction, InteractionKind, PROOF_MAX_NUM_PVS,
};

use super::{affine::AffineForms, dag::Node};
use crate::sp1::F;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Description {
    pub name: String,
    #[serde(default)]
    pub required: bool,
    pub preprocessed_width: usize,
    main_width: usize,
    air: air::Air,
}

#[derive(Debug)]
pub struct DagAir {
    name: &'static str,
    preprocessed_width: usize,
    main_width: usize,
    nodes: Vec<Node>,
    constraints: Vec<usize>,
}

impl Description {
    /// `Chip::new` would walk the DAG as a tree, which can take exponential time.
    pub fn to_upstream(&self) -> Result<Chip<F, DagAir>> {
        let nodes = self.air.nodes.iter().enumerate().map(|(index, node)| {
            self.read_node(node, index).map_err(|cause| anyhow!("node {index} {cause}"))
        });
        let nodes = nodes.collect::<Result<Vec<_>>>()?;
        let constraints = self.air.constraints.clone();
        ensure!(constraints.iter().all(|&node| node < nodes.len()), "a constraint has no node");
        let [sends, receives] = self.interactions(&nodes)?;
        Ok(Chip {
            num_constraints: constraints.len(),
            sends: Arc::new(sends),
            receives: Arc::new(receives),
            air: Arc::new(DagAir {
                name: self.name.clone().leak(),
                preprocessed_width: self.preprocessed_width,
                main_width: self.main_width,
                nodes,
                constraints,
            }),
        })
    }

    fn read_node(&self, node: &air::Node, index: usize) -> Result<Node> {
        let (read, bound) = match (node.kind.as_str(), &node.arguments[..]) {
            ("const", &[value]) => {
                (Node::Const(F::from_wrapped_u64(value as u64)), F::ORDER_U32 as usize)
            }
            ("public", &[value]) => (Node::Public(value), PROOF_MAX_NUM_PVS),
            ("main", &[column]) => (Node::Main(column), self.main_width),
            ("preprocessed", &[column]) => (Node::Preprocessed(column), self.preprocessed_width),
            ("add", &[x, y]) => (Node::Add(x, y), index),
            ("sub", &[x, y]) => (Node::Sub(x, y), index),
            ("mul", &[x, y]) => (Node::Mul(x, y), index),
            ("neg", &[x]) => (Node::Neg(x), index),
            _ => bail!("is of a kind that SP1 does not have"),
        };
        ensure!(node.arguments.iter().all(|&argument| argument < bound), "is out of range");
        Ok(read)
    }

    /// The sends, and the receives.
    fn interactions(&self, nodes: &[Node]) -> Result<[Vec<Interaction<F>>; 2]> {
        let (mut sends, mut receives) = (Vec::new(), Vec::new());
        let (forms, kinds) = (AffineForms::new(nodes), InteractionKind::all_kinds());
        for lookup in &self.air.lookups {
            let air::Lookup { bus, send, multiplicity, values } =
                lookup.map(|node| forms.of(node))?;
            let kind = kinds.iter().find(|&&kind| kind as usize == bus);
            let kind = *kind.with_context(|| format!("bus {bus} is none of SP1's kinds"))?;
            let side = if send { &mut sends } else { &mut receives };
            side.push(Interaction::new(values, multiplicity, kind, InteractionScope::Local));
        }
        Ok([sends, receives])
    }
}

impl<B: PairBuilder<F = F> + AirBuilderWithPublicValues> Air<B> for DagAir {
    fn eval(&self, builder: &mut B) {
        let (main, preprocessed) = (builder.main(), builder.preprocessed());
        let mut values: Vec<B::Expr> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let operand = |index: usize| values[index].clone();
            let value = match *node {
                Node::Const(value) => value.into(),
                Node::Public(index) => builder.public_values()[index].into(),
                Node::Main(column) => main.get(0, column).into(),
                Node::Preprocessed(column) => preprocessed.get(0, column).into(),
                Node::Add(x, y) => operand(x) + operand(y),
                Node::Sub(x, y) => operand(x) - operand(y),
                Node::Mul(x, y) => operand(x) * operand(y),
                Node::Neg(x) => -operand(x),
            };
            values.push(value);
        }
        self.constraints.iter().for_each(|&node| builder.assert_zero(values[node].clone()));
    }
}

impl BaseAir<F> for DagAir {
    fn width(&self) -> usize {
        self.main_width
    }
}

impl MachineAir<F> for DagAir {
    /// SP1's own record that has no rules for public values.
    type Record = Vec<(u32, u32, u32)>;
    type Program = Program;

    fn name(&self) -> &'static str {
        self.name
    }

    fn preprocessed_width(&self) -> usize {
        self.preprocessed_width
    }

    fn included(&self, _: &Self::Record) -> bool {
        true
    }

    fn generate_trace_into(
        &self,
        _: &Self::Record,
        _: &mut Self::Record,
        _: &mut [MaybeUninit<F>],
    ) {
        unreachable!("a verifier builds no trace");
    }
}
