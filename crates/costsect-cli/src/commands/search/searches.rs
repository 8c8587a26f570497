use std::path::Path;

use costsect_search::journal::{Access, JournalFile};
use costsect_search::statement::Candidates;
use costsect_search::{Reporter, Search};
use serde::Serialize;
use serde_json::json;

use crate::error::Result;
use crate::render::search::text;
use crate::render::search::words::count;
use crate::terminal::{self, printable};

/// List the journals in the state folder, oldest first
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  costsect searches")]
pub struct Args {
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Listed {
    journal: String,
    /// As in a result, or `unreadable`.
    status: &'static str,
    directory: String,
    candidates: String,
    probes: usize,
}

pub fn run(args: Args) -> Result<()> {
    let searches: Vec<Listed> =
        costsect_search::state_folder::journals()?.iter().map(|path| describe(path)).collect();
    if args.json {
        return Ok(terminal::print_json(&json!({ "searches": searches }))?);
    }
    if searches.is_empty() {
        terminal::note("the state folder holds no journal");
    }
    let lines = searches.iter().flat_map(|it| {
        let (status, verdicts) = (it.status, count(it.probes, "verdict"));
        let summary = match it.directory.as_str() {
            "" => format!("    {status}"),
            directory => format!("    {status}, {verdicts}: {} in {directory}", it.candidates),
        };
        [&it.journal, &summary].map(|line| printable(line).into_owned())
    });
    text::write(&Vec::from_iter(lines))
}

/// One journal that cannot be read must not hide the others.
fn describe(path: &Path) -> Listed {
    let journal = path.to_string_lossy().into();
    let unreadable = Listed { journal, status: "unreadable", ..Listed::default() };
    let reporter = Reporter::default();
    let Ok((journal, statement)) = JournalFile::open(path, Access::Read, &reporter) else {
        return unreadable;
    };
    Listed {
        directory: statement.directory.to_string_lossy().into(),
        candidates: ends(&statement.candidates),
        probes: journal.probe_count(),
        status: Search::open(statement, journal, &reporter)
            .and_then(|mut search| search.outcome(0))
            .map_or(unreadable.status, |outcome| outcome.status.name()),
        ..unreadable
    }
}

fn ends(candidates: &Candidates) -> String {
    match candidates {
        Candidates::Range { good, bad } => format!("{good}..{bad}"),
        Candidates::Scale(ends) => format!("{}..{}", ends.good, ends.bad.as_deref().unwrap_or("")),
        Candidates::List { bad, .. } => format!("a list up to {bad}"),
        Candidates::Graph(graph) => format!("a graph up to {}", graph.bad.join(", ")),
        Candidates::Git(commits) => format!("commits {:.12}..{:.12}", commits.good[0], commits.bad),
    }
}
