//! Manual pages, made from the same definitions as `--help`.

use std::io::{self, Write};

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, Args, Command};
use clap_mangen::Man;
use costsect::Method;

use crate::error::EXIT_STATUSES;
use crate::planning::PlanArgs;

type Section = fn(&Man, &mut dyn Write) -> io::Result<()>;

const OPENING: [Section; 3] =
    [Man::render_title, Man::render_name_section, Man::render_synopsis_section];

/// One page for the program and all its commands. The options that they share stand once.
pub fn whole(program: &Command) -> io::Result<String> {
    let methods =
        Method::ALL.iter().map(|method| PossibleValue::new(method.name()).help(method.summary()));
    let shared = PlanArgs::augment_args(Command::new("shared"))
        .disable_help_flag(true)
        .mut_arg("method", |arg| arg.value_parser(PossibleValuesParser::new(methods)));
    let is_shared = |arg: &Arg| shared.get_arguments().any(|other| other.get_id() == arg.get_id());

    let mut page = sections(program, &OPENING)? + &description(program) + &examples(program);
    page += ".SH \"PLANNING OPTIONS\"\nEvery command that plans a search takes these.\n";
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
        page += &format!(".SH \"COSTSECT {}\"\n", command.get_name().to_uppercase());
        page += &format!("{}.PP\n{}", verbatim(&usage), prose(command));
        if plans {
            page += ".PP\nIt takes the planning options.\n";
        }
        page += &demoted(&(sections(&own, &[Man::render_options_section])? + &examples(command)));
    }
    page += ".SH \"EXIT STATUS\"\n";
    page.extend(EXIT_STATUSES.map(|(status, meaning)| format!(".TP\n.B {status}\n{meaning}\n")));
    Ok(page)
}

/// A page for one command.
pub fn single(command: &Command) -> io::Result<String> {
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
    let escapes = [
        ("\\", r"\e"),
        ("-", r"\-"),
        ("'", r"\(aq"),
        ("`", r"\(ga"),
        ("^", r"\(ha"),
        ("~", r"\(ti"),
    ];
    let text = escapes.iter().fold(text.to_string(), |text, (from, to)| text.replace(from, to));
    text.lines().map(|line| format!("\\&{line}\n")).collect()
}
