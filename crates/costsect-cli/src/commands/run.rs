use crate::args::table::ListArgs;
use crate::bisect;
use crate::bisect::journal::{Candidates, new_id};
use crate::bisect::options::{OutputArgs, StartArgs};
use crate::error::{CliError, Result};
use crate::input::{Table, parse_position};

/// Find the first number or row at which a command fails
#[derive(Debug, clap::Args)]
#[command(mut_arg("export_log", |arg| arg.hide(true)))]
#[command(after_help = "\
Examples:
  costsect run --good 0 --bad 5000 --cost x -- ./simulate --steps {}
  costsect run --costs versions.csv -- ./check {}
  costsect run --good 1 --bad 64 --timeout 10m --on-timeout bad -- ./stress --threads {}")]
pub struct Args {
    /// A number or label that passes. It may lie above --bad
    #[arg(
        long,
        value_name = "X",
        required_unless_present_any = ["costs", "list"],
        allow_negative_numbers = true,
        help_heading = "Candidates"
    )]
    good: Option<String>,

    /// A number or label that fails [default: the last row]
    #[arg(
        long,
        value_name = "X",
        required_unless_present_any = ["costs", "list"],
        allow_negative_numbers = true,
        help_heading = "Candidates"
    )]
    bad: Option<String>,

    #[command(flatten)]
    list: ListArgs,

    #[command(flatten)]
    start: StartArgs,

    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<()> {
    args.list.file().map_or(Ok(()), |path| args.start.check_table_source(path))?;
    let mut warnings = Vec::new();
    let table = args.list.read(&args.start.formulas(), &mut warnings);
    warnings.into_iter().for_each(crate::terminal::warn);
    let candidates = match table? {
        Some(table) => args.list(table)?,
        None => args.range()?,
    };
    let start = args.start.start(new_id(), candidates)?;
    bisect::begin(bisect::space_of(&start)?.as_ref(), &start, &args.start, &args.output)
}

impl Args {
    fn range(&self) -> Result<Candidates> {
        let number = |flag, text: &Option<String>| {
            parse_position(text.as_deref().unwrap_or_default()).map_err(|fault| {
                CliError::input(format!(
                    "{flag}: {fault}. To search labels, list them with --costs"
                ))
            })
        };
        Ok(Candidates::Range {
            good: number("--good", &self.good)?,
            bad: number("--bad", &self.bad)?,
        })
    }

    fn list(&self, table: Table) -> Result<Candidates> {
        let labels: Vec<String> = table.labels.iter().map(String::from).collect();
        let last = labels.last().cloned().unwrap_or_else(|| table.row_count.to_string());
        let (good, bad) = (self.good.clone(), self.bad.clone().unwrap_or(last));
        Ok(Candidates::List { good, bad, labels, amounts: table.amounts })
    }
}
