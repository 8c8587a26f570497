//! The flags that say where probes run, and how many at once.

use std::path::{Component, Path};

use costsect_search::runner::Rules;
use costsect_search::statement::rules::{Host, Placement};

use crate::error::{CliError, Result};

const ONE_JOB: &str = "each probe must be exactly one job on the default cluster";
/// The options of `sbatch` that are refused: the letter if there is one, the name, and why.
const REFUSED: &[(Option<char>, &str, &str)] = &[
    (Some('a'), "array", ONE_JOB),
    (Some('M'), "clusters", ONE_JOB),
    (Some('W'), "wait", ONE_JOB),
    (Some('h'), "help", ONE_JOB),
    (Some('V'), "version", ONE_JOB),
    (None, "usage", ONE_JOB),
    (None, "test-only", ONE_JOB),
    (None, "wrap", ONE_JOB),
    (None, "uid", "each probe must be a job of your own"),
    (None, "signal", "a test that Slurm signals would seem to fail"),
];
/// The letters that take no value, so that another may follow in the same word.
const SWITCHES: [char; 5] = ['H', 'O', 'Q', 's', 'v'];

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Several probes at once")]
pub struct WorkerArgs {
    /// Run this many probes at once, each with its number in COSTSECT_SLOT [default: 1]
    #[arg(short, long, value_name = "N", value_parser = parse_jobs)]
    jobs: Option<usize>,

    /// Probe on this host, N at a time; may be repeated. A colon is this machine
    #[arg(long, value_name = "[N/]HOST", value_parser = parse_host)]
    ssh: Vec<Host>,

    /// How to call ssh, such as 'ssh -F my-config'
    #[arg(long, value_name = "CMD", value_parser = parse_words)]
    ssh_command: Option<Words>,

    /// Run each probe as a Slurm job, --jobs at a time
    #[arg(long, conflicts_with = "ssh")]
    slurm: bool,

    /// Arguments for sbatch, such as '-p short -t 30'
    #[arg(long, value_name = "ARGS", value_parser = parse_sbatch_words, allow_hyphen_values = true)]
    slurm_args: Option<Words>,
}

/// For a search that is not of commits, where only a host can lack the user's files.
#[derive(Debug, clap::Args)]
pub struct CopyArgs {
    /// Send this file to each host; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Several probes at once")]
    copy: Vec<String>,
}

#[derive(Clone, Debug)]
struct Words(Vec<String>);

impl WorkerArgs {
    pub fn apply(&self, placement: &mut Placement) -> Result<()> {
        placement.jobs = self.jobs.unwrap_or(placement.jobs);
        if self.slurm || !self.ssh.is_empty() {
            placement.hosts.iter_mut().for_each(|host| host.jobs = Some(0));
            placement.slurm = self.slurm.then(|| placement.slurm.take().unwrap_or_default());
        }
        for host in &self.ssh {
            match placement.hosts.iter_mut().find(|known| known.name == host.name) {
                None => placement.hosts.push(host.clone()),
                Some(known) if known.jobs == Some(0) => known.jobs = host.jobs,
                Some(_) => {
                    let name = &host.name;
                    return Err(CliError::input(format!(
                        "--ssh names {name} twice: for two probes at once there, write 2/{name}"
                    )));
                }
            }
        }
        if let Some(Words(words)) = &self.ssh_command {
            if placement.hosts.is_empty() || words.is_empty() {
                return Err(CliError::input("--ssh-command needs a command, and a host in --ssh"));
            }
            placement.ssh_command.clone_from(words);
        }
        if let Some(Words(words)) = &self.slurm_args {
            let arguments = placement.slurm.as_mut();
            arguments
                .ok_or_else(|| CliError::input("--slurm-args needs --slurm"))?
                .clone_from(words);
        }
        if placement.places().len() > Placement::LIMIT {
            return Err(CliError::input(format!(
                "at most {} probes can run at once, on all hosts together",
                Placement::LIMIT
            )));
        }
        Ok(())
    }
}

impl CopyArgs {
    /// `directory` is where the search runs its command.
    pub fn apply(&self, rules: &mut Rules, directory: &Path) -> Result<()> {
        for file in &self.copy {
            let is_within = Path::new(file)
                .components()
                .all(|step| matches!(step, Component::Normal(_) | Component::CurDir));
            if !is_within || !directory.join(file).is_file() {
                return Err(CliError::input(format!(
                    "--copy: {file} is no file within {}: name one by its path from there",
                    directory.display()
                )));
            }
            if !rules.workers.copies.contains(file) {
                rules.workers.copies.push(file.clone());
            }
        }
        Ok(())
    }
}

fn parse_jobs(text: &str) -> std::result::Result<usize, String> {
    let jobs = text.parse().ok().filter(|jobs| (1..=Placement::LIMIT).contains(jobs));
    jobs.ok_or_else(|| format!("give a number of jobs from 1 to {}", Placement::LIMIT))
}

fn parse_host(text: &str) -> std::result::Result<Host, String> {
    let (jobs, name) = match text.split_once('/') {
        Some((jobs, name)) if !jobs.ends_with(':') => (Some(parse_jobs(jobs)?), name),
        _ => (None, text),
    };
    let is_odd = |c: char| c.is_whitespace() || c.is_control() || c == ',';
    if name.is_empty() || name.starts_with('-') || name.contains(is_odd) {
        return Err("name one host, as in build1 or 4/me@build1. Repeat --ssh for more, and put \
                    options in --ssh-command"
            .into());
    }
    Ok(Host { name: name.into(), jobs })
}

fn parse_words(text: &str) -> std::result::Result<Words, &'static str> {
    shlex::split(text).map(Words).ok_or("a quote is not closed")
}

fn parse_sbatch_words(text: &str) -> std::result::Result<Words, String> {
    let words = parse_words(text)?;
    words.0.iter().try_for_each(|word| check_sbatch_word(word))?;
    // `sbatch` would take a word that follows no flag for the script.
    let before = std::iter::once("").chain(words.0.iter().map(String::as_str));
    let takes_value = |word: &str| word.starts_with('-') && !word.contains('=');
    match words
        .0
        .iter()
        .zip(before)
        .find(|(word, before)| !word.starts_with('-') && !takes_value(before))
    {
        Some((word, _)) => {
            Err(format!("`{word}` follows no flag: give options only, as in '-p short'"))
        }
        None => Ok(words),
    }
}

/// `sbatch` takes any unambiguous start of a long option, and several letters in one word.
fn check_sbatch_word(word: &str) -> std::result::Result<(), String> {
    if word == ":" {
        return Err(format!("{ONE_JOB}, so drop the colon and what follows it"));
    }
    let flag = word.split('=').next().unwrap_or(word);
    let is_meant = |letter: Option<char>, name: &str| match flag.strip_prefix("--") {
        Some(start) => name.starts_with(start),
        None => {
            let letters = flag.strip_prefix('-').unwrap_or_default().trim_start_matches(SWITCHES);
            letter.is_some_and(|letter| letters.starts_with(letter))
        }
    };
    match REFUSED.iter().find(|(letter, name, _)| is_meant(*letter, name)) {
        Some((_, _, why)) => Err(format!("{why}, so drop {flag}")),
        None => Ok(()),
    }
}

#[test]
fn sbatch_options_are_refused_however_they_are_spelled() {
    for line in
        ["--cluster=a", "--clusters a", "-Ma", "-vM a", "--arr=1-2", "-HW", "--test", "-H : -n2"]
    {
        assert!(parse_sbatch_words(line).is_err(), "{line}");
    }
    for line in ["--cluster-constraint=a", "--wait-all-nodes=1", "-pMain", "-Hp all", "-w a -t 5"] {
        assert!(parse_sbatch_words(line).is_ok(), "{line}");
    }
}
