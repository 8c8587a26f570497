use std::io;
use std::path::{Path, PathBuf};

use costsect_search::Search;
use costsect_search::git::range::relocate;
use costsect_search::journal::{Access, JournalFile, is_journal};
use costsect_search::statement::Candidates;

use crate::args::plan::PlanArgs;
use crate::args::typed;
use crate::error::{CliError, Result};
use crate::render::picture::page::{self, PageModel, ProblemSource};
use crate::render::picture::{self, Destination};
use crate::terminal::{self, progress};

/// Write a page that explains a plan, with the game to play, or a page about a real search
#[derive(Debug, clap::Args)]
#[command(after_help = "\
The page is one file, and needs no network. It holds only a part of a large problem, all of which
`costsect serve` shows.

Examples:
  costsect report 10 -o game.html
  costsect report 1e18 -o huge.html
  costsect report --costs builds.csv --feedback pass-fail -o builds.html
  costsect report --journal search.jsonl -o search.html")]
pub struct Args {
    #[command(flatten)]
    planning: PlanArgs,

    /// Draw the search that this journal records, in place of a problem
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    journal: Option<PathBuf>,

    /// A clone to read the journal's commits from, if the search began in another
    #[arg(long, value_name = "DIR", requires = "journal", help_heading = "Output")]
    repo: Option<PathBuf>,

    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "FILE.html", help_heading = "Output")]
    output: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let name = args.output.display();
    let refusal = |why: &dyn std::fmt::Display| {
        CliError::input(format!("cannot write {name}: {why}. Give -o another file"))
    };
    let destination = Destination::new(&args.output).map_err(|error| refusal(&error))?;
    if args.planning.problem.costs_file().is_some_and(|table| destination.replaces(table)) {
        return Err(refusal(&"it holds the costs"));
    }
    if is_journal(&args.output) {
        return Err(refusal(&"it is the journal of a search"));
    }
    let html = match &args.journal {
        Some(journal) => search_page(journal, args.repo.as_deref())?,
        None => plan_page(&args.planning)?,
    };
    destination.write(html.as_bytes()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => error.into(),
        _ => CliError::unfinished(format!("cannot write {name}: {error}")),
    })
}

fn plan_page(planning: &PlanArgs) -> Result<String> {
    let typed = typed::arguments::<Args>();
    let source = ProblemSource {
        formulas: planning.problem.formulas.formulas(),
        is_table: planning.problem.costs_file().is_some(),
        arguments: Some(typed::line(typed.iter().filter(|flag| flag.name != "output"))),
    };
    let planned = planning.plan()?;
    let file =
        progress::during("Making the page", || page::to_file(&PageModel::new(planned, source)?))?;
    if let Some(command) = file.serve_command {
        terminal::note(format_args!(
            "one file cannot hold every game of this size. To play any, run: {command}"
        ));
    }
    Ok(file.html)
}

fn search_page(journal: &Path, repo: Option<&Path>) -> Result<String> {
    let mut typed = typed::arguments::<Args>();
    typed.retain(|flag| !["journal", "repo", "output"].contains(&flag.name.as_str()));
    if !typed.is_empty() {
        return Err(CliError::input(format!(
            "the journal holds its own candidates and prices: drop {}, or drop --journal",
            typed::line(typed.iter())
        )));
    }
    let (journal, mut statement) = JournalFile::open(journal, Access::Read, terminal::reporter())?;
    match (statement.commits(), repo) {
        (Some(commits), Some(repo)) => {
            // Nothing is checked out, so no worktree needs a place.
            let (commits, directory) =
                relocate(commits, &statement.directory, repo, || Ok(PathBuf::new()))?;
            (statement.candidates, statement.directory) = (Candidates::Git(commits), directory);
        }
        (Some(commits), None) if !commits.git_dir.exists() => {
            return Err(CliError::input(format!(
                "cannot read the commits from {}, which is gone: give --repo another clone",
                commits.git_dir.display()
            )));
        }
        (None, Some(_)) => return Err(CliError::input("--repo is only for a search of commits")),
        (_, None) => {}
    }
    let mut search = Search::open(statement, journal, terminal::reporter())?;
    let outcome = search.outcome(1)?;
    picture::search::render(&search, &outcome)
}
