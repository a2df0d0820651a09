//! A chip of a machine file, which is an AIR of OpenVM's key.

use std::iter::once;

use anyhow::{anyhow, ensure, Context};
use openvm_stark_backend::{
    air_builders::symbolic::{SymbolicConstraintsDag, SymbolicExpressionDag},
    interaction::{BusIndex, Interaction},
    keygen::types::{StarkVerifyingKey, StarkVerifyingParams, TraceWidth},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use shardspark_bridge::names::readable;

use crate::{
    node::{self, Node},
    Digest, F,
};

/// What reports call things. Whatever is missing here has no name.
#[derive(Default)]
pub struct Names {
    /// By AIR, in place of a name that is made from its type's.
    pub chips: Vec<Option<String>>,
    /// By AIR, as OpenVM's `ColumnsAir` gives them: the cached columns, then the common ones.
    pub columns: Vec<Option<Vec<String>>>,
    /// By AIR. Each has a name for all its public values, or for none.
    pub public_values: Vec<Vec<String>>,
    /// By index.
    pub buses: Vec<&'static str>,
}

pub type AirKey = StarkVerifyingKey<F, Digest>;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Chip {
    pub name: String,
    main_width: usize,
    /// Counts the cached columns too.
    preprocessed_width: usize,
    #[serde(default)]
    cached_widths: Vec<usize>,
    public_values: usize,
    required: bool,
    reads_next: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    preprocessed_columns: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    columns: Vec<String>,
    air: Air,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Air {
    nodes: Vec<Value>,
    constraints: Vec<usize>,
    lookups: Vec<Lookup>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    public_value_names: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Lookup {
    bus: BusIndex,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    bus_name: String,
    /// Always true: OpenVM receives with a negative multiplicity.
    send: bool,
    multiplicity: usize,
    values: Vec<usize>,
    weight: u32,
}

impl Chip {
    pub fn new(name: String, key: &AirKey, id: usize, names: &Names) -> Self {
        let (width, dag) = (&key.params.width, &key.symbolic_constraints);
        let reflected = names.columns.get(id).and_then(Option::as_deref).unwrap_or_default();
        let (preprocessed_columns, columns) = split_names(width, reflected);
        let bus_name = |bus: BusIndex| names.buses.get(usize::from(bus)).copied().unwrap_or("");
        let lookups = dag.interactions.iter().map(|interaction| Lookup {
            bus: interaction.bus_index,
            bus_name: bus_name(interaction.bus_index).to_owned(),
            send: true,
            multiplicity: interaction.count,
            values: interaction.message.clone(),
            weight: interaction.count_weight,
        });
        Self {
            name,
            main_width: width.common_main,
            preprocessed_width: fixed_widths(width).sum(),
            cached_widths: width.cached_mains.clone(),
            public_values: key.params.num_public_values,
            required: key.is_required,
            reads_next: key.params.need_rot,
            preprocessed_columns,
            columns,
            air: Air {
                nodes: dag.constraints.nodes.iter().map(|node| node::write(node, width)).collect(),
                constraints: dag.constraints.constraint_idx.clone(),
                lookups: lookups.collect(),
                public_value_names: names.public_values.get(id).cloned().unwrap_or_default(),
            },
        }
    }

    /// The preprocessed root is left for the verifying key to give.
    pub fn to_upstream(&self, max_degree: usize) -> anyhow::Result<AirKey> {
        let params = StarkVerifyingParams {
            width: self.width()?,
            num_public_values: self.public_values,
            need_rot: self.reads_next,
        };
        let Air { constraints, lookups, .. } = &self.air;
        let nodes = self.air.read_nodes(&params)?;
        let in_lookups = lookups.iter().flat_map(|l| once(&l.multiplicity).chain(&l.values));
        let mut degree = 0;
        for &root in constraints.iter().chain(in_lookups) {
            let node = nodes.get(root).with_context(|| format!("there is no node {root}"))?;
            degree = degree.max(node::degree(node));
        }
        ensure!(degree <= max_degree, "its degree is {degree}, and maxDegree is {max_degree}");
        ensure!(lookups.iter().all(|lookup| lookup.send), "a lookup is not a send");
        let interactions = lookups.iter().map(|lookup| Interaction {
            message: lookup.values.clone(),
            count: lookup.multiplicity,
            bus_index: lookup.bus,
            count_weight: lookup.weight,
        });
        Ok(AirKey {
            preprocessed_data: None,
            unused_variables: node::unread_cells(&nodes, &params),
            params,
            symbolic_constraints: SymbolicConstraintsDag {
                constraints: SymbolicExpressionDag { nodes, constraint_idx: constraints.clone() },
                interactions: interactions.collect(),
            },
            max_constraint_degree: degree.try_into()?,
            is_required: self.required,
        })
    }

    pub fn public_value_names(&self) -> Vec<String> {
        self.air.public_value_names.clone()
    }

    fn width(&self) -> anyhow::Result<TraceWidth> {
        ensure!(self.main_width > 0, "it has no main column");
        ensure!(!self.cached_widths.contains(&0), "a cached part has no column");
        let own = (self.cached_widths.iter())
            .try_fold(self.preprocessed_width, |rest, &width| rest.checked_sub(width))
            .context("its cachedWidths exceed its preprocessedWidth")?;
        Ok(TraceWidth {
            preprocessed: (own > 0).then_some(own),
            cached_mains: self.cached_widths.clone(),
            common_main: self.main_width,
        })
    }
}

impl Air {
    fn read_nodes(&self, chip: &StarkVerifyingParams) -> anyhow::Result<Vec<Node>> {
        let mut nodes = Vec::new();
        for (index, json) in self.nodes.iter().enumerate() {
            let node = node::read(json, &nodes, chip);
            nodes.push(node.map_err(|cause| anyhow!("node {index} is wrong: {cause}"))?);
        }
        Ok(nodes)
    }
}

/// The parts of a chip's table in `preprocessed.trace`, each of which has its own root.
pub fn fixed_widths(width: &TraceWidth) -> impl Iterator<Item = usize> + '_ {
    width.preprocessed.iter().chain(&width.cached_mains).copied()
}

/// Those of the fixed columns and those of the common ones, if there is one for each column.
fn split_names(width: &TraceWidth, reflected: &[String]) -> (Vec<String>, Vec<String>) {
    let cached: usize = width.cached_mains.iter().sum();
    if reflected.len() != cached + width.common_main {
        return (Vec::new(), Vec::new());
    }
    let mut fixed = vec![String::new(); width.preprocessed.unwrap_or(0)];
    fixed.extend(readable(reflected));
    let common = fixed.split_off(fixed.len() - width.common_main);
    (fixed, common)
}

/// OpenVM names an AIR by its Rust type, such as `VmAirWrapper<AdapterAir, ShiftCoreAir<4, 8>`.
/// The innermost AIR tells most. AIRs that would share a name get their positions as well.
pub fn short_names(type_names: &[&str], given: &[Option<String>]) -> Vec<String> {
    fn shorten(type_name: &str) -> &str {
        let mut words = type_name.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let first = words.clone().next().unwrap_or_default();
        let air = words.rfind(|word| word.ends_with("Air")).unwrap_or(first);
        let stem = air.trim_end_matches("Air").trim_end_matches("Core");
        if stem.is_empty() {
            air
        } else {
            stem
        }
    }
    let names: Vec<_> = (type_names.iter().enumerate())
        .map(|(id, name)| given.get(id).and_then(Option::as_deref).unwrap_or(shorten(name)))
        .collect();
    let shared = |name: &str| names.iter().filter(|&&other| other == name).count() > 1;
    (names.iter().enumerate())
        .map(|(id, &name)| if shared(name) { format!("{name}-{id}") } else { name.to_owned() })
        .collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn names_are_short_and_distinct() {
        let wrapped = "VmAirWrapper<Rv32AdapterAir, ShiftCoreAir<4, 8>";
        let names = short_names(&[wrapped, "BitAir", "Adder<8>", "BitAir", "Air"], &[]);
        assert_eq!(names, ["Shift", "Bit-1", "Adder", "Bit-3", "Air"]);
    }

    #[test]
    fn says_what_is_wrong_with_a_chip() {
        for (nodes, cause) in [
            (json!([["main", 2]]), "past the chip's last"),
            (json!([["preprocessed", 3]]), "past the chip's last"),
            (json!([["mainNext", 0]]), "readsNext"),
            (json!([["neg", 0]]), "later node"),
            (json!([["const", 0x7800_0001]]), "outside the field"),
            (json!([["div", 0, 0]]), "unknown"),
            (json!([["main", 0]]), "no node 2"),
            (json!([["main", 0], ["mul", 0, 0], ["mul", 1, 1]]), "degree is 4"),
        ] {
            let chip = json!({
                "name": "Bit", "mainWidth": 2, "preprocessedWidth": 3, "cachedWidths": [2],
                "publicValues": 0, "required": true, "readsNext": false,
                "air": {"nodes": nodes, "constraints": [2], "lookups": []}
            });
            let error = serde_json::from_value::<Chip>(chip).unwrap().to_upstream(3).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}
