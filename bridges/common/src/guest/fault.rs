//! The one message for every abnormal end of a guest.

use std::fmt::Display;

use super::{function_at, printable};
use crate::failure::Failure;

#[derive(Clone, Debug)]
pub struct Fault {
    cause: String,
    remedy: String,
    pc: Option<u64>,
}

impl Fault {
    /// `cause` is a clause with no full stop, such as "it ended with exit code 1".
    pub fn new(cause: impl Display) -> Self {
        let remedy = "Check the program and its input.".to_owned();
        Self { cause: cause.to_string(), remedy, pc: None }
    }

    pub fn past_max_cycles(max_cycles: u64) -> Self {
        Self::new(format!("it has not halted after {max_cycles} cycles"))
            .remedy("Check the program and its input, or raise --max-cycles.")
    }

    pub fn past_max_shards(max_shards: u64) -> Self {
        let plural = if max_shards == 1 { "" } else { "s" };
        Self::new(format!("it has not halted within {max_shards} core shard{plural}"))
            .remedy("Check the program and its input, or raise spark.shardspark.maxShards.")
    }

    pub fn at(self, pc: u64) -> Self {
        Self { pc: Some(pc), ..self }
    }

    /// Whole sentences, in place of the usual advice.
    pub fn remedy(self, remedy: impl Display) -> Self {
        Self { remedy: remedy.to_string(), ..self }
    }

    /// `name` is what the user calls the file whose bytes are `elf`.
    pub fn failure(&self, name: impl Display, elf: &[u8], last_words: &str) -> Failure {
        let place = self.pc.map_or_else(String::new, |pc| match function_at(elf, pc) {
            Some(function) => format!(" at pc {pc:#x}, in {function}"),
            None => format!(" at pc {pc:#x}"),
        });
        let cause = self.cause.trim_end().trim_end_matches('.');
        let mut message = format!("{name} failed{place}: {cause}. {}", self.remedy);
        if !last_words.is_empty() {
            // The indent keeps the guest's lines apart from ours.
            message += "\nIts last output was:";
            message.extend(last_words.lines().flat_map(|line| ["\n    ", line]));
        }
        Failure::Input(printable(&message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_cause_the_place_and_the_last_lines() {
        let failure = Fault::new("it fell\x07.").at(0xbeef).failure("a.elf", &[], "one\ntwo");
        assert_eq!(
            failure.to_string(),
            "a.elf failed at pc 0xbeef: it fell\\u{7}. Check the program and its input.\n\
             Its last output was:\n    one\n    two"
        );
        assert!(matches!(failure, Failure::Input(_)));
    }
}
