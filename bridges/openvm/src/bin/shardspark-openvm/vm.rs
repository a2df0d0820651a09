//! The virtual machine of a configuration, whatever program it runs.

use std::{ops::RangeInclusive, path::Path};

use openvm_circuit::{
    arch::{VmCircuitConfig, CONNECTOR_AIR_ID, MERKLE_AIR_ID},
    system::memory::CHUNK,
};
use openvm_sdk_config::SdkVmConfig;
use openvm_stark_backend::StarkEngine;
use openvm_stark_sdk::config::{app_params_with_100_bits_security, MAX_APP_LOG_STACKED_HEIGHT};
use shardspark_openvm::{Config, CpuEngine, Failure, Machine, Names, ProvingKey, Result};

use crate::{
    configuration::{has_needless_carries, tables},
    moduli,
};

/// Names the release that `Cargo.toml` pins. The names of all its machines start so.
pub const MACHINE_NAME: &str = "OpenVM 2.0.2 RV32IM";

/// The range table of multiplication has at least 2^19 rows in every segment.
pub const LOG_STACKING_HEIGHTS: RangeInclusive<usize> = 19..=MAX_APP_LOG_STACKED_HEIGHT;

pub const CHECKED: &str = "the configuration was checked";

/// The job reads 2^20 strings of a machine's file, which has up to 1.3 for each node.
const MAX_NODES: usize = 750_000;

/// The fields of OpenVM's `VmConnectorPvs`.
const CONNECTOR_VALUES: [&str; 4] = ["initial_pc", "final_pc", "exit_code", "is_terminate"];

/// As `cargo openvm keygen` makes the key.
pub fn keygen(config: &SdkVmConfig, log_stacking_height: usize) -> (ProvingKey, Machine) {
    let engine = CpuEngine::new(app_params_with_100_bits_security(log_stacking_height));
    let airs = VmCircuitConfig::<Config>::create_airs(config);
    let key = airs.expect(CHECKED).keygen(engine.config());
    let machine = Machine::new(&machine_name(config), &key, true, &names(config));
    (key, machine)
}

/// `file` is the configuration's.
pub fn ensure_readable(key: &ProvingKey, file: &Path) -> Result<()> {
    let airs = key.per_air.iter().map(|air| &air.vk.symbolic_constraints.constraints);
    let nodes: usize = airs.map(|constraints| constraints.nodes.len()).sum();
    if nodes <= MAX_NODES {
        return Ok(());
    }
    Err(Failure::Input(format!(
        "The constraints for {} have {nodes} operations, and the limit is {MAX_NODES}. Remove the \
         curves and moduli that the program does not use, and build it again.",
        file.display()
    )))
}

/// It tells how the chips differ from those of the default machine. Pairings have no chip.
pub fn machine_name(config: &SdkVmConfig) -> String {
    let differing = tables(config).into_iter().zip(tables(&SdkVmConfig::riscv32()));
    let differing = differing.filter(|(own, usual)| own != usual && own.0 != "pairing");
    let name = differing.fold(MACHINE_NAME.to_owned(), |name, ((table, is_present), _)| {
        format!("{name} {}{table}", if is_present { '+' } else { '-' })
    });
    name + if has_needless_carries(config) { " +carries" } else { "" }
}

pub fn names(config: &SdkVmConfig) -> Names {
    let airs = VmCircuitConfig::<Config>::create_airs(config).expect(CHECKED);
    let (types, columns): (Vec<_>, Vec<_>) =
        airs.into_airs().map(|air| (air.name(), air.columns())).unzip();
    let root = |which| (0..CHUNK).map(move |i| format!("{which}_root[{i}]"));
    let mut public_values = vec![Vec::new(); columns.len()];
    public_values[CONNECTOR_AIR_ID] = CONNECTOR_VALUES.map(String::from).to_vec();
    public_values[MERKLE_AIR_ID] = root("initial").chain(root("final")).collect();
    Names { chips: chips(config, &types), columns, public_values, buses: buses(config) }
}

/// Names those whose types are shared. A number is that of a modulus or a curve, from 1.
fn chips(config: &SdkVmConfig, types: &[String]) -> Vec<Option<String>> {
    let numbered = |count, kinds: &'static [&str]| {
        (1..=count).flat_map(move |number| kinds.iter().map(move |kind| format!("{kind}-{number}")))
    };
    let integers = moduli::of_integers(config).len();
    let mut comparisons = numbered(integers, &["ModularIsEqual"]);
    let mut expressions = numbered(integers, &["ModularAddSub", "ModularMulDiv"])
        .chain(numbered(moduli::of_fp2(config).len(), &["Fp2AddSub", "Fp2MulDiv"]))
        .chain(numbered(moduli::of_curves(config).len(), &["EcAddNe", "EcDouble"]));
    let mut name = |type_name: &str| {
        if type_name.contains("FieldExpression") {
            return expressions.next();
        }
        if type_name.contains("ModularIsEqual") {
            return comparisons.next();
        }
        if let Some((part, hash)) = type_name.strip_prefix("Sha2").and_then(|it| it.split_once('<'))
        {
            return Some(format!("{}{}", hash.split("Config").next()?, part.split("Air").next()?));
        }
        let (start, _) = type_name.split_once("CoreAir<32")?;
        Some(format!("{}256", start.rsplit(' ').next()?))
    };
    // A key has the extensions' AIRs in reverse.
    let mut chips = Vec::from_iter(types.iter().rev().map(|type_name| name(type_name)));
    chips.reverse();
    chips
}

/// In the order in which the SDK makes them.
fn buses(config: &SdkVmConfig) -> Vec<&'static str> {
    let mut buses =
        vec!["Execution", "Memory", "Program", "VariableRange", "Merkle", "Compression", "Bitwise"];
    buses.extend(config.keccak.map(|_| "KeccakState"));
    buses.extend(config.sha2.iter().flat_map(|_| ["Sha2Block", "Sha2Chain"]));
    buses.push("RangeTuple");
    buses
}
