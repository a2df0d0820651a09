//! Guests that verify other proofs.

use slop_algebra::{AbstractField, PrimeField32};
use sp1_core_executor::{Opcode::*, SP1CoreOpts, SyscallCode::*};
use sp1_hypercube::{air::PublicValues, koalabears_to_bn254};
use sp1_primitives::poseidon2_hash;

use super::{
    cuts::sp1s_cuts,
    guest::{chunks, options, quiet, run_with, Guest, CODE, DATA},
    parity::assert_same_under,
    shards::{assert_exact, copy},
};
use crate::{
    base::F,
    checkpoint::{Checkpoint, Kind},
    executor::{Claim, GivenProof, Supervisor},
    replay::record,
};

/// The bytes of each key and output. A and B differ in the key alone, and A and C in the output.
const CLAIMS: [(&str, u8, u8); 3] = [("A", 1, 0xaa), ("B", 2, 0xaa), ("C", 1, 0xcc)];
const A: usize = 0;
const B: usize = 1;
const C: usize = 2;

fn proof(index: usize) -> GivenProof {
    let (name, key, output) = CLAIMS[index];
    let program = [F::from_canonical_u32(u32::from_le_bytes([key; 4])); 8];
    let claim = Claim { program, output: [F::from_canonical_u8(output); 32] };
    GivenProof { name: name.to_owned(), claim }
}

fn given(indices: &[usize]) -> Supervisor {
    Supervisor { proofs: Some(indices.iter().copied().map(proof).collect()), ..quiet() }
}

fn digest(indices: &[usize]) -> [u32; 8] {
    let step = |digest: [F; 8], &index| {
        let Claim { program, output } = proof(index).claim;
        poseidon2_hash([&digest[..], &program, &output].concat())
    };
    indices.iter().fold([F::zero(); 8], step).map(|word| word.as_canonical_u32())
}

fn verifying(indices: &[usize]) -> Guest {
    let words = |byte| [u64::from_le_bytes([byte; 8]); 4];
    let data = CLAIMS.map(|(_, key, output)| [words(key), words(output)].concat()).concat();
    indices.iter().fold(Guest::with_data(&data), |guest, &index| {
        let key = DATA + 64 * index as u64;
        guest.call(VERIFY_SP1_PROOF, &[key, key + 32]).op(LD, 1, 0, key as i64)
    })
}

/// With a load before each word, as SP1's runtime has.
fn committing(guest: Guest, indices: &[usize]) -> Guest {
    let commit = |guest: Guest, (index, word): (u64, u32)| {
        guest.op(LD, 1, 0, DATA as i64).call(COMMIT_DEFERRED_PROOFS, &[index, word.into()])
    };
    (0..).zip(digest(indices)).fold(guest.call(COMMIT, &[0, 7]), commit)
}

fn ending(guest: Guest, indices: &[usize]) -> Guest {
    committing(guest, indices).call(HALT, &[0])
}

fn run(guest: &Guest, options: &SP1CoreOpts, supervisor: Supervisor) -> Vec<Checkpoint> {
    run_with(&guest.program(), &[], (options, supervisor), |_| {}, |_| {}).unwrap().1
}

/// The fault is at the guest's last call.
#[track_caller]
fn assert_faults(guest: Guest, supervisor: Supervisor, parts: &[&str]) {
    let last = guest.code.iter().rposition(|step| step.is_ecall_instruction()).unwrap();
    let place = format!("at pc {:#x}:", CODE + 4 * last as u64);
    let outcome =
        run_with(&guest.program(), &[], (&SP1CoreOpts::default(), supervisor), |_| {}, |_| {});
    let message = outcome.err().expect("it faults").to_string();
    assert!(
        parts.iter().all(|part| message.contains(part)) && message.contains(&place),
        "{message}"
    );
}

#[test]
fn run_and_are_cut_as_in_sp1() {
    let order = [A, B, A, C];
    let guest = ending(verifying(&order), &order);
    assert_same_under(&guest.program(), &[], 1 << 16, given(&order));

    let many = order.repeat(1000);
    let (guest, options) = (ending(verifying(&many), &many), options(1 << 28, 2048, 1 << 20));
    let shards = run(&guest, &options, given(&many));
    let cuts: Vec<_> = chunks(&shards).iter().map(|chunk| chunk.clk_end).collect();
    assert!(cuts.len() > 1);
    assert_eq!(cuts, sp1s_cuts(&guest.program(), &options));
}

#[test]
fn have_their_digest_from_the_shard_that_halts_on() {
    let order = [B, C];
    let merged = ending(verifying(&order), &order);
    let apart = ending(verifying(&order).call(KECCAK_PERMUTE, &[DATA, 0]), &order);
    for (guest, entries, has_memory_shard) in [(merged, 1 << 20, false), (apart, 1, true)] {
        let (program, zero) = (guest.program(), [0; 8]);
        let shards = run(&guest, &options(1 << 28, 1 << 22, entries), given(&order));
        assert_exact(&program, &shards);
        assert_eq!(shards.last().unwrap().kind() == Kind::Memory, has_memory_shard);

        let halting = shards.iter().rposition(|shard| shard.kind() == Kind::Core).unwrap();
        for (index, shard) in shards.iter().enumerate() {
            let PublicValues { prev_deferred_proofs_digest, deferred_proofs_digest, .. } =
                record(&program, copy(shard)).unwrap().public_values;
            let expected = match shard.kind() {
                Kind::Memory => [digest(&order); 2],
                _ if index == halting => [zero, digest(&order)],
                _ => [zero; 2],
            };
            assert_eq!([prev_deferred_proofs_digest, deferred_proofs_digest], expected);
        }
    }
}

#[test]
fn may_do_all_that_sp1_can_prove() {
    let twice = committing(verifying(&[A]), &[A]);
    let without_a_call = verifying(&[]);
    let unreduced_key = verifying(&[])
        .set(1, 0x0101_0101 + u64::from(F::ORDER_U32))
        .op(SW, 1, 0, DATA as i64)
        .call(VERIFY_SP1_PROOF, &[DATA, DATA + 32]);
    for guest in [twice, without_a_call, unreduced_key].map(|guest| ending(guest, &[A])) {
        assert_exact(&guest.program(), &run(&guest, &SP1CoreOpts::default(), given(&[A])));
    }
}

#[test]
fn are_told_which_proof_is_missing_or_wrong() {
    let key = |index| {
        let key = koalabears_to_bn254(&proof(index).claim.program);
        format!("0x{:0>64}", slop_algebra::PrimeField::as_canonical_biguint(&key).to_str_radix(16))
    };
    let (aa, cc) = ("aa".repeat(32), "cc".repeat(32));
    assert_faults(verifying(&[A]), given(&[]), &["proof 1 is missing", &key(A), &aa, "--proof"]);
    assert_faults(verifying(&[A, B]), given(&[A]), &["proof 2 is missing", &key(B)]);
    let other_program = format!("{}, but B is of the program {}", key(A), key(B));
    assert_faults(verifying(&[A]), given(&[B]), &[&other_program, "input describes"]);
    let other_output = format!("{aa}, but that of C has the digest {cc}");
    assert_faults(verifying(&[A]), given(&[C]), &[&other_output]);
    assert_faults(verifying(&[A, B]), given(&[A, C, B]), &["proof 2", "order is wrong: B would"]);
    assert_faults(verifying(&[A, A]), given(&[A]), &["proof 2", "Give A once for each time"]);
}

#[test]
fn must_commit_the_digest_of_all_proofs() {
    let surplus = "verified 1 of the 2 proofs that it was given, and not B";
    assert_faults(ending(verifying(&[A]), &[A]), given(&[A, B]), &[surplus]);
    assert_faults(Guest::default().halt(), given(&[A]), &["verified 0 of the 1 proof that"]);
    assert_faults(verifying(&[A]).halt(), given(&[A]), &["not that of the 1 proof that"]);
    assert_faults(ending(verifying(&[A, B]), &[B, A]), given(&[A, B]), &["not that of the 2"]);
    assert_faults(ending(verifying(&[]), &[A]), given(&[]), &["not that of the 0 proofs"]);
}

#[test]
fn fault_where_no_chip_could_follow() {
    let commit = |guest: Guest, index, word| guest.call(COMMIT_DEFERRED_PROOFS, &[index, word]);
    let (new, order) = (Guest::default, u64::from(F::ORDER_U32));
    for word in [order, 1 << 32, u64::MAX] {
        assert_faults(commit(commit(new(), 1, order - 1), 0, word), given(&[]), &["the field"]);
    }
    assert_faults(commit(new(), 8, 1), given(&[]), &["word 8"]);
    assert_faults(commit(commit(new(), 3, 1), 3, 0), given(&[]), &["two values as word 3"]);
    let astray = new().call(VERIFY_SP1_PROOF, &[DATA, u64::MAX]);
    assert_faults(astray, given(&[A]), &["memory ends at"]);
    for code in [VERIFY_SP1_PROOF, COMMIT_DEFERRED_PROOFS] {
        let guest = verifying(&[]).call(ENTER_UNCONSTRAINED, &[]).call(code, &[DATA, DATA + 32]);
        assert_faults(guest, given(&[A]), &["in an unconstrained block"]);
    }
}

#[test]
fn are_refused_in_a_run_of_core_proofs() {
    assert_faults(verifying(&[A]), quiet(), &["another proof, with VERIFY", "--mode compressed"]);
    let silent = Guest::default().call(COMMIT_DEFERRED_PROOFS, &[7, 1]);
    assert_faults(silent, quiet(), &["deferred digest that is not zero", "--mode compressed"]);
}
