//! The expressions of `docs/own-airs.md`.

use std::collections::HashMap;

use anyhow::{anyhow, bail, ensure, Context, Result};

use super::term::Term;

const MAX_NESTING: usize = 500;

/// The names that a chip's expressions may read. A column has a next cell as well.
pub struct Scope {
    modulus: usize,
    names: HashMap<String, (Term, Option<Term>)>,
}

impl Scope {
    pub fn new(modulus: usize) -> Self {
        Self { modulus, names: HashMap::new() }
    }

    pub fn define(&mut self, name: &str, term: Term, next: Option<Term>) -> Result<()> {
        ensure!(self.names.insert(name.to_owned(), (term, next)).is_none(), "{name:?} is repeated");
        Ok(())
    }

    pub fn parse(&self, text: &str) -> Result<Term> {
        let mut parser = Parser { scope: self, rest: text };
        let term = parser.sum(0).and_then(|term| {
            ensure!(parser.skip_space().is_empty(), "an operator is missing");
            Ok(term)
        });
        term.map_err(|cause| anyhow!("{cause} at byte {}", text.len() - parser.rest.len()))
    }
}

struct Parser<'a> {
    scope: &'a Scope,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn sum(&mut self, depth: usize) -> Result<Term> {
        ensure!(depth <= MAX_NESTING, "more than {MAX_NESTING} parentheses are open");
        let mut term = self.product(depth)?;
        let signs = [("+", "add"), ("-", "sub")];
        while let Some((_, kind)) = signs.iter().find(|(sign, _)| self.take(sign)) {
            term = Term::operation(kind, &[term, self.product(depth)?]);
        }
        Ok(term)
    }

    fn product(&mut self, depth: usize) -> Result<Term> {
        let mut term = self.factor(depth)?;
        while self.take("*") {
            term = Term::operation("mul", &[term, self.factor(depth)?]);
        }
        Ok(term)
    }

    fn factor(&mut self, depth: usize) -> Result<Term> {
        let mut negated = false;
        while self.take("-") {
            negated = !negated;
        }
        let mut term = self.atom(depth)?;
        if self.take("^") {
            term = power(term, self.word().parse().context("an exponent is not 0 to 255")?);
        }
        Ok(if negated { Term::operation("neg", &[term]) } else { term })
    }

    fn atom(&mut self, depth: usize) -> Result<Term> {
        if self.skip_space().starts_with(|first: char| first.is_ascii_digit()) {
            return self.number();
        }
        let term = if self.take("(") {
            self.sum(depth + 1)?
        } else {
            let name = self.name()?;
            if !self.take("(") {
                return Ok(self.look_up(&name)?.0);
            }
            self.call(&name)?
        };
        ensure!(self.take(")"), "a parenthesis is not closed");
        Ok(term)
    }

    fn call(&mut self, function: &str) -> Result<Term> {
        match function {
            "firstRow" | "lastRow" | "transition" => Ok(Term::leaf(function, &[])),
            "next" => {
                let name = self.name()?;
                self.look_up(&name)?.1.with_context(|| format!("{name:?} is no column"))
            }
            _ => bail!("there is no function {function:?}"),
        }
    }

    fn number(&mut self) -> Result<Term> {
        let word = self.word();
        let (radix, digits) = word.strip_prefix("0x").map_or((10, word), |digits| (16, digits));
        let value = digits.chars().try_fold(0, |high, digit| {
            Some((high * radix as usize + digit.to_digit(radix)? as usize) % self.scope.modulus)
        });
        value.filter(|_| !digits.is_empty()).map(Term::constant).context("a number is malformed")
    }

    fn name(&mut self) -> Result<String> {
        if !self.skip_space().starts_with('`') {
            return Ok(self.word().to_owned());
        }
        let mut parts = Vec::new();
        while let Some(open) = self.rest.strip_prefix('`') {
            let (part, rest) = open.split_once('`').context("a backtick is not closed")?;
            parts.push(part);
            self.rest = rest;
        }
        Ok(parts.join("`"))
    }

    fn look_up(&self, name: &str) -> Result<(Term, Option<Term>)> {
        self.scope.names.get(name).copied().with_context(|| format!("{name:?} is unknown"))
    }

    fn word(&mut self) -> &'a str {
        let text = self.skip_space();
        let end = text.find(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_');
        let (word, rest) = text.split_at(end.unwrap_or(text.len()));
        self.rest = rest;
        word
    }

    fn take(&mut self, symbol: &str) -> bool {
        let rest = self.skip_space().strip_prefix(symbol);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn skip_space(&mut self) -> &'a str {
        self.rest = self.rest.trim_ascii_start();
        self.rest
    }
}

fn power(base: Term, exponent: u8) -> Term {
    match exponent {
        0 => Term::constant(1),
        1 => base,
        _ if exponent % 2 == 1 => Term::operation("mul", &[power(base, exponent - 1), base]),
        _ => Term::operation("mul", &[power(base, exponent / 2); 2]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Term> {
        let mut scope = Scope::new(101);
        scope.define("x", Term::leaf("main", &[0]), None)?;
        scope.parse(text)
    }

    #[test]
    fn has_the_usual_precedence() {
        for (text, spelt_out) in [
            ("x - 1 - 2 * -x^2", "(x - 1) - (2 * (-(`x` * x)))"),
            ("x^6", "(x * x * x) * (x * x * x)"),
            ("--0x66", "1"),
        ] {
            assert_eq!(parse(text).unwrap(), parse(spelt_out).unwrap(), "{text}");
        }
        assert_ne!(parse("x - 1 - 2").unwrap(), parse("x - (1 - 2)").unwrap());
    }

    #[test]
    fn refuses_what_is_no_expression() {
        let deep = "(".repeat(1 << 20);
        for text in ["", "x +", "(x", "x x", "2x", "0x", "x^256", "`x", "next(x)", "f()", &deep] {
            assert!(parse(text).is_err(), "{text:.20}");
        }
    }
}
