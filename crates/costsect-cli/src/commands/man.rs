use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, Args as _, Command, ValueHint};
use clap_mangen::Man;
use costsect::Method;
use roff::{Roff, bold, roman};

use crate::args::plan::PlanArgs;
use crate::error::{CliError, EXIT_STATUSES, Result};
use crate::terminal;

/// Print the manual page
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  costsect man | man -l -
  costsect man --out-dir ~/.local/share/man/man1")]
pub struct Args {
    /// Write costsect.1, and a page for each command, into this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Output")]
    out_dir: Option<PathBuf>,
}

pub fn run(args: Args, program: Command) -> Result<()> {
    if let Some(folder) = args.out_dir {
        return write_pages(&program, &folder).map_err(|error| {
            CliError::unfinished(format!("cannot write into {}: {error}", folder.display()))
        });
    }
    let mut out = terminal::plain_stdout();
    out.write_all(whole(&program)?.as_bytes())?;
    Ok(out.flush()?)
}

fn write_pages(program: &Command, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    fs::write(folder.join("costsect.1"), whole(program)?)?;
    program.get_subcommands().try_for_each(|command| {
        fs::write(folder.join(format!("costsect-{}.1", command.get_name())), single(command)?)
    })
}

type Section = fn(&Man, &mut dyn Write) -> io::Result<()>;

const OPENING: [Section; 3] =
    [Man::render_title, Man::render_name_section, Man::render_synopsis_section];

/// One page for the program and all its commands. The options that they share stand once.
fn whole(program: &Command) -> io::Result<String> {
    let methods =
        Method::ALL.iter().map(|method| PossibleValue::new(method.name()).help(method.summary()));
    let shared = PlanArgs::augment_args(Command::new("shared"))
        .disable_help_flag(true)
        .mut_arg("method", |arg| arg.value_parser(PossibleValuesParser::new(methods)));
    let is_shared = |arg: &Arg| shared.get_arguments().any(|other| other.get_id() == arg.get_id());

    let mut page = sections(program, &OPENING)? + &description(program) + &examples(program);
    page +=
        &(heading("PLANNING OPTIONS") + &escaped("Every command that plans a search takes these."));
    page += &demoted(&sections(&shared, &[Man::render_options_section])?);
    for command in program.get_subcommands() {
        let plans = command.get_arguments().filter(|arg| is_shared(arg)).count()
            == shared.get_arguments().count();
        let own = command.clone().mut_args(|arg| {
            match arg.get_id() == "help" || (plans && is_shared(&arg)) {
                true => arg.hide(true),
                false => arg,
            }
        });
        let usage = command.clone().render_usage().to_string();
        page += &heading(&format!("COSTSECT {}", command.get_name().to_uppercase()));
        page += &format!("{}.PP\n{}", verbatim(&usage), prose(command));
        if plans {
            page += ".PP\nIt takes the planning options.\n";
        }
        page += &demoted(&(sections(&own, &[Man::render_options_section])? + &examples(command)));
    }
    page += &heading("EXIT STATUS");
    for (status, meaning) in EXIT_STATUSES {
        let (status, meaning) = ([bold(status.to_string())], [roman(meaning)]);
        page += &Roff::new().control("TP", []).text(status).text(meaning).to_roff();
    }
    Ok(page)
}

/// A page for one command.
fn single(command: &Command) -> io::Result<String> {
    Ok(sections(command, &OPENING)?
        + &description(command)
        + &sections(command, &[Man::render_options_section])?
        + &examples(command)
        + ".SH \"SEE ALSO\"\n.BR costsect (1)\n")
}

fn sections(command: &Command, sections: &[Section]) -> io::Result<String> {
    let man = Man::new(command.clone()).source(concat!("costsect ", env!("CARGO_PKG_VERSION")));
    let mut roff = Vec::new();
    sections.iter().try_for_each(|section| section(&man, &mut roff))?;
    Ok(String::from_utf8_lossy(&roff).into())
}

fn heading(title: &str) -> String {
    Roff::new().control("SH", [title]).to_roff()
}

fn demoted(roff: &str) -> String {
    roff.replace(".SH ", ".SS ")
}

fn description(command: &Command) -> String {
    format!(".SH DESCRIPTION\n{}", prose(command))
}

/// The summary, and the notes that `--help` has before its examples.
fn prose(command: &Command) -> String {
    let summary = command.get_about().map(ToString::to_string).unwrap_or_default();
    let text = format!("{}.\n\n{}", summary.trim_end_matches('.'), closing(command).0);
    text.trim().split("\n\n").map(escaped).collect::<Vec<_>>().join(".PP\n")
}

fn examples(command: &Command) -> String {
    format!(".SH EXAMPLES\n{}", verbatim(closing(command).1.trim_matches('\n')))
}

/// The end of `--help`: its notes, and its examples.
fn closing(command: &Command) -> (String, String) {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let (notes, examples) = text.split_once("Examples:").unwrap_or((&text, ""));
    (notes.into(), examples.replace("\n  ", "\n"))
}

fn verbatim(text: &str) -> String {
    format!(".nf\n{}.fi\n", escaped(text))
}

/// Text that roff prints as it stands, so that an example can be pasted into a shell.
fn escaped(text: &str) -> String {
    // The `roff` crate leaves these three to be printed as accents.
    Roff::from(text).render().replace('`', r"\(ga").replace('^', r"\(ha").replace('~', r"\(ti")
}
