//! `--help`, which has every flag, and `-h`, which has those that most people need.

use std::fmt::Write;

use clap::{Arg, Command};

/// The headings of the list of commands, each with the first command under it.
const GROUPS: [(&str, &str); 4] = [
    ("solve", "The game and planning"),
    ("run", "Searching"),
    ("start", "Step by step"),
    ("completions", "Setting up"),
];

/// The flags that `-h` shows for the commands that run a search, or start one.
const COMMON_TO_SEARCHES: [(&str, &str); 4] = [
    ("run", "good bad list cost costs setup timeout match flaky metric jobs dry-run json"),
    ("git", "good bad suspect in-place cost costs setup timeout match flaky metric jobs json"),
    ("resume", "undo withdraw skip repo patch timeout bad-status flaky confirm jobs json"),
    ("start", "good bad range list suspect cost costs flaky metric journal json"),
];

/// What `-h` leaves out for any other command, besides the flags that describe a table.
const RARE: &str =
    "pass-cost fail-cost cumulative max-failures method exact memory pay-hit compare trace";

/// How many examples `-h` shows.
const EXAMPLES: usize = 3;

/// The template of the program's own help. Clap cannot put commands under headings.
pub fn template(program: &Command) -> String {
    let heading = program.get_styles().get_header();
    list_commands(program) + &format!("\n{heading}Options:{heading:#}\n{{options}}{{after-help}}")
}

/// What `-h` prints for the command with this name, or else for the whole program, which is built.
pub fn brief(program: Command, name: &str) -> Command {
    let Some(command) = program.find_subcommand(name).cloned() else {
        let closing = "\nTry costsect solve 10, or costsect COMMAND -h. --help says more.\n";
        let template = list_commands(&program) + closing;
        return program.help_template(template);
    };
    let is_shown = |arg: &Arg| !arg.is_hide_set() && is_common(name, arg);
    let hidden = command.get_arguments().filter(|arg| !arg.is_hide_set() && !is_shown(arg)).count();
    if hidden == 0 {
        return command;
    }
    let closing = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let examples = closing.lines().skip_while(|&line| line != "Examples:").take(1 + EXAMPLES);
    let examples = Vec::from_iter(examples).join("\n");
    command.after_help(format!("{examples}\n\n--help has {hidden} more flags.")).mut_args(|arg| {
        let is_hidden = !is_shown(&arg);
        arg.hide(is_hidden).help_heading(None)
    })
}

fn is_common(command: &str, arg: &Arg) -> bool {
    let Some(flag) = arg.get_long().filter(|&flag| flag != "help") else { return true };
    let is_among = |flags: &str| flags.split(' ').any(|it| it == flag);
    match COMMON_TO_SEARCHES.iter().find(|(name, _)| *name == command) {
        Some((_, flags)) => is_among(flags),
        None => arg.get_help_heading() != Some("Table") && !is_among(RARE),
    }
}

fn list_commands(program: &Command) -> String {
    let (heading, literal) =
        (program.get_styles().get_header(), program.get_styles().get_literal());
    let mut text = String::from("{about}\n\n{usage-heading} {usage}\n");
    for command in program.get_subcommands() {
        let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
        if let Some((_, group)) = GROUPS.iter().find(|(first, _)| *first == name) {
            let _ = writeln!(text, "\n{heading}{group}:{heading:#}");
        }
        let _ = writeln!(text, "  {literal}{name:<11}{literal:#}  {about}");
    }
    text
}
