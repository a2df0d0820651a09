//! The folder's machine, held against the lowering of the user's.

use anyhow::{bail, ensure, Context, Result};
use serde::Deserialize;
use serde_json::{json, Value};

use super::{
    lowering::{Chip, System},
    source,
    term::Term,
};
use crate::{air::Air, links::Links};

/// Has the members of both systems.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Machine {
    pub system: System,
    chain: String,
    links: Option<Links>,
    parameters: Value,
    chips: Vec<FolderChip>,
    #[serde(default)]
    public_values: Value,
    #[serde(default)]
    clusters: Value,
    #[serde(default)]
    height_limits: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FolderChip {
    name: String,
    main_width: usize,
    preprocessed_width: usize,
    #[serde(default)]
    cached_widths: Vec<usize>,
    #[serde(default)]
    public_values: usize,
    #[serde(default)]
    required: bool,
    air: Air,
}

impl Machine {
    /// `chips` are those of `own`, compiled for this machine's system.
    pub fn compare(&self, own: &source::Machine, mut chips: Vec<Chip>) -> Result<()> {
        ensure!(own.system.is_none_or(|asked| asked == self.system), "it is of another system");
        self.system.lower(&mut chips, own.public_values.len());
        ensure!(self.links == own.links(self.system)?, "it has other links");
        let names: Vec<_> = chips.iter().map(|chip| &chip.name).collect();
        ensure!(self.chips.iter().map(|chip| &chip.name).eq(names.clone()), "it has other chips");
        for (found, expected) in self.chips.iter().zip(&chips) {
            if let Some(parts) = found.difference(expected)? {
                bail!("its chip {:?} has other {parts}", found.name);
            }
        }
        let lookups: Vec<_> = chips.iter().map(|chip| chip.lookups.len()).collect();
        let modulus = self.system.modulus();
        let same_shards = match self.system {
            System::Sp1 => {
                let used = &self.public_values["used"];
                ensure!(*used == own.public_values.len(), "it has other public values");
                let rows = self.parameters["maxLogRows"].as_f64().unwrap_or(f64::MAX).exp2();
                self.clusters == json!([names])
                    && rows * (lookups.iter().sum::<usize>() as f64) < modulus as f64
            }
            System::Openvm => {
                self.height_limits == json!([{"coefficients": lookups, "threshold": modulus}])
            }
        };
        ensure!(same_shards && self.chain == "none", "it admits other shards");
        Ok(())
    }
}

impl FolderChip {
    fn difference(&self, expected: &Chip) -> Result<Option<&'static str>> {
        let terms = self.terms()?;
        let term = |node| term_at(&terms, node);
        let constraints = self.air.constraints.iter().map(|&node| term(node));
        let lookups = self.air.lookups.iter().map(|lookup| lookup.map(term));
        let same_columns = self.main_width == expected.main_width
            && self.preprocessed_width == expected.preprocessed_width
            && self.cached_widths.is_empty();
        let parts = [
            (same_columns, "columns"),
            (constraints.collect::<Result<Vec<_>>>()? == expected.constraints, "constraints"),
            (lookups.collect::<Result<Vec<_>>>()? == expected.lookups, "lookups"),
            (self.public_values == expected.public_values, "public values"),
            (self.required == expected.required, "rules on its presence"),
        ];
        Ok(parts.into_iter().find(|(same, _)| !same).map(|(_, name)| name))
    }

    fn terms(&self) -> Result<Vec<Term>> {
        let mut terms = Vec::new();
        for node in &self.air.nodes {
            let term = if matches!(node.kind.as_str(), "add" | "sub" | "mul" | "neg") {
                let operands = node.arguments.iter().map(|&operand| term_at(&terms, operand));
                Term::operation(&node.kind, &operands.collect::<Result<Vec<_>>>()?)
            } else {
                Term::leaf(&node.kind, &node.arguments)
            };
            terms.push(term);
        }
        Ok(terms)
    }
}

fn term_at(terms: &[Term], node: usize) -> Result<Term> {
    terms.get(node).copied().with_context(|| format!("it reads node {node} before there is one"))
}
