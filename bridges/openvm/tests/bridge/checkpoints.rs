//! Segments that are built from checkpoints are those of one run of OpenVM's.

use openvm_circuit::{
    arch::VirtualMachine, system::memory::merkle::public_values::extract_public_values,
};
use openvm_rv32im_circuit::{Rv32ImConfig, Rv32ImCpuBuilder};
use openvm_stark_backend::{p3_field::PrimeCharacteristicRing, StarkEngine};
use openvm_stark_sdk::config::app_params_with_100_bits_security;
use shardspark_openvm::{CpuEngine, F};

use crate::{
    assembly::{assemble, export},
    example::traces,
    forgery::transpile,
    scratch::Scratch,
};

/// Each round opens an input and draws at random, and reads both slowly, so that segments end in
/// the middle of them. It prints, and leaves its sum on a page of its own.
const ROUNDS: &str = r#"
    .macro add_words count
        li t0, \count
        3: read a0; lw t1, 0(a0); add s1, s1, t1; addi t0, t0, -1; bnez t0, 3b
    .endm
    li a0, 0x2000; li s0, 3; li s2, 0x10000; li s3, 70
    1: next_input; add_words 101; random s3; add_words 60; say "round\n"
    add s2, s2, s2; sw s1, 0(s2); reveal x0, s1; addi s0, s0, -1; bnez s0, 1b
    halt 0"#;

#[test]
fn inputs_and_randomness_carry_on_across_segments() {
    let scratch = Scratch::new("checkpoints");
    assemble(&scratch, ROUNDS, &[]);
    let inputs =
        [3u8, 5, 7].map(|step| Vec::from_iter((0..400).map(|i| step.wrapping_mul(i as u8))));
    ["a", "b", "c"].iter().zip(&inputs).for_each(|(name, bytes)| scratch.write(name, bytes));
    let ended = export(&scratch, "--stdin a --stdin b --stdin c --segment-memory 1");
    assert_eq!(ended.code, Some(0), "{}", ended.messages);
    assert_eq!(ended.messages.matches("round").count(), 3);

    let mut config = Rv32ImConfig::default();
    config.rv32i.system.segmentation_max_memory = 1 << 20;
    let engine = CpuEngine::new(app_params_with_100_bits_security(19));
    let (vm, _) = VirtualMachine::new_with_keygen(engine, Rv32ImCpuBuilder, config).unwrap();
    let executable = transpile(&scratch.read("guest.elf"));
    let elements = inputs.map(|bytes| Vec::from_iter(bytes.into_iter().map(F::from_u8))).to_vec();
    let interpreter = vm.metered_interpreter(&executable).unwrap();
    let (segments, last) =
        interpreter.execute_metered(elements, vm.build_metered_ctx(&executable)).unwrap();
    assert_eq!(scratch.read("batch/output.bin"), extract_public_values(32, &last.memory.memory));
    let traces = traces(&scratch.path("batch"));
    assert_eq!((segments.len(), traces.len()), (3, 3));
    for (line, segment) in ended.results.lines().zip(segments) {
        assert!(line.ends_with(&format!(" {} instructions", segment.num_insns)), "{line}");
    }

    // The first and the last pc, two flags, and the memory's first and last root.
    for pair in traces.windows(2) {
        let (before, after) = (pair[0].public_values(), pair[1].public_values());
        assert_eq!((before[1], &before[12..20]), (after[0], &after[4..12]));
    }
}
