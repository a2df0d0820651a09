//! The lookups of a machine file, in the form that SP1's LogUp-GKR reads.

use std::collections::BTreeMap;

use anyhow::{bail, ensure, Result};
use slop_air::{PairCol, VirtualPairCol};
use slop_algebra::AbstractField;

use super::dag::Node;
use crate::sp1::F;

/// Reads nodes as affine functions of the row.
pub struct AffineForms<'a> {
    nodes: &'a [Node],
    /// The value of each node that is a constant.
    constants: Vec<Option<F>>,
}

impl<'a> AffineForms<'a> {
    pub fn new(nodes: &'a [Node]) -> Self {
        let mut constants: Vec<Option<F>> = Vec::new();
        for node in nodes {
            let both = |x: usize, y: usize| constants[x].zip(constants[y]);
            let value = match *node {
                Node::Const(value) => Some(value),
                Node::Add(x, y) => both(x, y).map(|(a, b)| a + b),
                Node::Sub(x, y) => both(x, y).map(|(a, b)| a - b),
                Node::Mul(x, y) => both(x, y).map(|(a, b)| a * b),
                Node::Neg(x) => constants[x].map(|a| -a),
                _ => None,
            };
            constants.push(value);
        }
        Self { nodes, constants }
    }

    /// Hands each node's weight down to its operands, last node first, so each is visited once.
    pub fn of(&self, root: usize) -> Result<VirtualPairCol<F>> {
        ensure!(root < self.nodes.len(), "a lookup has no node");
        let mut pending = BTreeMap::from([(root, F::one())]);
        let (mut columns, mut constant) = (Vec::new(), F::zero());
        while let Some((index, weight)) = pending.pop_last() {
            let mut pass =
                |operand, factor| *pending.entry(operand).or_default() += weight * factor;
            match (self.constants[index], self.nodes[index]) {
                (Some(value), _) => constant += weight * value,
                (_, Node::Main(column)) => columns.push((PairCol::Main(column), weight)),
                (_, Node::Preprocessed(column)) => {
                    columns.push((PairCol::Preprocessed(column), weight));
                }
                (_, node @ (Node::Add(x, y) | Node::Sub(x, y))) => {
                    pass(x, F::one());
                    pass(y, if matches!(node, Node::Add(..)) { F::one() } else { F::neg_one() });
                }
                (_, Node::Neg(x)) => pass(x, F::neg_one()),
                (_, Node::Mul(x, y)) => match (self.constants[x], self.constants[y]) {
                    (Some(factor), _) => pass(y, factor),
                    (_, Some(factor)) => pass(x, factor),
                    _ => bail!("a lookup is not affine in the row"),
                },
                _ => bail!("a lookup reads a public value"),
            }
        }
        Ok(VirtualPairCol::new(columns, constant))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn collects_the_weights_of_shared_nodes_and_refuses_a_square() {
        let [three, five] = [3, 5].map(F::from_canonical_u32);
        let mut nodes = vec![Node::Main(0), Node::Const(three), Node::Mul(1, 0), Node::Sub(1, 2)];
        nodes.extend((3..103).map(|last| Node::Add(last, last)));
        nodes.push(Node::Mul(0, 0));
        let forms = AffineForms::new(&nodes);
        let value = forms.of(103).unwrap().apply::<F, F>(&[], &[five]);
        assert_eq!(value, (three - three * five) * F::two().exp_u64(100));
        assert!(forms.of(104).is_err());
    }
}
