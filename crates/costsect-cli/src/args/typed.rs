//! A command's arguments as they were typed, to hand on to a form or to another command.

use clap::parser::ValueSource;

/// One argument. A flag that takes no value has the value `true`.
pub struct Typed {
    /// The long flag without its dashes, or the name of a positional argument.
    pub name: String,
    pub value: String,
    words: Vec<String>,
}

/// The arguments of the running command, which are `A`'s and have been parsed once already.
pub fn arguments<A: clap::Args>() -> Vec<Typed> {
    let command = A::augment_args(clap::Command::new("costsect"));
    let matches = command.clone().get_matches_from(std::env::args_os().skip(1));
    let typed = |argument: &clap::Arg| {
        let id = argument.get_id().as_str();
        matches.value_source(id).filter(|&source| source == ValueSource::CommandLine)?;
        let value = matches.get_raw(id)?.next()?.to_string_lossy().into_owned();
        let words = match argument.get_long() {
            Some(flag) if !argument.get_action().takes_values() => vec![format!("--{flag}")],
            Some(flag) if value.len() > 1 && value.starts_with('-') => {
                vec![format!("--{flag}={value}")]
            }
            Some(flag) => vec![format!("--{flag}"), value.clone()],
            None => vec![value.clone()],
        };
        Some(Typed { name: argument.get_long().unwrap_or(id).into(), value, words })
    };
    command.get_arguments().filter_map(typed).collect()
}

/// The arguments as a shell would take them.
pub fn line<'a>(arguments: impl Iterator<Item = &'a Typed>) -> String {
    let words = arguments.flat_map(|argument| &argument.words).map(String::as_str);
    shlex::try_join(words).expect("no argument can hold a NUL")
}
