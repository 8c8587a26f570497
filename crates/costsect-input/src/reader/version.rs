//! Labels as versions.
//!
//! Labels that all fit SemVer, PEP 440 or Debian's policy are ordered by that scheme's library.
//! Others, such as `OpenSSL_1_0_2k`, are compared by their runs of digits and of letters.

use std::cmp::Ordering;

use crate::error::Message;
use crate::escape::quoted;
use crate::hint::Hint;

/// Whether a label is like `12`, `v1.2` or `tool-1.2rc1`.
pub fn is_version(label: &str) -> bool {
    let number = label.trim_start_matches(is_in_name);
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_dotted = matches!(rest.as_bytes(), [b'.' | b'_', b'0'..=b'9', ..]);
    rest.len() < number.len() && (is_dotted || rest.is_empty()) && !label.contains([' ', ':'])
}

fn is_in_name(c: char) -> bool {
    c.is_alphabetic() || "-_/@".contains(c)
}

/// Whether the texts are versions that rise, or fall, from each to the next.
pub fn is_series(texts: &[&str]) -> bool {
    let runs = |way| texts.is_sorted_by(|a, b| compare(a, b) == way);
    texts.iter().all(|text| is_version(text)) && (runs(Ordering::Less) || runs(Ordering::Greater))
}

/// The order of two versions of no known scheme.
fn compare(a: &str, b: &str) -> Ordering {
    parts(a).cmp(parts(b))
}

/// The label without the message that `git tag -n` puts after it.
pub fn first_word(label: &str) -> &str {
    label.split([' ', '\t']).next().unwrap_or_default()
}

/// The rows, counted from zero, from the lowest version to the highest.
pub fn sorted_rows(labels: &[&str]) -> Result<Vec<usize>, Message> {
    let by_runs = || sorted_by(labels, |a, b| compare(a, b));
    let Some(versions) = without_name(labels) else { return Ok(by_runs()) };
    if is_debian(&versions) {
        return Ok(sorted_by(&versions, |a, b| deb_version::compare_versions(a, b)));
    }
    let semver: Option<Vec<_>> = versions.iter().map(|text| as_semver(text)).collect();
    if let Some(semver) = semver {
        return Ok(sorted_by(&semver, semver::Version::cmp_precedence));
    }
    let pep440: Result<Vec<pep440_rs::Version>, _> = versions.iter().map(|it| it.parse()).collect();
    let Ok(pep440) = pep440 else { return Ok(by_runs()) };
    let rows = sorted_by(&pep440, Ord::cmp);
    // `1.0a` is an alpha release to Python, and the first patch to OpenSSL.
    let is_lettered = |text: &&&str| matches!(text.as_bytes(), [.., b'0'..=b'9', b'a'..=b'c']);
    match versions.iter().find(is_lettered) {
        Some(text) if rows != by_runs() => Err(Message::new(format_args!(
            "{} could come before its release or after it: sort the rows yourself",
            quoted(text)
        ))
        .hint(Hint::KeepOrder)),
        _ => Ok(rows),
    }
}

/// For each version but the last, whether the next one is at least as high.
pub fn rises(versions: &[&str]) -> Vec<bool> {
    let rows = sorted_rows(versions).unwrap_or_else(|_| sorted_by(versions, |a, b| compare(a, b)));
    let mut ranks = vec![0; rows.len()];
    rows.into_iter().enumerate().for_each(|(rank, row)| ranks[row] = rank);
    ranks.windows(2).map(|pair| pair[0] < pair[1]).collect()
}

fn sorted_by<T>(keys: &[T], compare: impl Fn(&T, &T) -> Ordering) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..keys.len()).collect();
    rows.sort_by(|&a, &b| compare(&keys[a], &keys[b]));
    rows
}

/// What follows the name, such as `tool-v`, if all labels have the same one.
fn without_name<'a>(labels: &[&'a str]) -> Option<Vec<&'a str>> {
    let split = |label: &'a str| {
        let word = first_word(label);
        let version = word.trim_start_matches(is_in_name);
        (word[..word.len() - version.len()].trim_end_matches(['v', 'V']), version)
    };
    let (name, _) = split(labels.first()?);
    let version = |(its_name, version): (&str, &'a str)| {
        (its_name == name && version.starts_with(|c: char| c.is_ascii_digit())).then_some(version)
    };
    labels.iter().map(|label| version(split(label))).collect()
}

/// Almost any version fits Debian's syntax, so these must also show a habit of Debian's.
fn is_debian(versions: &[&str]) -> bool {
    let fits = |text: &&str| {
        let (epoch, rest) = text.split_once(':').unwrap_or(("0", text));
        epoch.parse::<u32>().is_ok()
            && rest.chars().all(|c| c.is_ascii_alphanumeric() || ".+-~".contains(c))
    };
    let is_marked = |text: &&str| {
        ["~", ":", "+dfsg", "+deb", "+nmu", "ubuntu"].iter().any(|it| text.contains(it))
    };
    let has_revision = |text: &&str| {
        text.rsplit_once('-')
            .is_some_and(|(_, last)| last.starts_with(|c: char| c.is_ascii_digit()))
    };
    versions.iter().all(fits)
        && (versions.iter().any(is_marked) || versions.iter().all(has_revision))
}

/// SemVer puts `rc10` before `rc2`, so whoever writes that follows another scheme.
fn as_semver(text: &str) -> Option<semver::Version> {
    let is_glued = |identifier: &str| {
        let word = identifier.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_word = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphabetic());
        is_word && identifier.len() - word.len() == 2
    };
    semver::Version::parse(text).ok().filter(|version| !version.pre.split('.').any(is_glued))
}

/// In ascending order: `1.0-rc1`, `1.0`, `1.0a`, `1.0.1`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Prerelease(String),
    End,
    Word(String),
    /// The count of digits, and the digits.
    Number(usize, String),
}

/// The runs of digits and of letters in a version, without its leading `v`.
fn parts(label: &str) -> impl Iterator<Item = Part> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut rest =
        label.strip_prefix(['v', 'V']).filter(|rest| rest.starts_with(is_digit)).unwrap_or(label);
    let mut has_number = false;
    let runs = std::iter::from_fn(move || {
        let (marks, text) = rest.split_at(rest.find(|c: char| is_digit(c) || c.is_alphabetic())?);
        let is_number = text.starts_with(is_digit);
        rest = text.trim_start_matches(if is_number { is_digit } else { char::is_alphabetic });
        let run = text[..text.len() - rest.len()].trim_start_matches('0').to_lowercase();
        has_number |= is_number;
        Some(match &*run {
            _ if is_number => Part::Number(run.len(), run),
            "post" | "patch" | "p" | "sp" => Part::Word(run),
            _ if !has_number => Part::Word(run),
            "dev" => Part::Prerelease(String::new()),
            "alpha" | "beta" | "pre" | "preview" | "rc" => Part::Prerelease(run),
            "a" | "b" | "m" if rest.starts_with(is_digit) => Part::Prerelease(run),
            _ if marks.contains(['-', '~']) => Part::Prerelease(run),
            _ => Part::Word(run),
        })
    });
    runs.chain([Part::End])
}
