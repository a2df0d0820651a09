//! Names of columns, from the struct reflection that both proof systems use.

const SEPARATOR: &str = "__";

/// Spells `state__pc__1` as `state.pc[1]`, and leaves out the only field of an array's wrapper.
pub fn readable(reflected: &[String]) -> Vec<String> {
    reflected.iter().map(|name| spell(&without_wrapper(name, reflected))).collect()
}

/// `word__0__3` is in a wrapper unless there is a `word__1__…`.
fn without_wrapper(name: &str, all: &[String]) -> String {
    match name.rsplit_once("__0__") {
        Some((owner, index)) if is_index(index) => {
            let sibling = format!("{owner}__1__");
            if all.iter().any(|other| other.starts_with(&sibling)) {
                name.to_owned()
            } else {
                format!("{owner}{SEPARATOR}{index}")
            }
        }
        _ => name.to_owned(),
    }
}

fn spell(name: &str) -> String {
    let mut parts = name.split(SEPARATOR);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |path, part| {
        if is_index(part) {
            format!("{path}[{part}]")
        } else {
            format!("{path}.{part}")
        }
    })
}

fn is_index(part: &str) -> bool {
    part.parse::<usize>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spells_fields_and_indices_as_rust_does() {
        let reflected =
            ["is_real", "state__pc__0", "op__word__0__3", "grid__0__2", "grid__1__2", "cell__0__x"];
        assert_eq!(
            readable(&reflected.map(String::from)),
            ["is_real", "state.pc[0]", "op.word[3]", "grid[0][2]", "grid[1][2]", "cell[0].x"]
        );
    }
}
