//! Keeping a label from becoming code, where `{}` stands within a line for a shell.

use costsect_input::printable;

use crate::error::{Error, Result};
use crate::hint::RunnerHint;
use crate::workspace::has_placeholder;

const SHELLS: &[&str] = &[
    "sh",
    "bash",
    "dash",
    "ash",
    "zsh",
    "ksh",
    "mksh",
    "csh",
    "tcsh",
    "fish",
    "su",
    "flock",
    "nix-shell",
];
/// They take a program after `-c` or `-e`, and quote in ways of their own.
const INTERPRETERS: &[&str] =
    &["python", "pypy", "perl", "ruby", "node", "php", "lua", "julia", "Rscript", "pwsh"];
/// They join their arguments into a line for a shell.
const JOINERS: &[&str] = &["ssh", "eval", "watch", "parallel", "hyperfine"];

const SPECIAL_ANYWHERE: &str = "$`\\\"';&|<>()\n";
const SPECIAL_IN_DOUBLE_QUOTES: &str = "$`\\\"";
const SPECIAL_IN_SINGLE_QUOTES: &str = "'";

/// Refuses the first label that a shell would not take as mere text.
pub fn check_labels(
    command: &[String],
    labels: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<()> {
    let special = special_characters(command);
    if special.is_empty() {
        return Ok(());
    }
    for label in labels {
        if let Some(character) = label.as_ref().chars().find(|&c| special.contains(c)) {
            return Err(Error::input(format!(
                "the label `{}` would become code, since it has {character:?} and the command has \
                 {{}} within a line that is interpreted",
                printable(label.as_ref())
            ))
            .hint(RunnerHint::UseProbeVariable));
        }
    }
    Ok(())
}

/// The characters that mean something at one of the places where the command has `{}`.
fn special_characters(command: &[String]) -> String {
    let mut special = String::new();
    for (place, word) in command.iter().enumerate().filter(|(_, word)| has_placeholder(word)) {
        let before = &command[..place];
        let follows = |programs| before.iter().any(|word| is_one_of(programs, word));
        if follows(JOINERS) {
            special += SPECIAL_ANYWHERE;
        } else if follows(SHELLS) && is_after_flag(before, &['c']) {
            special += &special_in_line(word);
        } else if follows(INTERPRETERS) && is_after_flag(before, &['c', 'e', 'E', 'r', 'p']) {
            special += &special_in_line(word).replace('\'', "'\\$");
        }
    }
    special
}

/// Whether the next word is the argument of a flag such as `-c`, `-ec` or `--command`.
fn is_after_flag(before: &[String], letters: &[char]) -> bool {
    let mut flags = before.iter().rev().take_while(|word| word.starts_with('-'));
    flags.any(|flag| match flag.strip_prefix("--") {
        Some(name) => matches!(name, "command" | "eval" | "run"),
        None => flag.contains(letters),
    })
}

fn special_in_line(line: &str) -> String {
    // Literal braces take no label.
    let line = &line.replace("{{}}", "__");
    // Quotes tell nothing in a line that nests, or that hands its words to another shell.
    let words = || line.split(|c: char| c.is_whitespace() || ";&|(".contains(c));
    let nests = ["$(", "${", "$'", "`", "<<", "#"].iter().any(|opening| line.contains(opening))
        || words().any(|word| is_one_of(JOINERS, word) || word == "trap")
        || words().any(|word| is_one_of(SHELLS, word) || is_one_of(INTERPRETERS, word))
            && words().any(|word| word.starts_with('-') && word.ends_with(['c', 'e']));
    if nests {
        return SPECIAL_ANYWHERE.into();
    }
    let (mut special, mut quote) = (String::new(), None);
    let mut characters = line.char_indices();
    while let Some((at, character)) = characters.next() {
        match (character, quote) {
            ('\\', None | Some('"')) if !line[at + 1..].starts_with('{') => drop(characters.next()),
            ('\'' | '"', None) => quote = Some(character),
            _ if quote == Some(character) => quote = None,
            _ if line[at..].starts_with("{}") => {
                special += match quote {
                    _ if line[..at].ends_with(['$', '\\']) => SPECIAL_ANYWHERE,
                    None => SPECIAL_ANYWHERE,
                    Some('"') => SPECIAL_IN_DOUBLE_QUOTES,
                    Some(_) => SPECIAL_IN_SINGLE_QUOTES,
                };
            }
            _ => {}
        }
    }
    special
}

fn is_one_of(programs: &[&str], word: &str) -> bool {
    let name = word.rsplit('/').next().unwrap_or(word);
    programs.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_refused(command: &str, label: &str) -> bool {
        check_labels(&shlex::split(command).unwrap(), [label]).is_err()
    }

    #[test]
    fn a_label_that_would_be_executed_is_refused() {
        for (command, label) in [
            ("sh -c 'echo {}'", "$(touch x)"),
            ("timeout 5 /bin/bash -ec 'echo {}'", "a; b"),
            ("bash -c -- 'echo {}'", "a>b"),
            (r#"sh -c 'echo "{}"'"#, "`x`"),
            (r#"sh -c "echo '{}'""#, "';x'"),
            (r#"sh -c 'echo "$(cat {})"'"#, "a;b"),
            (r#"sh -c 'eval "echo {}"'"#, "a;b"),
            (r#"sh -c 'echo "${}"'"#, "(x)"),
            ("nix-shell --run 'make {}'", "a&b"),
            ("ssh host ./test {}", "a|b"),
            (r#"python3 -c "print('{}')""#, "'+x+'"),
        ] {
            assert!(is_refused(command, label), "{command} with {label}");
        }
    }

    #[test]
    fn a_harmless_label_goes_on_working() {
        for (command, label) in [
            ("./test {}", "$(touch x)"),
            ("gcc -c {}", "a;b"),
            ("sh -c 'find -exec rm {{}} +'", "a;b"),
            ("sh test.sh {}", "a;b"),
            (r#"sh -c './test "$1"' sh {}"#, "$(touch x)"),
            ("sh -c './test {}'", "tests/a.py::b[1-2] v1.0+é"),
            (r#"sh -c './test "{}"'"#, "it's (a) & b"),
            (r#"sh -c "./test '{}'""#, "$5 <b>"),
        ] {
            assert!(!is_refused(command, label), "{command} with {label}");
        }
    }
}
