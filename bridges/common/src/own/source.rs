//! The user's machine file. It is read strictly, since a member that is misspelt or repeated would
//! drop constraints.

use anyhow::{anyhow, bail, ensure, Result};
use serde::Deserialize;

use super::{
    expression::Scope,
    lowering::{Chip, System},
    term::Term,
};
use crate::{
    air::Lookup,
    files,
    links::{Link, Links, NUMBERING},
};

const FORMAT: &str = "shardspark-air";

#[derive(Deserialize)]
struct Heading {
    format: String,
    version: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Machine {
    #[serde(rename = "format")]
    _format: String,
    #[serde(rename = "version")]
    _version: u32,
    #[serde(rename = "name")]
    _name: String,
    pub system: Option<System>,
    /// With [`NUMBERING`] at their end, if it has links.
    #[serde(default)]
    pub public_values: Vec<String>,
    #[serde(default)]
    links: Vec<Link<String, i64>>,
    chips: Vec<SourceChip>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct SourceChip {
    name: String,
    columns: Vec<String>,
    #[serde(default)]
    preprocessed_columns: Vec<String>,
    #[serde(default)]
    definitions: Vec<Formula>,
    #[serde(default)]
    constraints: Vec<Formula>,
    #[serde(default)]
    lookups: Vec<Message>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Formula {
    name: String,
    #[serde(alias = "zero")]
    value: Expression,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Message {
    name: Option<String>,
    send: Option<String>,
    receive: Option<String>,
    values: Vec<Expression>,
    multiplicity: Option<Expression>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "an expression must be a string or a whole number")]
enum Expression {
    Text(String),
    Number(i64),
}

/// Each bus's name and the length of its tuples, in the order of first use.
type Buses<'a> = Vec<(&'a str, usize)>;

impl Machine {
    /// `None` for a file of another format.
    pub fn parse(json: &[u8]) -> Result<Option<Self>> {
        let json = files::unmarked(json);
        let Heading { format, version } = serde_json::from_slice(json)?;
        if format != FORMAT {
            return Ok(None);
        }
        files::ensure_version_up_to(files::LINKED_VERSION, version)?;
        let mut machine: Self = serde_json::from_slice(json)?;
        if !machine.links.is_empty() {
            ensure!(version == files::LINKED_VERSION, "it has links, which need version 2");
            machine.public_values.extend(NUMBERING.map(String::from));
        }
        Ok(Some(machine))
    }

    /// As the batch's machine file must have them.
    pub fn links(&self, system: System) -> Result<Option<Links>> {
        if self.links.is_empty() {
            return Ok(None);
        }
        let shard = self.public_values.len() - NUMBERING.len();
        let place = |name: &String| {
            (self.public_values[..shard].iter().position(|other| other == name))
                .ok_or_else(|| anyhow!("a link names {name:?}, which is no public value"))
        };
        let element = |value: Option<i64>| value.map(|value| system.element(value)).transpose();
        let pairs = self.links.iter().map(|link| {
            let (first, last) = (element(link.first)?, element(link.last)?);
            Ok(Link { start: place(&link.start)?, end: place(&link.end)?, first, last })
        });
        Ok(Some(Links { shard, shards: shard + 1, pairs: pairs.collect::<Result<_>>()? }))
    }

    /// The chips over the system's field, not yet lowered.
    pub fn compile(&self, system: System) -> Result<Vec<Chip>> {
        let mut buses = Buses::new();
        let chips = self.chips.iter().map(|chip| {
            (chip.compile(system, &self.public_values, &mut buses))
                .map_err(|cause| anyhow!("in the chip {:?}, {cause}", chip.name))
        });
        chips.collect()
    }
}

impl SourceChip {
    fn compile<'a>(
        &'a self,
        system: System,
        public: &[String],
        buses: &mut Buses<'a>,
    ) -> Result<Chip> {
        let scope = self.scope(system, public)?;
        let constraints = self.constraints.iter().map(|each| each.value.term(&scope, &each.name));
        let lookups = self.lookups.iter().map(|lookup| lookup.compile(&scope, buses));
        Ok(Chip {
            name: self.name.clone(),
            main_width: self.columns.len(),
            preprocessed_width: self.preprocessed_columns.len(),
            public_values: 0,
            required: false,
            constraints: constraints.collect::<Result<_>>()?,
            lookups: lookups.collect::<Result<_>>()?,
        })
    }

    fn scope(&self, system: System, public: &[String]) -> Result<Scope> {
        let mut scope = Scope::new(system.modulus());
        for (names, kind, next) in [
            (public, "public", None),
            (&self.columns[..], "main", Some("mainNext")),
            (&self.preprocessed_columns[..], "preprocessed", Some("preprocessedNext")),
        ] {
            for (index, name) in names.iter().enumerate() {
                let leaf = |kind| Term::leaf(kind, &[index]);
                scope.define(name, leaf(kind), next.map(leaf))?;
            }
        }
        for Formula { name, value } in &self.definitions {
            scope.define(name, value.term(&scope, name)?, None)?;
        }
        Ok(scope)
    }
}

impl Message {
    fn compile<'a>(&'a self, scope: &Scope, buses: &mut Buses<'a>) -> Result<Lookup<Term>> {
        let ((Some(bus), None) | (None, Some(bus))) = (&self.send, &self.receive) else {
            bail!("a lookup must name a bus in either send or receive");
        };
        let number = buses.iter().position(|(name, _)| name == bus).unwrap_or_else(|| {
            buses.push((bus, self.values.len()));
            buses.len() - 1
        });
        ensure!(buses[number].1 == self.values.len(), "the tuples on {bus:?} differ in length");
        let term =
            |expression: &Expression| expression.term(scope, self.name.as_ref().unwrap_or(bus));
        Ok(Lookup {
            bus: number,
            send: self.send.is_some(),
            multiplicity: self.multiplicity.as_ref().map_or(Ok(Term::constant(1)), term)?,
            values: self.values.iter().map(term).collect::<Result<_>>()?,
        })
    }
}

impl Expression {
    fn term(&self, scope: &Scope, owner: &str) -> Result<Term> {
        let term = match self {
            Self::Text(text) => scope.parse(text),
            Self::Number(number) => scope.parse(&number.to_string()),
        };
        term.map_err(|cause| anyhow!("{cause} of {owner:?}"))
    }
}
