//! Programs that use OpenVM's extensions, rightly and wrongly.

use std::{fs, path::Path};

use shardspark_bridge::table::Shape;

use crate::{
    assembly::{assemble, export, refused},
    example::traces,
    scratch::Scratch,
};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/openvm-extensions");

pub const PLAIN: &str = "[app_vm_config.rv32i]\n[app_vm_config.rv32m]\n[app_vm_config.io]\n";
const HASHES: &str = "[app_vm_config.keccak]\n[app_vm_config.sha2]\n[app_vm_config.bigint]\n";
const ALGEBRA: &str = r#"
    [app_vm_config.modular]
    supported_moduli = ["7", "15"]
    [app_vm_config.fp2]
    supported_moduli = [["Small", "7"]]
    [[app_vm_config.ecc.supported_curves]]
    struct_name = "Small"
    modulus = "7"
    scalar = "5"
    a = "1"
    b = "1"
    [app_vm_config.pairing]
    supported_curves = ["Bn254"]"#;

/// It points a0 to spare memory, a1 to the pair (x1, y1), and a2 to (x2, y2), in six instructions.
const OPERANDS: &str = r#"
    .macro number value; .word \value; .zero 28; .endm
    .macro operands x1=0, y1=0, x2=0, y2=0
        .data; 5: number \x1; number \y1; 6: number \x2; number \y2; .text
        li a0, 0x3000; nop; la a1, 5b; la a2, 6b
    .endm
    .macro hash funct7, rd, rs1, rs2; .insn r 0x0b, 4, \funct7, \rd, \rs1, \rs2; .endm
    .macro algebra funct3, funct7, rs2=a2, rd=a0; .insn r 0x2b, \funct3, \funct7, \rd, a1, \rs2; .endm
"#;

fn with_examples(test: &str, names: &[&str]) -> Scratch {
    let scratch = Scratch::new(test);
    names
        .iter()
        .for_each(|name| scratch.write(name, fs::read(Path::new(EXAMPLES).join(name)).unwrap()));
    scratch
}

#[test]
fn proves_every_extension_for_a_verifier_who_has_the_same_configuration() {
    let scratch = with_examples("tour", &["tour.elf", "tour.toml"]);
    let program = "--elf tour.elf --config tour.toml";
    let export = format!("export {program} --out batch --log-stacking-height");
    scratch.bridge(&format!("{export} 20"), 2, "a range table of 2^21 rows");
    // The words of the SHA-256 digest of "abc", each little-endian.
    let output = "bf1678baeacf018fde4041412322ae5da36103b09c7a179661ff10b4ad1500f2";
    scratch.bridge(&format!("{export} 21"), 0, output);
    let trace = traces(&scratch.path("batch")).remove(0);
    let width = |name| trace.shapes().find(|shape| shape.name == name).map(Shape::width);
    let chips =
        ["BaseAlu", "BaseAlu256", "Sha512Main", "ModularMulDiv-2", "Fp2AddSub-1", "EcDouble-1"];
    assert_eq!(chips.map(width), [36, 231, 540, 474, 495, 631].map(Some));
    scratch.bridge("prove batch --out proofs", 0, "shard 0");
    scratch.bridge(&format!("save {program} proofs --out app.proof"), 0, "accepts app.proof");
    scratch.bridge(&format!("verify {program} app.proof"), 0, output);

    let other =
        String::from_utf8(scratch.read("tour.toml")).unwrap().replace(r#"a = "0""#, r#"a = "1""#);
    scratch.write("other.toml", other);
    scratch.bridge("verify --elf tour.elf --config other.toml proofs", 1, "is not the machine");
    scratch.bridge("verify --elf tour.elf proofs", 2, "Add --config");
}

#[test]
fn names_every_fault_of_a_hash_or_a_big_integer() {
    let scratch = Scratch::new("hash-faults");
    scratch.write("openvm.toml", format!("{PLAIN}{HASHES}"));
    for (body, cause) in [
        (
            "li a0, 2; hash 0, a0, x0, x0",
            "keccak 200 bytes at address 0x2, which is not a multiple",
        ),
        ("li a0, (1 << 29) - 196; hash 0, a0, x0, x0", "200 bytes at address 0x1fffff3c, beyond"),
        ("hash 0, a0, a1, x0", "its Keccak permutation names an rs1 or an rs2"),
        ("li a2, 140; hash 1, a0, a1, a2", "it absorbed 140 bytes"),
        ("li a2, 6; hash 1, a0, a1, a2", "it absorbed 6 bytes"),
        ("li a1, 1; li a2, 4; hash 1, a0, a1, a2", "keccak 4 bytes at address 0x1, which is not"),
        ("li a1, -4; hash 1, a0, a1, x0", "at address 0xfffffffc, beyond"),
        ("li a2, 3; hash 2, a0, a1, a2", "sha2 64 bytes at address 0x3, which is not"),
        (
            "li a2, (1 << 29) - 64; hash 3, a0, a1, a2",
            "sha2 128 bytes at address 0x1fffffc0, beyond",
        ),
        (
            "li a0, 6; .insn r 0x0b, 5, 0, a0, a1, a2",
            "bigint 32 bytes at address 0x6, which is not",
        ),
        (
            "li a1, -32; .insn b 0x0b, 6, a0, a1, run",
            "bigint 32 bytes at address 0xffffffe0, beyond",
        ),
        ("1: .insn b 0x0b, 6, a0, a1, 1b", "it can never halt"),
        // Only the memory tells these rounds apart.
        ("1: hash 0, x0, x0, x0; j 1b", "it has not halted after 100 cycles"),
    ] {
        assemble(&scratch, &format!("{OPERANDS}{body}"), &[]);
        let export = "export --elf guest.elf --config openvm.toml --max-cycles 100 --out batch";
        scratch.bridge(export, 2, cause);
    }
}

#[test]
fn names_every_fault_of_a_number_or_a_point() {
    let scratch = Scratch::new("algebra-faults");
    scratch.write("openvm.toml", format!("{PLAIN}{ALGEBRA}"));
    for (body, cause) in [
        ("operands; addi a2, a2, 2; algebra 0, 0", "modular 32 bytes at address 0x2052, which is"),
        ("operands; li a0, -64; algebra 2, 0", "fp2 64 bytes at address 0xffffffc0, beyond"),
        ("operands 1, 0, 14; algebra 0, 3", "at pc 0x1018, in run: it divided by zero"),
        ("operands 1, 0, 5; algebra 0, 8 + 3", "or by a number that has no inverse"),
        ("operands 1, 1, 7, 0; algebra 2, 3", "it divided by zero"),
        ("operands 7, 0, 1; algebra 0, 4", "it compared a number that is not below modulus 1"),
        ("operands 1, 0, 15; algebra 0, 8 + 4", "not below modulus 2"),
        (
            "operands 15; algebra 0, 5, x0",
            "modulus 1 of the table modular for 15, and the table has 7",
        ),
        (
            "operands 7; algebra 0, 8 + 5, x2",
            "modulus 2 of the table modular for 7, and the table has 15",
        ),
        ("operands 7; sw a0, 0(x0); algebra 0, 5, x2", "the number at address 0 is not below"),
        ("operands 11; algebra 2, 4, x0", "modulus 1 of the table fp2 for 11"),
        ("operands 7, 1; algebra 2, 4, x1", "products in Fp2 with an element that is not zero"),
        ("operands 2, 1, 9, 3; algebra 1, 0", "it added two points that have the same x"),
        ("operands 2, 7; algebra 1, 1, x0", "it doubled a point whose y is zero"),
        ("operands 7, 2; algebra 1, 2, x0", "the coefficient a of curve 1 of the table ecc for 2"),
        ("operands 7, 1; algebra 1, 2", "a second point whose x is zero"),
        ("li a1, -1; algebra 0, 7, x0, x0", "modular 32 bytes at address 0xffffffff, beyond"),
        ("algebra 0, 16 + 7, x0, x0", "its instruction of the extension modular failed"),
        (
            "algebra 0, 16",
            "it uses modulus 3 of the table modular at pc 0x1000, in run, and openvm.toml lists 2",
        ),
        ("algebra 1, 8", "it uses curve 2 of the table ecc"),
        (
            "operands; sw a0, 4(a1); slli a0, a0, 1; sw a0, 4(a2); algebra 3, 0, a2, x0",
            "of 24576 pairs",
        ),
        (
            "operands -64; li a0, 2; sw a0, 4(a1); algebra 3, 0, a2, x0",
            "pairing 128 bytes at address",
        ),
        (
            "operands; li a0, 1; sw a0, 4(a1); algebra 3, 0, a2, x0",
            "OpenVM has no hint for its pairing",
        ),
        ("hash 2, a0, a1, a2", "which openvm.toml lacks. Add the table [app_vm_config.sha2]"),
        ("algebra 7, 0", "Shardspark proves no deferrals"),
    ] {
        assemble(&scratch, &format!("{OPERANDS}{body}"), &[]);
        refused(&scratch, "--config openvm.toml", cause);
    }
}

/// Unreduced operands, a modulus that is no prime, and setups with whatever else they may have.
#[test]
fn proves_what_only_comes_close_to_a_fault() {
    let scratch = Scratch::new("near-faults");
    scratch.write("openvm.toml", format!("{PLAIN}[app_vm_config.keccak]{ALGEBRA}"));
    let body = "
        li a1, (1 << 29) - 1; hash 1, a1, a1, x0; addi a1, a1, -199; hash 0, a1, x0, x0
        operands -1, 9, 16, 8; algebra 0, 3; algebra 0, 8 + 3; algebra 2, 3; algebra 1, 0
        algebra 1, 1, x0; algebra 0, 4, a2, x0; algebra 0, 7, x0, x0
        li t0, 6; sw t0, 0(x0); operands 7, 14, 1; algebra 0, 5, x1; algebra 2, 4, x1; algebra 1, 2
        algebra 0, 5, x2; operands 6, 0, 6; algebra 0, 4; reveal x0, a0; halt 0";
    assemble(&scratch, &format!("{OPERANDS}{body}"), &[]);
    let ended = export(&scratch, "--config openvm.toml");
    assert!(ended.results.contains("output: 01000000"), "{}", ended.messages);
    scratch.bridge("prove batch --out proofs", 0, "shard 0");
}
