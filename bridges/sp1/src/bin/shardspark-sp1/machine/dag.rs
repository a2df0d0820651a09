//! Polynomials as a DAG in which no node repeats and constants are folded.

use std::{
    collections::{BTreeMap, HashMap},
    ptr,
};

use serde::{Serialize, Serializer};
use slop_air::{PairCol, VirtualPairCol};
use slop_algebra::{AbstractField, Field, PrimeField32};
use slop_uni_stark::Entry;

use super::recorder::Expression;
use crate::sp1::F;

/// The operands of an operation are indices of earlier nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Const(F),
    Public(usize),
    Main(usize),
    Preprocessed(usize),
    Add(usize, usize),
    Sub(usize, usize),
    Mul(usize, usize),
    Neg(usize),
}

impl Node {
    fn map_operands(self, mut map: impl FnMut(usize) -> usize) -> Self {
        match self {
            Self::Add(x, y) => Self::Add(map(x), map(y)),
            Self::Sub(x, y) => Self::Sub(map(x), map(y)),
            Self::Mul(x, y) => Self::Mul(map(x), map(y)),
            Self::Neg(x) => Self::Neg(map(x)),
            leaf => leaf,
        }
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Const(value) => ("const", value.as_canonical_u32()).serialize(serializer),
            Self::Public(index) => ("public", index).serialize(serializer),
            Self::Main(column) => ("main", column).serialize(serializer),
            Self::Preprocessed(column) => ("preprocessed", column).serialize(serializer),
            Self::Add(x, y) => ("add", x, y).serialize(serializer),
            Self::Sub(x, y) => ("sub", x, y).serialize(serializer),
            Self::Mul(x, y) => ("mul", x, y).serialize(serializer),
            Self::Neg(x) => ("neg", x).serialize(serializer),
        }
    }
}

#[derive(Default)]
pub struct Dag<'a> {
    nodes: Vec<Node>,
    indices: HashMap<Node, usize>,
    /// Expressions share subtrees, which would take exponential time to walk as trees. The
    /// borrow keeps each address unique for as long as it is a key.
    visited: HashMap<*const Expression, (&'a Expression, usize)>,
}

impl<'a> Dag<'a> {
    /// Walks with its own stack, because a sum of n terms is n levels deep.
    pub fn expression(&mut self, root: &'a Expression) -> usize {
        let mut pending = vec![root];
        while let Some(&expression) = pending.last() {
            match self.translate(expression) {
                Ok(node) => {
                    let index = self.insert(node);
                    self.visited.insert(expression, (expression, index));
                    pending.pop();
                }
                Err(operand) => pending.push(operand),
            }
        }
        self.visited[&ptr::from_ref(root)].1
    }

    /// Merges repeated columns and sorts them, so that equal forms get the same node.
    pub fn affine(&mut self, form: &VirtualPairCol<F>) -> usize {
        let mut weights = BTreeMap::<PairCol, F>::new();
        for &(column, weight) in &form.column_weights {
            *weights.entry(column).or_default() += weight;
        }
        let mut sum = self.insert(Node::Const(F::zero()));
        for (column, weight) in weights {
            let cell = self.insert(match column {
                PairCol::Main(index) => Node::Main(index),
                PairCol::Preprocessed(index) => Node::Preprocessed(index),
            });
            sum = if weight == F::neg_one() {
                self.insert(Node::Sub(sum, cell))
            } else {
                let weight = self.insert(Node::Const(weight));
                let term = self.insert(Node::Mul(cell, weight));
                self.insert(Node::Add(sum, term))
            };
        }
        let constant = self.insert(Node::Const(form.constant));
        self.insert(Node::Add(sum, constant))
    }

    /// Returns only the nodes that `roots` reach, and renumbers `roots` to match.
    pub fn finish(self, roots: Vec<&mut usize>) -> Vec<Node> {
        let mut live = vec![false; self.nodes.len()];
        roots.iter().for_each(|root| live[**root] = true);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if live[index] {
                node.map_operands(|operand| {
                    live[operand] = true;
                    operand
                });
            }
        }
        let (mut kept, mut renumbered) = (Vec::new(), Vec::new());
        for (node, live) in self.nodes.into_iter().zip(live) {
            renumbered.push(kept.len());
            kept.extend(live.then(|| node.map_operands(|operand| renumbered[operand])));
        }
        roots.into_iter().for_each(|root| *root = renumbered[*root]);
        kept
    }

    /// Fails with an operand that has to be visited first.
    fn translate(&self, expression: &'a Expression) -> Result<Node, &'a Expression> {
        let index = |operand: &'a Expression| {
            self.visited.get(&ptr::from_ref(operand)).map(|&(_, index)| index).ok_or(operand)
        };
        Ok(match expression {
            Expression::Constant(value) => Node::Const(*value),
            Expression::Variable(variable) => match variable.entry {
                Entry::Public => Node::Public(variable.index),
                Entry::Main { offset: 0 } => Node::Main(variable.index),
                Entry::Preprocessed { offset: 0 } => Node::Preprocessed(variable.index),
                entry => unreachable!("the recorder offers no {entry:?}"),
            },
            Expression::Add { x, y, .. } => Node::Add(index(x)?, index(y)?),
            Expression::Sub { x, y, .. } => Node::Sub(index(x)?, index(y)?),
            Expression::Mul { x, y, .. } => Node::Mul(index(x)?, index(y)?),
            Expression::Neg { x, .. } => Node::Neg(index(x)?),
            Expression::IsFirstRow | Expression::IsLastRow | Expression::IsTransition => {
                unreachable!("SP1's proof system has no row selectors")
            }
        })
    }

    fn insert(&mut self, node: Node) -> usize {
        let node = self.simplify(node);
        *self.indices.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    /// Every rule is an identity of polynomials, so no value changes in the extension field.
    fn simplify(&self, node: Node) -> Node {
        let constant = |index: usize| match self.nodes[index] {
            Node::Const(value) => Some(value),
            _ => None,
        };
        match node {
            Node::Add(x, y) => match (constant(x), constant(y)) {
                (Some(a), Some(b)) => Node::Const(a + b),
                (Some(a), _) if a.is_zero() => self.nodes[y],
                (_, Some(b)) if b.is_zero() => self.nodes[x],
                _ => Node::Add(x.min(y), x.max(y)),
            },
            Node::Sub(x, y) => match (constant(x), constant(y)) {
                (Some(a), Some(b)) => Node::Const(a - b),
                (Some(a), _) if a.is_zero() => Node::Neg(y),
                (_, Some(b)) if b.is_zero() => self.nodes[x],
                _ => node,
            },
            Node::Mul(x, y) => match (constant(x), constant(y)) {
                (Some(a), Some(b)) => Node::Const(a * b),
                (Some(c), _) | (_, Some(c)) if c.is_zero() => Node::Const(c),
                (Some(a), _) if a.is_one() => self.nodes[y],
                (_, Some(b)) if b.is_one() => self.nodes[x],
                _ => Node::Mul(x.min(y), x.max(y)),
            },
            Node::Neg(x) => constant(x).map_or(node, |a| Node::Const(-a)),
            leaf => leaf,
        }
    }
}

#[cfg(test)]
mod tests {
    use slop_uni_stark::SymbolicVariable;

    use super::*;

    fn main(column: usize) -> Expression {
        SymbolicVariable::new(Entry::Main { offset: 0 }, column).into()
    }

    #[test]
    fn shares_equal_nodes_and_drops_unused_ones() {
        let first = main(0) * main(1) + main(2) * F::zero();
        let second = main(1) * F::one() * main(0);
        let mut dag = Dag::default();
        let mut roots = [dag.expression(&first), dag.expression(&second)];
        let nodes = dag.finish(roots.iter_mut().collect());
        assert_eq!(nodes, [Node::Main(0), Node::Main(1), Node::Mul(0, 1)]);
        assert_eq!(roots, [2, 2]);
    }

    #[test]
    fn visits_a_shared_subtree_once() {
        let doubled = (0..100).fold(main(0), |sum, _| sum.clone() + sum);
        assert_eq!(Dag::default().expression(&doubled), 100);
    }
}
