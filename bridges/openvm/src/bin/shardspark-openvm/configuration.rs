//! `openvm.toml`, which says what extensions a program's machine has.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};
use openvm_sdk::config::AppConfig;
use openvm_sdk_config::SdkVmConfig;
use openvm_stark_sdk::config::app_params_with_100_bits_security;
use serde::{Deserialize, Serialize};
use shardspark_bridge::{failure::attempt, files, guest::one_line};
use shardspark_openvm::{Failure, Result};
use toml::{Table, Value};

use crate::{moduli, vm::LOG_STACKING_HEIGHTS};

const EXTENSIONS: &str = "app_vm_config";
const PARAMETERS: &str = "system_params";

/// A limb of a product is a byte, and its carry is below 256 times the number of limbs.
const LIMB_VALUES: u32 = 1 << 8;
const WORD_CARRIES: u32 = 8 * LIMB_VALUES;
const BIGINT_CARRIES: u32 = 32 * LIMB_VALUES;

#[derive(Deserialize)]
pub struct File {
    /// What messages call it.
    name: PathBuf,
    text: String,
}

pub struct Configuration {
    /// That of its file, if it has one.
    pub name: Option<PathBuf>,
    pub vm: SdkVmConfig,
    /// If the file has `system_params`.
    pub log_stacking_height: Option<usize>,
}

impl Configuration {
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let file = path.map(|path| {
            let text = String::from_utf8_lossy(&files::read_small(path)?).into_owned();
            Ok(File { name: path.to_owned(), text })
        });
        Self::of(file.transpose()?)
    }

    /// With no file, it is that of `cargo openvm`: RV32IM, with input and output.
    pub fn of(file: Option<File>) -> Result<Self> {
        let Some(File { name, text }) = file else {
            return Ok(Self { name: None, vm: SdkVmConfig::riscv32(), log_stacking_height: None });
        };
        let (vm, log_stacking_height) = attempt(|| parse(&text)).map_err(|why| {
            Failure::Input(format!("{} cannot be used: {}", name.display(), one_line(why)))
        })?;
        Ok(Self { name: Some(name), vm, log_stacking_height })
    }

    /// For a verifier. A prover may choose among heights that give the same security.
    pub fn expected_height(&self, claimed: usize) -> usize {
        let (least, most) = LOG_STACKING_HEIGHTS.into_inner();
        self.log_stacking_height.unwrap_or(claimed.clamp(least.max(self.least_height()), most))
    }

    /// The logarithm of the rows that every segment has in one table.
    pub fn least_height(&self) -> usize {
        range_table(&self.vm).map_or(0, |[limbs, carries]| (limbs * carries).ilog2() as usize)
    }
}

/// Those of `app_vm_config` that stand for extensions, and whether `vm` has each.
pub fn tables(vm: &SdkVmConfig) -> [(&'static str, bool); 10] {
    [
        ("rv32i", vm.rv32i.is_some()),
        ("rv32m", vm.rv32m.is_some()),
        ("io", vm.io.is_some()),
        ("keccak", vm.keccak.is_some()),
        ("sha2", vm.sha2.is_some()),
        ("bigint", vm.bigint.is_some()),
        ("modular", vm.modular.is_some()),
        ("fp2", vm.fp2.is_some()),
        ("ecc", vm.ecc.is_some()),
        ("pairing", vm.pairing.is_some()),
    ]
}

/// Of the range table that multiplications share, if there are any. Every segment has it whole.
fn range_table(vm: &SdkVmConfig) -> Option<[u32; 2]> {
    let of_bigint = vm.bigint.map(|bigint| bigint.range_tuple_checker_sizes);
    of_bigint.or(vm.rv32m.map(|rv32m| rv32m.range_tuple_checker_sizes))
}

/// Whether the range table has the size for `bigint` without it, as some files state it.
pub fn has_needless_carries(vm: &SdkVmConfig) -> bool {
    vm.bigint.is_none() && range_table(vm) == Some([LIMB_VALUES, BIGINT_CARRIES])
}

/// An error is a clause and a sentence.
fn parse(text: &str) -> anyhow::Result<(SdkVmConfig, Option<usize>)> {
    let text = text.trim_start_matches('\u{feff}');
    let malformed = |error: toml::de::Error| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        anyhow!(
            "at line {line}: {}. Name the openvm.toml that the program was built with.",
            error.message().trim_end().replace('\n', ", ")
        )
    };
    let written: Table = toml::from_str(text).map_err(malformed)?;
    ensure!(
        written.get(EXTENSIONS).and_then(|tables| tables.get("deferral")).is_none(),
        "it has the table {EXTENSIONS}.deferral, and Shardspark proves no deferrals. Remove the \
         table, or prove the program with OpenVM's SDK."
    );
    let config: AppConfig<SdkVmConfig> = toml::from_str(text).map_err(malformed)?;
    let has_parameters = written.contains_key(PARAMETERS);
    if let Some(key) = first_unknown(&written.into(), &value(&config)) {
        bail!(
            "it has {key}, which OpenVM 2.0 does not know and would ignore. Correct it or remove \
             it. The tables of {EXTENSIONS} are {}.",
            tables(&config.app_vm_config).map(|(name, _)| name).join(", ")
        );
    }
    let AppConfig { app_vm_config: vm, system_params } = config;
    let height = (LOG_STACKING_HEIGHTS.into_iter())
        .find(|&height| system_params == app_params_with_100_bits_security(height));
    ensure!(
        height.is_some(),
        "its {PARAMETERS} are not OpenVM's own for 100 bits of security, at a stacking height from \
         2^{} to 2^{}. Remove that table.",
        LOG_STACKING_HEIGHTS.start(),
        LOG_STACKING_HEIGHTS.end()
    );
    check(&vm)?;
    Ok((vm, height.filter(|_| has_parameters)))
}

fn check(vm: &SdkVmConfig) -> anyhow::Result<()> {
    ensure!(
        value(&vm.system) == value(&SdkVmConfig::riscv32().system),
        "its table {EXTENSIONS}.system changes the memory, the degree or the number of public \
         values, and Shardspark has only OpenVM's defaults. Remove that table."
    );
    ensure!(
        vm.rv32i.is_some(),
        "it lacks the table {EXTENSIONS}.rv32i, which every program needs. Add it."
    );
    let least = if vm.bigint.is_some() { BIGINT_CARRIES } else { WORD_CARRIES };
    let usual = [[LIMB_VALUES, least], [LIMB_VALUES, BIGINT_CARRIES]];
    ensure!(
        range_table(vm).is_none_or(|sizes| usual.contains(&sizes)),
        "its range_tuple_checker_sizes are not {:?}. Remove them.",
        usual[0]
    );
    moduli::check(vm)
}

fn value(config: &impl Serialize) -> Value {
    Value::try_from(config).expect("OpenVM writes it as TOML too")
}

/// The dotted key of something that is in `written`, and that OpenVM has not `kept`.
fn first_unknown(written: &Value, kept: &Value) -> Option<String> {
    match (written, kept) {
        (Value::Table(written), Value::Table(kept)) => {
            written.iter().find_map(|(key, value)| match kept.get(key) {
                Some(kept) => first_unknown(value, kept).map(|inner| format!("{key}.{inner}")),
                None => Some(key.clone()),
            })
        }
        (Value::Array(written), Value::Array(kept)) => {
            written.iter().zip(kept).find_map(|(value, kept)| first_unknown(value, kept))
        }
        _ => None,
    }
}
