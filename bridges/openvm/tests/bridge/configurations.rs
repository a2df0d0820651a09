//! The files that say what a program is: `openvm.toml`, and a `.vmexe`.

use openvm_circuit::arch::instructions::instruction::Instruction;
use openvm_sdk::config::AppConfig;
use openvm_sdk_config::SdkVmConfig;
use openvm_stark_sdk::config::app_params_with_100_bits_security;
use rand::{rngs::StdRng, Rng, SeedableRng};

use crate::{
    assembly::{assemble, refused},
    extensions::PLAIN,
    forgery::transpile,
    programs::{example, with_guest},
    scratch::Scratch,
};

/// With every default spelled out, as OpenVM's SDK writes it.
fn in_full(log_stacking_height: usize) -> String {
    let params = app_params_with_100_bits_security(log_stacking_height);
    toml::to_string(&AppConfig::new(SdkVmConfig::riscv32(), params)).unwrap()
}

fn moduli(list: &str) -> String {
    format!("{PLAIN}[app_vm_config.modular]\nsupported_moduli = [{list}]")
}

#[test]
fn says_what_is_wrong_with_a_configuration() {
    let scratch = Scratch::new("configurations");
    assemble(&scratch, "mul a0, a0, a0; halt 0", &[]);
    let curve = r#"[[app_vm_config.ecc.supported_curves]]
        struct_name = "C"
        modulus = "7"
        scalar = "5"
        b = "1"
    "#;
    let wide =
        format!("{curve}a = \"0\"\n").replace(r#""7""#, &format!(r#""{}""#, "7".repeat(115)));
    let changed = |from, to| {
        assert!(in_full(19).contains(from), "{}", in_full(19));
        in_full(19).replace(from, to)
    };
    for (text, cause) in [
        (String::new(), "at line 1: missing field `app_vm_config`"),
        (format!("{PLAIN}[app_vm_config.keccak"), "openvm.toml cannot be used: at line 4"),
        (format!("{PLAIN}[app_vm_config.sha256]"), "it has app_vm_config.sha256, which OpenVM 2.0"),
        (format!("{PLAIN}[app_fri_params]"), "it has app_fri_params, which"),
        (format!("{PLAIN}{curve}a = \"0\"\nc = 1"), "app_vm_config.ecc.supported_curves.c, which"),
        (format!("{PLAIN}{curve}a = \"7\""), "the coefficient a of its curve C"),
        (format!("{PLAIN}[app_vm_config.deferral]"), "Shardspark proves no deferrals"),
        ("[app_vm_config.io]".to_owned(), "it lacks the table app_vm_config.rv32i"),
        ("[app_vm_config.rv32i]".to_owned(), "Add the table [app_vm_config.rv32m]"),
        (moduli(r#""0x11""#), "at line 5"),
        (moduli(r#""7", "1""#), "modulus 2 of its table modular, 1, is no odd prime"),
        (moduli(r#""256""#), "256, is no odd prime"),
        (moduli(r#""1729""#), "1729, is no odd prime"),
        (moduli(&format!(r#""{}""#, "9".repeat(116))), "has 386 bits"),
        (moduli(&r#""7","#.repeat(17)), "has 17 moduli"),
        (format!("{PLAIN}{}", wide.repeat(12)), "operations, and the limit is 750000"),
        (changed("[256, 2048]", "[256, 1024]"), "range_tuple_checker_sizes are not [256, 2048]"),
        (changed("decomp = 17", "decomp = 16"), "its table app_vm_config.system changes"),
        (changed("mu_pow_bits = 15", "mu_pow_bits = 0"), "are not OpenVM's own for 100 bits"),
        (in_full(20), "stack 2^20 rows, and --log-stacking-height is 19"),
    ] {
        scratch.write("openvm.toml", text);
        refused(&scratch, "--config openvm.toml", cause);
    }
}

#[test]
fn every_form_of_the_plain_program_has_the_released_key() {
    let scratch = with_guest("forms", "20");
    scratch.write("guest.vmexe", bitcode::serialize(&transpile(&example("guest.elf"))).unwrap());
    scratch.write("full.toml", in_full(19));
    scratch.write("saved.toml", format!("\u{feff}{PLAIN}").replace('\n', " \r\n"));
    for (out, options) in [
        ("stated", "--elf guest.elf --config full.toml"),
        ("saved", "--elf guest.vmexe --config saved.toml --log-stacking-height 19"),
    ] {
        scratch.bridge(&format!("export {options} --stdin input --out {out}"), 0, "output: 14");
        assert_eq!(scratch.read(&format!("{out}/verifying.key")), example("verifying.key"));
        assert_eq!(scratch.read(&format!("{out}/machine.json.gz")), example("machine.json.gz"));
    }
}

#[test]
fn a_damaged_vmexe_is_refused() {
    let scratch = Scratch::new("vmexe");
    assemble(&scratch, "li a0, 0x2000; lw a1, 0(a0); halt 1", &[]);
    let mut executable = transpile(&scratch.read("guest.elf"));
    let whole = bitcode::serialize(&executable).unwrap();
    let export = |bytes: &[u8], cause| {
        scratch.write("guest.vmexe", bytes);
        scratch.bridge("export --elf guest.vmexe --out batch", 2, cause);
    };
    export(&whole, "guest.vmexe failed at pc 0x1008: it ended with exit code 1");
    export(&whole[..whole.len() - 1], "nor a whole .vmexe file");
    executable.program.instructions_and_debug_infos[1] = Some((Instruction::default(), None));
    export(&bitcode::serialize(&executable).unwrap(), "nor a whole .vmexe file");

    let mut random = StdRng::seed_from_u64(18);
    for _ in 0..100 {
        let mut changed = whole.clone();
        changed[random.random_range(..whole.len())] ^= random.random_range(1..=u8::MAX);
        export(&changed, "guest.vmexe");
    }
}
