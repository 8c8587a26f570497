//! The costs of single commits, from the rows of a file or of a command's output.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};

use costsect_input::{Amount, Amounts, Quantity, Table, printable};

use super::History;
use crate::error::{Error, Result};
use crate::git::{Commits, command};
use crate::sink::Reporter;

/// The most labels that a warning names.
const NAMED: usize = 5;

/// One commit's amounts, in the order of [`Quantity::ALL`].
type Row = [Option<Amount>; Quantity::ALL.len()];

/// Gives a shell command the commits, one a line, and returns what it prints.
///
/// # Errors
///
/// If it cannot be run, or fails.
pub fn ask(shell_command: &str, history: &History) -> Result<Vec<u8>> {
    let listing = history.listing();
    let on_line = listing.by_position().map(|commit| listing.hash(commit));
    let hashes = command::lines(on_line.chain(listing.off_line.iter().map(String::as_str)))?;
    let mut shell = Command::new("/bin/sh");
    match shell.args(["-c", shell_command]).stdin(hashes).stderr(Stdio::inherit()).output() {
        Ok(output) if output.status.success() => Ok(output.stdout),
        Ok(output) => Err(Error::unfinished(format!(
            "the command that prices commits failed ({})",
            output.status
        ))),
        Err(error) => Err(Error::unfinished(format!("cannot run a shell: {error}"))),
    }
}

/// Replaces the rows of `commits` with those of `tables` that match a commit. Each table comes with
/// a name for warnings. Gives how many commits are left that a probe would need a cost for.
///
/// # Errors
///
/// If git fails.
pub fn fill(
    commits: &mut Commits,
    history: &History,
    tables: &[(&str, Table)],
    reporter: &Reporter,
) -> Result<usize> {
    let (listing, mut rows) = (history.listing(), BTreeMap::new());
    for (name, table) in tables {
        rows.extend(matching(history, name, table, reporter)?);
    }
    commits.labels = rows.keys().cloned().collect();
    commits.amounts = Amounts::default();
    for (column, quantity) in Quantity::ALL.into_iter().enumerate() {
        if rows.values().any(|row| row[column].is_some()) {
            commits.amounts[quantity] = rows.values().map(|row| row[column]).collect();
        }
    }
    let probed = listing.range().filter(|&commit| listing.is_on_path(commit));
    let probed = probed.map(|commit| listing.hash(commit)).filter(|&hash| hash != commits.bad);
    Ok(probed.filter(|&hash| !rows.contains_key(hash)).count())
}

/// The rows by hash.
fn matching(
    history: &History,
    name: &str,
    table: &Table,
    reporter: &Reporter,
) -> Result<BTreeMap<String, Row>> {
    let listing = history.listing();
    let unknown: Vec<&str> = table.labels.iter().filter(|it| listing.find(it).is_none()).collect();
    let mut resolved = history.git.resolve_all(&unknown)?.into_iter();

    let (mut rows, mut unmatched, mut conflicting) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (index, label) in table.labels.iter().enumerate() {
        let row: Row = Quantity::ALL.map(|quantity| table.amounts[quantity].get(index));
        let hash = listing.find(label).map(|_| label.into()).or_else(|| resolved.next()?);
        let is_searched = |hash: &String| match listing.find(hash) {
            Some(commit) => listing.has_position(commit),
            None => listing.off_line.binary_search(hash).is_ok(),
        };
        match hash.filter(is_searched).map(|hash| rows.insert(hash, row)) {
            Some(Some(earlier)) if earlier != row => {
                conflicting.push(label);
            }
            Some(_) => {}
            None => unmatched.push(label),
        }
    }
    warn(reporter, name, "no commit in the range matches", &unmatched);
    warn(reporter, name, "an earlier price for the same commit gives way to", &conflicting);
    Ok(rows)
}

fn warn(reporter: &Reporter, table: &str, fault: &str, labels: &[&str]) {
    if !labels.is_empty() {
        let named: Vec<_> = labels.iter().take(NAMED).map(|label| printable(label)).collect();
        let more = if labels.len() > NAMED { ", …" } else { "" };
        let rows = if labels.len() == 1 { "row" } else { "rows" };
        reporter.warn(format!(
            "{table}: {fault} {} {rows}: {}{more}",
            labels.len(),
            named.join(", ")
        ));
    }
}
