use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use costsect_input::parse_duration;

use crate::args::plan::PlanArgs;
use crate::args::typed;
use crate::error::{CliError, Result};
use crate::serve::{Form, Limits, Server, worker};
use crate::terminal;

const DEFAULT_PORT: u16 = 8375;
const DEFAULT_MEMORY: u64 = 1_000_000_000;

/// Show the page in a browser, with a form to change the problem and a live solver
#[derive(Debug, clap::Args)]
#[command(after_help = "\
It prints the page's address, which only this machine can open, and runs until Ctrl-C. The problem
given here is the one that the page starts with. Each request may take --memory, or else 1GB.

Examples:
  costsect serve
  costsect serve 1000 --cost 'x^2' --port 0
  costsect serve --costs builds.csv --feedback pass-fail")]
pub struct Args {
    #[command(flatten)]
    planning: PlanArgs,

    /// The port to listen on, or 0 for any free one [default: 8375, if it is free]
    #[arg(long, value_name = "N", help_heading = "Server")]
    port: Option<u16>,

    /// The longest that the solver may work on one request
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = parse_duration)]
    #[arg(help_heading = "Server")]
    time_limit: Duration,

    /// Be one of the server's workers
    #[arg(long, hide = true)]
    worker: bool,
}

pub fn run(args: Args) -> Result<()> {
    let bytes = args.planning.memory.unwrap_or(DEFAULT_MEMORY);
    if args.worker {
        return Ok(worker::run(bytes)?);
    }
    let listener = listen(args.port)?;
    let limits = Limits { time: args.time_limit, bytes };
    let server = Server::new(listener, first_form(&args.planning)?, limits)?;
    writeln!(io::stdout(), "{}", server.address())?;
    terminal::note("open that address in a browser, and press Ctrl-C here when you are done");
    server.run();
    Ok(())
}

fn listen(port: Option<u16>) -> Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    match port {
        Some(port) => bind(port).map_err(|error| {
            CliError::input(format!(
                "cannot listen on port {port}: {error}. Give --port another, or 0 for any free one"
            ))
        }),
        None => bind(DEFAULT_PORT)
            .or_else(|_| bind(0))
            .map_err(|error| CliError::unfinished(format!("cannot listen on any port: {error}"))),
    }
}

/// A mistake in the problem is refused here, as any other command would refuse it.
fn first_form(PlanArgs { problem, .. }: &PlanArgs) -> Result<Form> {
    let is_stated = problem.range.is_some() || problem.costs_file().is_some();
    let input = is_stated.then(|| problem.state()).transpose()?;
    let flags = typed::arguments::<Args>().into_iter().map(|flag| (flag.name, flag.value));
    Form::new(flags.collect(), problem.costs_file().and(input.as_ref()))
}
