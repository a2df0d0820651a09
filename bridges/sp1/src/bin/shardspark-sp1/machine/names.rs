//! What SP1 calls its columns and its public values.

use std::borrow::Borrow;

use serde::Serialize;
use serde_json::Value;
use shardspark_bridge::names::readable;
use sp1_hypercube::{
    air::{MachineAir, PublicValues},
    PROOF_MAX_NUM_PVS,
};

use crate::sp1::Chip;

/// These fields have columns only in user mode. Elsewhere, reflection still gives each one name.
const EMPTY_FIELDS: [&str; 4] = ["adapter_cols", "selector_cols", "trap_code", "user_mode_cols"];

/// What a chip without reflection calls its first column.
const PLACEHOLDER: &str = "col_0";

#[derive(Serialize, Default)]
#[serde(rename_all = "camelCase")]
pub struct ColumnNames {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub preprocessed_columns: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
}

impl ColumnNames {
    /// A chip that has preprocessed columns names only those.
    pub fn of(chip: &Chip) -> Self {
        let mut reflected = chip.air.column_names();
        reflected.retain(|name| !EMPTY_FIELDS.contains(&name.as_str()));
        if reflected.first().is_some_and(|name| name == PLACEHOLDER) {
            Self::default()
        } else if chip.preprocessed_width() > 0 {
            Self { preprocessed_columns: readable(&reflected), ..Self::default() }
        } else {
            Self { columns: readable(&reflected), ..Self::default() }
        }
    }
}

/// Their struct has no reflection, so this serializes one whose elements are their own indices.
pub fn public_values() -> Vec<String> {
    let indices = Vec::from_iter(0..PROOF_MAX_NUM_PVS);
    let fields: &PublicValues<[usize; 4], [usize; 3], [usize; 4], usize> = indices[..].borrow();
    let tree = serde_json::to_value(fields).expect("every key is a string");
    let mut names = vec![String::new(); PROOF_MAX_NUM_PVS];
    name_leaves(&tree, "", &mut names);
    names
}

fn name_leaves(tree: &Value, path: &str, names: &mut [String]) {
    match tree {
        Value::Object(fields) => {
            for (field, inner) in fields {
                name_leaves(inner, &format!("{path}.{field}"), names);
            }
        }
        Value::Array(items) => {
            for (index, inner) in items.iter().enumerate() {
                name_leaves(inner, &format!("{path}[{index}]"), names);
            }
        }
        leaf => {
            let index = leaf.as_u64().expect("every leaf is an index");
            path.trim_start_matches('.').clone_into(&mut names[index as usize]);
        }
    }
}

#[cfg(test)]
mod tests {
    use slop_air::BaseAir;
    use sp1_core_machine::riscv::RiscvAir;
    use sp1_hypercube::air::SP1_PROOF_NUM_PV_ELTS;

    use super::*;
    use crate::sp1::F;

    #[test]
    fn a_chip_of_a_cluster_names_all_its_columns_of_a_kind_or_none() {
        for chip in RiscvAir::<F>::machine().shape().chip_clusters.iter().flatten() {
            let ColumnNames { preprocessed_columns, columns } = ColumnNames::of(chip);
            assert!([0, chip.width()].contains(&columns.len()), "{}", chip.name());
            let widths = [0, chip.preprocessed_width()];
            assert!(widths.contains(&preprocessed_columns.len()), "{}", chip.name());
        }
    }

    #[test]
    fn the_public_values_in_use_have_names() {
        let names = public_values();
        assert_eq!(names[5], "prev_committed_value_digest[1][1]");
        assert_eq!(names.iter().position(String::is_empty), Some(SP1_PROOF_NUM_PV_ELTS));
    }
}
