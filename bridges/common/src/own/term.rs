//! Expressions by their digests: two are equal if they are the same, node for node.

use sha2::{Digest, Sha256};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    digest: [u8; 32],
    pub reads_public: bool,
}

impl Term {
    /// Kinds are spelt as in a batch's machine file.
    pub fn leaf(kind: &str, arguments: &[usize]) -> Self {
        let bytes = arguments.iter().flat_map(|argument| argument.to_le_bytes());
        Self { digest: digest(kind, bytes), reads_public: kind == "public" }
    }

    pub fn operation(kind: &str, operands: &[Self]) -> Self {
        Self {
            digest: digest(kind, operands.iter().flat_map(|operand| operand.digest)),
            reads_public: operands.iter().any(|operand| operand.reads_public),
        }
    }

    pub fn constant(value: usize) -> Self {
        Self::leaf("const", &[value])
    }
}

fn digest(kind: &str, bytes: impl Iterator<Item = u8>) -> [u8; 32] {
    let head = Sha256::new_with_prefix(kind.len().to_le_bytes()).chain_update(kind);
    head.chain_update(bytes.collect::<Vec<_>>()).finalize().into()
}
