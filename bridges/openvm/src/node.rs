//! A node of a constraint DAG, as a machine file spells it: `["main", 3]`, `["mul", 0, 1]`.

use std::collections::HashSet;

use anyhow::{bail, ensure, Context};
use openvm_stark_backend::{
    air_builders::symbolic::{
        symbolic_variable::{Entry, SymbolicVariable},
        SymbolicExpressionNode,
    },
    keygen::types::{StarkVerifyingParams, TraceWidth},
    p3_field::PrimeField32,
};
use serde_json::{json, Value};

use crate::{element, F};

pub type Node = SymbolicExpressionNode<F>;

pub fn write(node: &Node, width: &TraceWidth) -> Value {
    match *node {
        Node::Variable(variable) => write_variable(variable, width),
        Node::IsFirstRow => json!(["firstRow"]),
        Node::IsLastRow => json!(["lastRow"]),
        Node::IsTransition => json!(["transition"]),
        Node::Constant(value) => json!(["const", value.as_canonical_u32()]),
        Node::Add { left_idx, right_idx, .. } => json!(["add", left_idx, right_idx]),
        Node::Sub { left_idx, right_idx, .. } => json!(["sub", left_idx, right_idx]),
        Node::Mul { left_idx, right_idx, .. } => json!(["mul", left_idx, right_idx]),
        Node::Neg { idx, .. } => json!(["neg", idx]),
    }
}

/// OpenVM numbers the main parts with the cached ones first. Here those follow the preprocessed
/// columns, in one table.
fn write_variable(variable: SymbolicVariable<F>, width: &TraceWidth) -> Value {
    const FIXED: [&str; 2] = ["preprocessed", "preprocessedNext"];
    const MAIN: [&str; 2] = ["main", "mainNext"];
    let index = variable.index;
    match variable.entry {
        Entry::Preprocessed { offset } => json!([FIXED[offset], index]),
        Entry::Main { part_index, offset } if part_index < width.cached_mains.len() => {
            let earlier = width.preprocessed.iter().chain(&width.cached_mains[..part_index]);
            json!([FIXED[offset], earlier.sum::<usize>() + index])
        }
        Entry::Main { offset, .. } => json!([MAIN[offset], index]),
        Entry::Public => json!(["public", index]),
        Entry::Challenge => unreachable!("OpenVM makes no key for an AIR that reads a challenge"),
    }
}

pub fn read(json: &Value, earlier: &[Node], chip: &StarkVerifyingParams) -> anyhow::Result<Node> {
    let (kind, operands) = (json.as_array().and_then(|items| items.split_first()))
        .context("it is not a list that starts with its kind")?;
    let operands = operands.iter().map(|operand| Some(operand.as_u64()? as usize));
    let operands: Vec<_> = operands.collect::<Option<_>>().context("an operand is no index")?;
    let degree_of = |index: usize| earlier.get(index).map(degree).context("it reads a later node");
    Ok(match (kind.as_str().unwrap_or_default(), &operands[..]) {
        ("firstRow", []) => Node::IsFirstRow,
        ("lastRow", []) => Node::IsLastRow,
        ("transition", []) => Node::IsTransition,
        ("const", &[value]) => Node::Constant(element(value.try_into()?)?),
        ("neg", &[idx]) => Node::Neg { idx, degree_multiple: degree_of(idx)? },
        (kind @ ("add" | "sub" | "mul"), &[left_idx, right_idx]) => {
            let (left, right) = (degree_of(left_idx)?, degree_of(right_idx)?);
            match kind {
                "add" => Node::Add { left_idx, right_idx, degree_multiple: left.max(right) },
                "sub" => Node::Sub { left_idx, right_idx, degree_multiple: left.max(right) },
                _ => Node::Mul { left_idx, right_idx, degree_multiple: left.saturating_add(right) },
            }
        }
        (kind, &[index]) => Node::Variable(read_variable(kind, index, chip)?),
        _ => bail!("its kind is unknown, or takes other operands"),
    })
}

fn read_variable(
    kind: &str,
    mut index: usize,
    chip: &StarkVerifyingParams,
) -> anyhow::Result<SymbolicVariable<F>> {
    let width = &chip.width;
    let (table, offset) = kind.strip_suffix("Next").map_or((kind, 0), |table| (table, 1));
    ensure!(offset == 0 || chip.need_rot, "it reads the next row, and readsNext is false");
    let main = |part_index| Entry::Main { part_index, offset };
    let parts = match (table, offset) {
        ("public", 0) => vec![(Entry::Public, chip.num_public_values)],
        ("main", _) => vec![(main(width.cached_mains.len()), width.common_main)],
        ("preprocessed", _) => {
            let preprocessed = width.preprocessed.map(|n| (Entry::Preprocessed { offset }, n));
            let cached = width.cached_mains.iter().enumerate().map(|(part, &n)| (main(part), n));
            preprocessed.into_iter().chain(cached).collect()
        }
        _ => bail!("its kind is unknown, or takes other operands"),
    };
    for (entry, size) in parts {
        if index < size {
            return Ok(SymbolicVariable::new(entry, index));
        }
        index -= size;
    }
    bail!("its index is past the chip's last")
}

/// In the order of OpenVM's key: by part, by column, and then the next row's.
pub fn unread_cells(nodes: &[Node], chip: &StarkVerifyingParams) -> Vec<SymbolicVariable<F>> {
    let read = HashSet::<_>::from_iter(nodes.iter().filter_map(|node| match node {
        Node::Variable(cell) => Some((cell.entry, cell.index)),
        _ => None,
    }));
    let preprocessed = chip.width.preprocessed.map(|width| (None, width));
    let main = (0..).map(Some).zip(chip.width.main_widths());
    let columns = (preprocessed.into_iter().chain(main))
        .flat_map(|(part, width)| (0..width).map(move |index| (part, index)));
    let cells = columns.flat_map(|(part, index)| {
        (0..=usize::from(chip.need_rot)).map(move |offset| match part {
            None => (Entry::Preprocessed { offset }, index),
            Some(part_index) => (Entry::Main { part_index, offset }, index),
        })
    });
    let unread = cells.filter(|cell| !read.contains(cell));
    unread.map(|(entry, index)| SymbolicVariable::new(entry, index)).collect()
}

pub fn degree(node: &Node) -> usize {
    match *node {
        Node::Variable(variable) => variable.degree_multiple(),
        Node::IsFirstRow | Node::IsLastRow | Node::IsTransition => 1,
        Node::Constant(_) => 0,
        Node::Add { degree_multiple, .. }
        | Node::Sub { degree_multiple, .. }
        | Node::Mul { degree_multiple, .. }
        | Node::Neg { degree_multiple, .. } => degree_multiple,
    }
}
