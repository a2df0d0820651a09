//! SHA-256 on SP1's two precompiles, which take each 32-bit word in 64 bits.

use crate::runtime::system_call;

const SHA_EXTEND: usize = 0x0030_0105;
const SHA_COMPRESS: usize = 0x0001_0106;
const BLOCK_BYTES: usize = 64;
const INITIAL: [u64; 8] = [
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
];

pub type Digest = [u8; 32];

pub fn digest(message: &[u8]) -> Digest {
    let (blocks, rest) = message.as_chunks::<BLOCK_BYTES>();
    let mut padded = [0; 2 * BLOCK_BYTES];
    let end = (rest.len() + 9).next_multiple_of(BLOCK_BYTES);
    padded[..rest.len()].copy_from_slice(rest);
    padded[rest.len()] = 0x80;
    padded[end - 8..end].copy_from_slice(&(8 * message.len() as u64).to_be_bytes());

    let mut state = INITIAL;
    let mut schedule = [0u64; 64];
    for block in blocks.iter().chain(padded[..end].as_chunks().0) {
        for (word, bytes) in schedule.iter_mut().zip(block.as_chunks().0) {
            *word = u32::from_be_bytes(*bytes).into();
        }
        unsafe {
            system_call(SHA_EXTEND, schedule.as_mut_ptr() as usize, 0, 0);
            system_call(SHA_COMPRESS, schedule.as_ptr() as usize, state.as_mut_ptr() as usize, 0);
        }
    }

    let mut digest = [0; 32];
    for (bytes, word) in digest.as_chunks_mut().0.iter_mut().zip(state) {
        *bytes = (word as u32).to_be_bytes();
    }
    digest
}
