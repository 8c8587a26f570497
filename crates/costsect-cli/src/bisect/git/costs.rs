//! The prices of single commits, from a file or from a command.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::listing::Listing;
use crate::args::table::TableArgs;
use crate::bisect::journal::Commits;
use crate::bisect::options::StartArgs;
use crate::bisect::progress::count;
use crate::bisect::space::Position;
use crate::error::{CliError, Result};
use crate::git::command::{self, Git};
use crate::input::{Amount, Quantity, Role, Table};
use crate::terminal::{self, printable};

/// The most labels that a warning names.
const NAMED: usize = 5;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Prices")]
pub struct CostArgs {
    /// Rows of commit,cost, where a commit is a hash, short or full, or a tag
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,

    /// A shell command that reads the commits, one a line, and prints such rows
    #[arg(long, value_name = "CMD")]
    costs_from: Option<String>,
}

/// One commit's amounts, in the order of [`Quantity::ALL`].
type Row = [Option<Amount>; 4];

impl CostArgs {
    /// Puts the rows that match a commit in `commits`.
    pub fn fill(
        &self,
        commits: &mut Commits,
        listing: &Listing,
        args: &StartArgs,
        layout: &TableArgs,
    ) -> Result<()> {
        let (git, formulas) = (Git::of(commits), &args.formulas());
        let mut warnings = Vec::new();
        let mut rows = BTreeMap::new();
        if let Some(path) = &self.costs {
            args.check_table_source(path)?;
            let table = layout.read(path, Role::Commits, formulas, &mut warnings);
            warnings.drain(..).for_each(terminal::warn);
            rows.extend(matching(&git, listing, "--costs", &table?)?);
        }
        if let Some(command) = &self.costs_from {
            let table = layout.options().parse(
                "--costs-from",
                ask(command, listing)?,
                Role::Commits,
                formulas,
                &mut warnings,
            );
            warnings.drain(..).for_each(terminal::warn);
            rows.extend(matching(&git, listing, "--costs-from", &table?)?);
        }
        if self.costs.is_none() && self.costs_from.is_none() {
            return layout.forbid();
        }

        commits.labels = rows.keys().map(|&position| listing.hash(position).into()).collect();
        for (column, quantity) in Quantity::ALL.into_iter().enumerate() {
            if rows.values().any(|row| row[column].is_some()) {
                commits.amounts[quantity] = rows.values().map(|row| row[column]).collect();
            }
        }
        let has_default =
            formulas.cost.is_some() || formulas.pass_cost.is_some() && formulas.fail_cost.is_some();
        let unlisted =
            (1..listing.candidate_count()).filter(|position| !rows.contains_key(position)).count();
        if commits.amounts.has_prices() && !has_default && unlisted > 0 {
            return Err(CliError::input(format!(
                "the rows leave {} without a price: give --cost for those that are not listed",
                count(unlisted, "commit")
            )));
        }
        Ok(())
    }
}

fn matching(
    git: &Git,
    listing: &Listing,
    flag: &str,
    table: &Table,
) -> Result<BTreeMap<Position, Row>> {
    let labels: Vec<&str> = table.labels.iter().collect();
    let unknown: Vec<&str> =
        labels.iter().copied().filter(|label| listing.find(label).is_none()).collect();
    let mut resolved = git.resolve_all(&unknown)?.into_iter();

    let (mut rows, mut unmatched, mut conflicting) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (index, label) in labels.into_iter().enumerate() {
        let row: Row = Quantity::ALL.map(|quantity| table.amounts[quantity].get(index));
        match listing.find(label).or_else(|| listing.find(&resolved.next()??)) {
            Some(position) if rows.insert(position, row).is_some_and(|earlier| earlier != row) => {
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
        terminal::warn(format!(
            "{flag}: {fault} {}: {}{more}",
            count(labels.len(), "row"),
            named.join(", ")
        ));
    }
}

fn ask(shell_command: &str, listing: &Listing) -> Result<Vec<u8>> {
    let hashes =
        command::lines((0..=listing.last_position()).map(|position| listing.hash(position)))?;
    let output = Command::new("/bin/sh")
        .args(["-c", shell_command])
        .stdin(hashes)
        .stderr(Stdio::inherit())
        .output();
    match output {
        Ok(output) if output.status.success() => Ok(output.stdout),
        Ok(output) => Err(CliError::unfinished(format!(
            "the command of --costs-from failed ({})",
            output.status
        ))),
        Err(error) => Err(CliError::unfinished(format!("cannot run --costs-from: {error}"))),
    }
}
