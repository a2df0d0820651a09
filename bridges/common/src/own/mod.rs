//! `verify --machine`: which machine to verify with, given the file that the user trusts.

mod expression;
mod folder;
mod lowering;
mod source;
mod term;

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

use crate::{
    failure::{Failure, Result},
    files,
    machine::MachineFile,
};

pub use lowering::ANCHOR;

pub struct Trusted {
    pub machine: MachineFile,
    /// Where `machine` was read.
    pub path: PathBuf,
    /// The names of the public values, if the user's file is an own AIR. Then `machine` is the
    /// folder's, whose names and heights the prover chose, and only a key that binds it will do.
    pub own_names: Option<Vec<String>>,
}

/// A batch's machine file is taken as it is. For a user's own AIR this is the folder's machine,
/// once that has proved to be the AIR's lowering, as `docs/own-airs.md` defines it, and
/// `is_production` has accepted its parameters.
pub fn trusted_machine(
    file: &Path,
    folder: &Path,
    is_production: impl FnOnce(&MachineFile) -> anyhow::Result<bool>,
) -> Result<Trusted> {
    let given = MachineFile::load(file)?;
    let own = source::Machine::parse(given.json());
    let Some(own) = own.map_err(|cause| Failure::unreadable(file, cause))? else {
        return Ok(Trusted { machine: given, path: file.to_owned(), own_names: None });
    };
    let path = folder.join(files::MACHINE);
    let unreadable = |cause| Failure::unreadable(&path, cause);
    let mismatch = |cause: &dyn Display| {
        Failure::Invalid(format!(
            "{} is not the machine of {}: {cause}. Name the machine that was proved.",
            path.display(),
            file.display()
        ))
    };
    let machine = MachineFile::load(&path)?;
    let found: folder::Machine = machine.parse().map_err(unreadable)?;
    let chips = own.compile(found.system).map_err(|cause| Failure::unreadable(file, cause))?;
    found.compare(&own, chips).map_err(|cause| mismatch(&cause))?;
    if !is_production(&machine).map_err(unreadable)? {
        return Err(mismatch(&"its parameters are not those of production"));
    }
    Ok(Trusted { machine, path, own_names: Some(own.public_values) })
}

/// No machine file holds the cells of preprocessed columns, and a prover could choose any.
pub fn key_needed(file: &Path) -> Failure {
    Failure::Input(format!(
        "{} has preprocessed or cached columns, and does not hold their cells. Add --key with the \
         {} of a batch that you made, or give the tables to `shardspark verify --preprocessed`.",
        file.display(),
        files::KEY
    ))
}

pub fn unbound_machine(folder: &Path, key: &Path) -> Failure {
    Failure::Invalid(format!(
        "{} is not the machine that {} was made for. Name the key of the batch that was proved.",
        folder.join(files::MACHINE).display(),
        key.display()
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::{json, Value};

    use super::*;

    const SAMPLES: [&str; 4] = ["cubes", "fibonacci", "steps", "ledger"];

    /// A user's file, and the machine of the batch that Shardspark made of it.
    fn stored(name: &str) -> (String, Value) {
        let version = if SAMPLES[..2].contains(&name) { 1 } else { 2 };
        let stored = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(format!("../../prover-core/src/test/resources/own-air-v{version}"));
        let own = std::fs::read_to_string(stored.join(name).with_extension("json")).unwrap();
        let machine = MachineFile::load(&stored.join(name).join(files::MACHINE)).unwrap();
        (own, machine.parse().unwrap())
    }

    fn compare(own: &str, machine: Value) -> anyhow::Result<()> {
        let own = source::Machine::parse(own.as_bytes())?.unwrap();
        let found: folder::Machine = serde_json::from_value(machine)?;
        found.compare(&own, own.compile(found.system)?)
    }

    #[test]
    fn accepts_the_stored_lowerings_whatever_the_spelling() {
        for (own, machine) in SAMPLES.map(stored) {
            compare(&own, machine.clone()).unwrap();
            let respelt = own.replace("uses", "count").replace("square * x", "((x))^3");
            compare(&format!("\u{feff}{}", respelt.replace('\n', "\r\n")), machine).unwrap();
        }
    }

    #[test]
    fn rejects_the_folder_of_another_file() {
        for (name, from, to, cause) in [
            ("cubes", "flag - 1", "flag - 2", "other constraints"),
            ("cubes", "cube + offset", "cube + unread", "other constraints"),
            ("cubes", r#""send": "echo""#, r#""send": "other""#, "other lookups"),
            ("cubes", r#", "unread""#, "", "other public values"),
            ("cubes", r#""Cubes","#, r#""Cubes", "system": "openvm","#, "another system"),
            ("cubes", r#""constraints""#, r#""constrains""#, "unknown field"),
            ("fibonacci", "next(a)", "a", "other constraints"),
            ("fibonacci", r#""powers""#, r#""other""#, "other chips"),
            ("fibonacci", r#"["x", "y"]"#, r#"["x", "y", "z"]"#, "other columns"),
            ("ledger", r#""first": 100"#, r#""first": 101"#, "other links"),
            ("ledger", r#", "last": -20"#, "", "other links"),
            ("ledger", r#""first": 100"#, r#""first": 2013266021"#, "outside the field"),
            ("ledger", r#""start": "opening""#, r#""start": "(shard)""#, "no public value"),
            ("ledger", r#""version": 2"#, r#""version": 1"#, "need version 2"),
        ] {
            let (own, machine) = stored(name);
            let error = compare(&own.replace(from, to), machine).unwrap_err().to_string();
            assert!(error.contains(cause), "{to}: {error}");
        }
    }

    #[test]
    fn rejects_a_machine_that_asks_for_less() {
        for (name, pointer, value) in [
            ("cubes", "/chips/0/air/constraints", json!([])),
            ("cubes", "/chips/0/required", json!(false)),
            ("cubes", "/clusters/0", json!(["range table"])),
            ("cubes", "/parameters/maxLogRows", json!(30)),
            ("fibonacci", "/chips/1/air/lookups", json!([])),
            ("fibonacci", "/chips/1/required", json!(false)),
            ("fibonacci", "/chips/2/cachedWidths", json!([1])),
            ("fibonacci", "/heightLimits", json!([])),
            ("fibonacci", "/chain", json!("openvm-segments")),
            ("ledger", "/links", json!(null)),
            ("ledger", "/links/pairs", json!([])),
            ("ledger", "/links/pairs/0/last", json!(null)),
            ("ledger", "/links/shard", json!(0)),
        ] {
            let (own, mut machine) = stored(name);
            *machine.pointer_mut(pointer).unwrap() = value;
            assert!(compare(&own, machine).is_err(), "{pointer}");
        }
    }
}
