//! Sound proofs that a program halts at once with the exit code 0, under that program's own root.

use std::path::Path;

use openvm_circuit::arch::{
    instructions::{exe::VmExe, instruction::Instruction, program::Program},
    VirtualMachine,
};
use openvm_rv32im_circuit::{Rv32ImConfig, Rv32ImCpuBuilder};
use openvm_rv32im_transpiler::{
    Rv32ITranspilerExtension, Rv32IoTranspilerExtension, Rv32MTranspilerExtension,
};
use openvm_stark_backend::{
    p3_field::PrimeCharacteristicRing, p3_matrix::dense::RowMajorMatrix, StarkEngine,
};
use openvm_transpiler::{
    elf::Elf, openvm_platform::memory::MEM_SIZE, transpiler::Transpiler, FromElf,
};
use shardspark_openvm::{Batch, CpuEngine, Exporter, F};

use crate::programs::{example, with_guest, EXAMPLE};

pub fn transpile(elf: &[u8]) -> VmExe<F> {
    let transpiler = Transpiler::new()
        .with_extension(Rv32IoTranspilerExtension)
        .with_extension(Rv32ITranspilerExtension)
        .with_extension(Rv32MTranspilerExtension);
    VmExe::from_elf(Elf::decode(elf, MEM_SIZE as u32).unwrap(), transpiler).unwrap()
}

/// Stacks to the same cells: its first column is all the old ones, which start with the addresses,
/// and the others are zero. The instruction of zeros is "terminate with 0".
fn taller(table: &RowMajorMatrix<F>) -> RowMajorMatrix<F> {
    let mut cells = vec![F::ZERO; table.values.len().next_power_of_two() * table.width];
    for (row, cell) in cells.chunks_mut(table.width).zip(table.transpose().values) {
        row[0] = cell;
    }
    RowMajorMatrix::new(cells, table.width)
}

#[test]
fn the_prover_does_not_choose_the_height_of_the_program() {
    let (scratch, honest) = (with_guest("taller", ""), Batch::open(Path::new(EXAMPLE)).unwrap());
    let engine = CpuEngine::new(honest.machine.params().clone());
    let (mut machine, key) =
        VirtualMachine::new_with_keygen(engine, Rv32ImCpuBuilder, Rv32ImConfig::default()).unwrap();
    let mut executable = transpile(&example("guest.elf"));
    let mut instructions = machine.commit_program_on_device(&executable.program);
    instructions.trace = taller(&instructions.trace);
    machine.load_program(instructions);
    executable.program =
        Program::new_without_debug_infos(&[Instruction::default()], executable.pc_start);

    let state = machine.create_initial_state(&executable, Vec::new());
    machine.transport_init_memory_to_device(&state.memory);
    let mut interpreter = machine.preflight_interpreter(&executable).unwrap();
    let heights = vec![1; key.per_air.len()];
    let run = machine.execute_preflight(&mut interpreter, state, None, &heights).unwrap();
    let context = machine.generate_proving_ctx(run.system_records, run.record_arenas).unwrap();
    let mut exporter =
        Exporter::create(&scratch.path("batch"), "", &key, honest.key.start).unwrap();
    exporter.add(context).unwrap();
    exporter.finish().unwrap();
    scratch.relist_machine(&honest.machine.file);

    scratch.bridge("prove batch --out proofs", 0, "shard 0");
    scratch.bridge("verify --elf guest.elf proofs", 1, "not the key of guest.elf");
}
