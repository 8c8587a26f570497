//! How to probe, as a journal stores it.
//!
//! Old journals must stay readable, so no name here may change.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// How `--ssh` names this machine.
pub const THIS_MACHINE: &str = ":";

/// How to probe, and what to make of it. All of this may change on resuming.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// Empty if the user gives the verdicts.
    pub command: Vec<String>,
    /// The scripts that the command runs, as it names them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scripts: Vec<String>,
    /// The exit statuses, in decimal, that the user has given a meaning.
    pub statuses: BTreeMap<String, Meaning>,
    /// The seconds for which the test may run.
    pub timeout: Option<f64>,
    /// What it means that the test runs longer.
    pub on_timeout: Meaning,
    /// The seconds from SIGTERM to SIGKILL.
    pub kill_after: f64,
    /// Whether an end is probed before an answer may rest on it.
    pub check_ends: bool,
    /// What a worker runs when it moves to another candidate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup: Option<Setup>,
    /// Where a measurement comes from, if the search takes them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub metric: Option<Metric>,
    /// A regular expression that a failure's output must match, or else it is a skip.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure_pattern: Option<String>,
    /// Where probes run, and how many at once.
    #[serde(default, skip_serializing_if = "Placement::is_default")]
    pub workers: Placement,
}

/// What the way in which a test ended says of its candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Meaning {
    /// It passes.
    Good,
    /// It fails.
    Bad,
    /// It cannot be tested.
    Skip,
    /// Nothing, and the search must stop.
    Abort,
}

/// What a worker runs when it moves to another candidate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// A line for `sh -c`.
    pub command: String,
    /// The seconds for which it may run.
    pub timeout: Option<f64>,
}

/// Where a measurement comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Metric {
    /// How long the test takes.
    Time,
    /// A number that the test prints or writes: see [`costsect_input::Selector`].
    Output {
        /// A regular expression that finds it.
        regex: Option<String>,
        /// Its benchmark, in a report that has several.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        name: Option<String>,
        /// The file that holds it, from the test's folder, unless standard output does.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        file: Option<String>,
    },
}

/// Where probes run, and how many at once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Placement {
    /// How many probes run at once, here or on each host.
    pub jobs: usize,
    /// Every host that the search has named. None is ever removed, so each keeps its number.
    pub hosts: Vec<Host>,
    /// The words that call ssh, unless they are just `ssh`.
    pub ssh_command: Vec<String>,
    /// The arguments for `sbatch`, if probes run on Slurm.
    pub slurm: Option<Vec<String>>,
    /// More files to send to each host, in a search that is not of commits.
    pub copies: Vec<String>,
}

/// A machine that is reached over ssh.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Host {
    /// As ssh takes it.
    pub name: String,
    /// As many as `jobs`, if not stated. It is 0 for a host that is no longer used.
    pub jobs: Option<usize>,
}

/// Where one worker runs its probes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// On this machine.
    Local,
    /// On a host.
    Ssh {
        /// Its number, from 1.
        host: u32,
        /// As ssh takes it.
        name: String,
    },
    /// As a Slurm job.
    Slurm,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules {
            command: Vec::new(),
            scripts: Vec::new(),
            statuses: BTreeMap::new(),
            timeout: None,
            on_timeout: Meaning::Abort,
            kill_after: 5.0,
            check_ends: true,
            setup: None,
            metric: None,
            failure_pattern: None,
            workers: Placement::default(),
        }
    }
}

impl Rules {
    /// Whether readings are values rather than verdicts.
    pub fn is_measured(&self) -> bool {
        self.metric.is_some()
    }

    /// What it means that the test ended with `status`, or with none because it ran out of time.
    pub fn meaning_of(&self, status: Option<u8>) -> Meaning {
        let Some(status) = status else { return self.on_timeout };
        self.statuses.get(&status.to_string()).copied().unwrap_or(match status {
            0 => Meaning::Good,
            125 => Meaning::Skip,
            1..=127 => Meaning::Bad,
            _ => Meaning::Abort,
        })
    }

    /// The status of a failure that may mean no more than that a shell could not run the test.
    pub fn doubtful_status(&self, status: Option<u8>) -> Option<u8> {
        let is_remapped = |status: &u8| self.statuses.contains_key(&status.to_string());
        status.filter(|status| matches!(status, 126 | 127) && !is_remapped(status))
    }

    /// How many probes run at once, everywhere together.
    pub fn worker_count(&self) -> usize {
        self.workers.places().len()
    }

    /// Whether a reading under these rules is also one under the `other`.
    pub(crate) fn tests_as(&self, other: &Rules) -> bool {
        let (workers, kill_after, check_ends) =
            (other.workers.clone(), other.kill_after, other.check_ends);
        Rules { workers, kill_after, check_ends, ..self.clone() } == *other
    }

    /// The line that sets a candidate up, if there is one.
    pub fn setup_command(&self) -> Option<&str> {
        self.setup.as_ref().map(|setup| setup.command.as_str())
    }

    /// The file, from the test's folder, to which the test writes its measurement.
    pub(crate) fn report_file(&self) -> Option<&str> {
        match &self.metric {
            Some(Metric::Output { file, .. }) => file.as_deref(),
            Some(Metric::Time) | None => None,
        }
    }

    pub(crate) fn reads_output(&self) -> bool {
        matches!(self.metric, Some(Metric::Output { file: None, .. }))
    }

    /// How long a probe has between SIGTERM and SIGKILL.
    pub fn grace(&self) -> Duration {
        duration(self.kill_after)
    }
}

pub(crate) fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}

impl Default for Placement {
    fn default() -> Placement {
        let (hosts, ssh_command, copies) = Default::default();
        Placement { jobs: 1, hosts, ssh_command, slurm: None, copies }
    }
}

impl Placement {
    /// The most probes at once.
    pub const LIMIT: usize = 1024;

    fn is_default(&self) -> bool {
        *self == Placement::default()
    }

    /// The place of each slot.
    pub fn places(&self) -> Vec<Place> {
        let times = |place, jobs: usize| std::iter::repeat_n(place, jobs.min(Placement::LIMIT));
        let on_hosts = self.all_hosts().zip(&self.hosts);
        let on_hosts: Vec<Place> = on_hosts
            .flat_map(|(place, host)| times(place, host.jobs.unwrap_or(self.jobs)))
            .collect();
        match self.slurm {
            Some(_) => times(Place::Slurm, self.jobs.max(1)).collect(),
            None if on_hosts.is_empty() => times(Place::Local, self.jobs.max(1)).collect(),
            None => on_hosts,
        }
    }

    /// With those that are no longer used.
    pub fn all_hosts(&self) -> impl Iterator<Item = Place> {
        self.hosts.iter().zip(1..).map(|(Host { name, .. }, host)| match name.as_str() {
            THIS_MACHINE => Place::Local,
            _ => Place::Ssh { host, name: name.clone() },
        })
    }
}

impl Place {
    /// A number that stays the same when the search is resumed. This machine is 0.
    pub fn host(&self) -> u32 {
        match self {
            Place::Local => 0,
            Place::Ssh { host, .. } => *host,
            // Above any host's, since a search may move between here, hosts and Slurm.
            Place::Slurm => u32::MAX,
        }
    }

    /// What to call it in a sentence.
    pub fn name(&self) -> &str {
        match self {
            Place::Local => "this machine",
            Place::Ssh { name, .. } => name,
            Place::Slurm => "Slurm",
        }
    }
}
