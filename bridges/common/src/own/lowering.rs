//! What each proof system makes of a user's chips.

use std::iter::once;

use anyhow::ensure;
use serde::Deserialize;

use super::term::Term;
use crate::air::Lookup;

/// The chip that SP1 gets where it needs a preprocessed cell or lookups: one row of zeros.
pub const ANCHOR: &str = "(anchor)";

const SP1_KINDS: [usize; 18] = [1, 2, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21];
const MAX_TUPLE: usize = 127;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum System {
    Sp1,
    Openvm,
}

pub struct Chip {
    pub name: String,
    pub main_width: usize,
    pub preprocessed_width: usize,
    /// Those of its own, which only OpenVM's chips have.
    pub public_values: usize,
    pub required: bool,
    pub constraints: Vec<Term>,
    pub lookups: Vec<Lookup<Term>>,
}

impl Chip {
    fn reads_public(&self) -> bool {
        let in_lookups = self.lookups.iter().flat_map(|l| once(&l.multiplicity).chain(&l.values));
        self.constraints.iter().chain(in_lookups).any(|term| term.reads_public)
    }
}

impl System {
    pub fn modulus(self) -> usize {
        match self {
            Self::Sp1 => 0x7f00_0001,
            Self::Openvm => 0x7800_0001,
        }
    }

    pub fn element(self, value: i64) -> anyhow::Result<u32> {
        let modulus = self.modulus() as i64;
        ensure!(-modulus < value && value < modulus, "{value} is outside the field");
        Ok(value.rem_euclid(modulus) as u32)
    }

    pub fn lower(self, chips: &mut Vec<Chip>, public_values: usize) {
        let count = chips.len();
        let mut holders: Vec<_> = (0..count).filter(|&id| chips[id].reads_public()).collect();
        if holders.is_empty() && public_values > 0 {
            holders.extend((0..count).take(1));
        }
        for (id, chip) in chips.iter_mut().enumerate() {
            chip.required = count == 1 || chip.preprocessed_width > 0 || holders.contains(&id);
        }
        match self {
            Self::Sp1 => lower_to_sp1(chips),
            Self::Openvm => lower_to_openvm(chips, &holders, public_values),
        }
    }
}

fn lower_to_sp1(chips: &mut Vec<Chip>) {
    let last = SP1_KINDS.len() - 1;
    let mut lookups = 0;
    for chip in chips.iter_mut() {
        chip.lookups.sort_by_key(|lookup| !lookup.send);
        for lookup in &mut chip.lookups {
            if lookup.bus >= last {
                lookup.values.insert(0, Term::constant(lookup.bus));
            }
            lookup.bus = SP1_KINDS[lookup.bus.min(last)];
        }
        lookups += chip.lookups.len();
    }
    if lookups < 2 || chips.iter().all(|chip| chip.preprocessed_width == 0) {
        chips.push(anchor());
    }
    chips.sort_by(|a, b| a.name.cmp(&b.name));
}

fn anchor() -> Chip {
    let zero = Term::constant(0);
    let idle = |send| Lookup { bus: SP1_KINDS[0], send, multiplicity: zero, values: vec![zero] };
    Chip {
        name: ANCHOR.to_owned(),
        main_width: 1,
        preprocessed_width: 1,
        public_values: 0,
        required: true,
        constraints: Vec::new(),
        lookups: vec![idle(true), idle(false)],
    }
}

fn lower_to_openvm(chips: &mut [Chip], holders: &[usize], public_values: usize) {
    let mut buses = 0;
    for lookup in chips.iter_mut().flat_map(|chip| &mut chip.lookups) {
        if !lookup.send {
            lookup.multiplicity = Term::operation("neg", &[lookup.multiplicity]);
            lookup.send = true;
        }
        buses = buses.max(lookup.bus + 1);
    }
    for &id in holders {
        chips[id].public_values = public_values;
        if holders.len() > 1 {
            let minus_one = System::Openvm.modulus() - 1;
            let count = if id == holders[0] { holders.len() - 1 } else { minus_one };
            chips[id].lookups.extend(ties(public_values, buses, count));
        }
    }
}

/// The lookups that make the holders' copies of the public values equal.
fn ties(public_values: usize, first_bus: usize, count: usize) -> Vec<Lookup<Term>> {
    let multiplicity =
        Term::operation("mul", &[Term::leaf("firstRow", &[]), Term::constant(count)]);
    let values: Vec<_> = (0..public_values).map(|index| Term::leaf("public", &[index])).collect();
    (values.chunks(MAX_TUPLE).zip(first_bus..))
        .map(|(tuple, bus)| Lookup { bus, send: true, multiplicity, values: tuple.to_vec() })
        .collect()
}
