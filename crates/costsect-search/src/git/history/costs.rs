//! The costs of single commits, from the rows of a file or of a command's output.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};

use costsect_bisect::Candidate;
use costsect_input::{Amount, Amounts, Quantity, Table, printable};

use super::History;
use crate::error::{Error, Result};
use crate::git::{Commits, command};
use crate::terminal;

/// The most labels that a warning names.
const NAMED: usize = 5;

/// One commit's amounts, in the order of [`Quantity::ALL`].
type Row = [Option<Amount>; Quantity::ALL.len()];

/// Gives a shell command the commits, one a line, and returns what it prints.
pub fn ask(shell_command: &str, history: &History) -> Result<Vec<u8>> {
    let listing = history.listing();
    let hashes = command::lines(listing.by_position().map(|commit| listing.hash(commit)))?;
    let mut shell = Command::new("/bin/sh");
    match shell.args(["-c", shell_command]).stdin(hashes).stderr(Stdio::inherit()).output() {
        Ok(output) if output.status.success() => Ok(output.stdout),
        Ok(output) => Err(Error::unfinished(format!(
            "the command of --costs-from failed ({})",
            output.status
        ))),
        Err(error) => Err(Error::unfinished(format!("cannot run --costs-from: {error}"))),
    }
}

/// Replaces the rows of `commits` with those of `tables` that match a commit. Each table comes with
/// its flag. Gives how many commits are left that a probe would need a cost for.
pub fn fill(commits: &mut Commits, history: &History, tables: &[(&str, Table)]) -> Result<usize> {
    let (listing, mut rows) = (history.listing(), BTreeMap::new());
    for (flag, table) in tables {
        rows.extend(matching(history, flag, table)?);
    }
    commits.labels = rows.keys().map(|&commit| listing.hash(commit).into()).collect();
    commits.amounts = Amounts::default();
    for (column, quantity) in Quantity::ALL.into_iter().enumerate() {
        if rows.values().any(|row| row[column].is_some()) {
            commits.amounts[quantity] = rows.values().map(|row| row[column]).collect();
        }
    }
    let before_bad = listing.by_position().take(listing.range_len() as usize).skip(1);
    Ok(before_bad.filter(|commit| !rows.contains_key(commit)).count())
}

fn matching(history: &History, flag: &str, table: &Table) -> Result<BTreeMap<Candidate, Row>> {
    let listing = history.listing();
    let unknown: Vec<&str> = table.labels.iter().filter(|it| listing.find(it).is_none()).collect();
    let mut resolved = history.git.resolve_all(&unknown)?.into_iter();

    let (mut rows, mut unmatched, mut conflicting) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (index, label) in table.labels.iter().enumerate() {
        let row: Row = Quantity::ALL.map(|quantity| table.amounts[quantity].get(index));
        let commit = listing.find(label).or_else(|| listing.find(&resolved.next()??));
        match commit.filter(|&commit| listing.has_position(commit)) {
            Some(commit) if rows.insert(commit, row).is_some_and(|earlier| earlier != row) => {
                conflicting.push(label);
            }
            Some(_) => {}
            None => unmatched.push(label),
        }
    }
    warn(flag, "no commit in the range matches", &unmatched);
    warn(flag, "an earlier price for the same commit gives way to", &conflicting);
    Ok(rows)
}

fn warn(flag: &str, fault: &str, labels: &[&str]) {
    if !labels.is_empty() {
        let named: Vec<_> = labels.iter().take(NAMED).map(|label| printable(label)).collect();
        let more = if labels.len() > NAMED { ", …" } else { "" };
        let rows = if labels.len() == 1 { "row" } else { "rows" };
        terminal::warn(format!(
            "{flag}: {fault} {} {rows}: {}{more}",
            labels.len(),
            named.join(", ")
        ));
    }
}
