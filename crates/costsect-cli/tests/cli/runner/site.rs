//! A sandbox whose searches run on a given backend.

use std::fs::File;
use std::ops::Deref;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::outcome::eventually;
use crate::support::repository;
use crate::support::sandbox::Sandbox;
use crate::support::{self, Run};

#[derive(Clone, Copy, PartialEq)]
pub enum Backend {
    Local,
    /// A stand-in for ssh, which runs the line here. The host `down` refuses.
    Shell,
    /// The same stand-in, for a host that has BusyBox's shell and utilities, and no `ps`.
    BusyBox,
    /// For one whose `sh` is ksh93, as on Solaris.
    Ksh,
    /// For one whose `sh` is bash, with no `setsid` and no `%N` in `date`, as on macOS.
    Bsd,
    Sshd,
    /// The stand-in of `slurm_stand_in.sh`.
    Queue,
    Slurm,
}

/// Makes a module with a test for each of these backends, from a function that takes a [`Site`].
macro_rules! on {
    ([$($backend:ident),+], $test:ident) => {
        mod $test {
            $(crate::runner::site::on!($backend, $test);)+
        }
    };
    (all, $test:ident) => { crate::runner::site::on!([local, shell, sshd, slurm], $test); };
    (wrapped, $test:ident) => { crate::runner::site::on!([shell, busybox, ksh, bsd, slurm], $test); };
    (all_shells, $test:ident) => { crate::runner::site::on!([local, shell, busybox, ksh, bsd, sshd, slurm], $test); };
    (remote, $test:ident) => { crate::runner::site::on!([shell, sshd, slurm], $test); };
    (hosts, $test:ident) => { crate::runner::site::on!([shell, sshd], $test); };
    (local, $test:ident) => { crate::runner::site::on!(local = Local, $test); };
    (shell, $test:ident) => { crate::runner::site::on!(shell = Shell, $test); };
    (busybox, $test:ident) => { crate::runner::site::on!(#[ignore = "needs BusyBox"] busybox = BusyBox, $test); };
    (ksh, $test:ident) => { crate::runner::site::on!(#[ignore = "needs ksh93"] ksh = Ksh, $test); };
    (bsd, $test:ident) => { crate::runner::site::on!(#[ignore = "needs Linux's layout"] bsd = Bsd, $test); };
    (queue, $test:ident) => { crate::runner::site::on!(queue = Queue, $test); };
    (sshd, $test:ident) => { crate::runner::site::on!(#[ignore = "needs sshd"] sshd = Sshd, $test); };
    (slurm, $test:ident) => { crate::runner::site::on!(#[ignore = "needs Slurm"] slurm = Slurm, $test); };
    ($(#[$ignore:meta])? $name:ident = $backend:ident, $test:ident) => {
        #[test]
        $(#[$ignore])?
        fn $name() {
            super::$test(crate::runner::site::Site::new(crate::runner::site::Backend::$backend));
        }
    };
}
pub(crate) use on;

/// Shell commands that note their process in `$SANDBOX/held`, and wait while the note is there.
pub const HOLD: &str =
    r#"echo $$ > "$SANDBOX/held"; while [ -e "$SANDBOX/held" ]; do sleep 0.05; done"#;

const STAND_IN: &str = r#"
while [ "$1" = -o ]; do shift 2; done
case $1 in -*) exit 255;; esac
[ ! -d "$SANDBOX/host-bin" ] || PATH=$SANDBOX/host-bin
[ "$1" != down ] || { echo "ssh: connect to host down: Connection refused" >&2; exit 255; }
echo "Welcome, 42"; cd /; sh -c "$2""#;

pub struct Site {
    pub backend: Backend,
    sandbox: Sandbox,
}

impl Deref for Site {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl Site {
    pub fn new(backend: Backend) -> Site {
        let site = Site { backend, sandbox: Sandbox::new() };
        if backend == Backend::Sshd {
            let config = std::env::var("COSTSECT_TEST_SSH_CONFIG").expect("run .ci/engines");
            let variables = "SetEnv SANDBOX=$SANDBOX XDG_CACHE_HOME=$XDG_CACHE_HOME";
            site.script("../ssh", &format!(r#"exec ssh -F {config} -o "{variables}" "$@""#));
        } else {
            site.script("../ssh", STAND_IN);
        }
        let host_programs = match backend {
            Backend::BusyBox => {
                "busybox --install -s .; ln -s $(command -v git) $(command -v perl) .; ln -sf $(command -v timeout) .; rm ps"
            }
            Backend::Ksh => "ln -s /usr/bin/* .; ln -sf ksh93 sh",
            Backend::Bsd => {
                r#"ln -s /usr/bin/* .; ln -sf bash sh; rm setsid date
                echo 'exec /usr/bin/date $(echo "$@" | sed s/%N/N/)' > date; chmod +x date"#
            }
            Backend::Queue => {
                site.script("../bin/sbatch", include_str!("slurm_stand_in.sh"));
                site.sh("cd ../bin; ln -s sbatch squeue; ln -s sbatch scancel");
                return site;
            }
            Backend::Local | Backend::Shell | Backend::Sshd | Backend::Slurm => return site,
        };
        site.sh(&format!("mkdir ../host-bin; cd ../host-bin; {host_programs}"));
        site
    }

    /// A straight history from commit 0 to `last`, with each one's number in the file `n`.
    pub fn history(&self, last: usize) -> Vec<String> {
        repository::build(self, &repository::straight(last))
    }

    /// The flag that makes `--ssh` reach this site's hosts.
    pub fn ssh_command(&self) -> String {
        format!("--ssh-command {}", self.path("../ssh").display())
    }

    /// Runs `costsect` with `BACKEND` in the line replaced by the backend's flags, and a journal.
    #[track_caller]
    pub fn search(&self, line: &str) -> Run {
        let run = support::run(&mut self.prepare(line), "");
        assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
        run
    }

    pub fn start(&self, line: &str) -> Search<'_> {
        let file = |name| File::create(self.path(name)).unwrap();
        let mut command = self.prepare(line);
        command.stdin(Stdio::null()).stdout(file("../stdout")).stderr(file("../stderr"));
        Search { site: self, child: command.spawn().unwrap() }
    }

    /// Starts a search, and returns once its test has come to [`HOLD`].
    pub fn start_until_held(&self, line: &str) -> Search<'_> {
        let search = self.start(line);
        eventually(|| self.read("../held").ends_with('\n'));
        search
    }

    /// The lines of the journal that record a probe.
    pub fn recorded(&self) -> Vec<Value> {
        let lines = self.read("../j");
        let lines = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        lines.filter(|line| line["event"] == "probe").collect()
    }

    pub fn release(&self) {
        self.sh("rm ../held");
    }

    #[track_caller]
    pub fn assert_nothing_is_left(&self) {
        let left =
            "ls -A ../cache/costsect 2>/dev/null || :; ls ../j.logs | grep -v '[.]log$' || :";
        assert_eq!(self.sh(left), "");
        assert_eq!(self.slurm_jobs(), "");
        assert_eq!(self.sh("find .. -name .git -type f -path '*/costsect/*'"), "");
    }

    /// The numbers of this site's jobs that have not ended.
    pub fn slurm_jobs(&self) -> String {
        if self.backend != Backend::Slurm {
            return String::new();
        }
        let root = self.path("..").canonicalize().unwrap();
        self.slurm(&format!("squeue -h -o '%i %Z' | grep ' {}/' | cut -d ' ' -f 1", root.display()))
    }

    pub fn slurm(&self, script: &str) -> String {
        let config = std::env::var("SLURM_CONF").expect("run .ci/engines");
        self.sh(&format!("export SLURM_CONF={config}; {script}"))
    }

    pub fn flags(&self) -> String {
        match self.backend {
            Backend::Local => String::new(),
            Backend::Shell | Backend::BusyBox | Backend::Ksh | Backend::Bsd | Backend::Sshd => {
                format!("--ssh one {}", self.ssh_command())
            }
            Backend::Queue | Backend::Slurm => "--slurm".into(),
        }
    }

    /// A program that can reach the backend. It finds the programs in `../bin` before any others.
    pub fn program(&self, name: &str) -> Command {
        let root = self.path("..").canonicalize().unwrap();
        let mut command = self.command(name);
        let path = command.get_envs().find_map(|(name, value)| value.filter(|_| name == "PATH"));
        command.env("PATH", format!("{}/bin:{}", root.display(), path.unwrap().display()));
        command.env("SANDBOX", &root).env("XDG_CACHE_HOME", root.join("cache"));
        if self.backend == Backend::Slurm {
            command.env("SLURM_CONF", std::env::var("SLURM_CONF").expect("run .ci/engines"));
        }
        command
    }

    fn prepare(&self, line: &str) -> Command {
        // These tests count and hold probes, so a plain search does not repeat any.
        let is_plain =
            !["--fl", "--fail", "--metric", "--confirm"].iter().any(|flag| line.contains(flag));
        let confirm = if is_plain { "--confirm 0" } else { "" };
        let line =
            line.replace("BACKEND", &format!("{} {confirm} --journal ../j --json", self.flags()));
        let mut command = self.program(env!("CARGO_BIN_EXE_costsect"));
        command.args(shlex::split(&line).unwrap());
        command
    }
}

pub struct Search<'a> {
    site: &'a Site,
    child: Child,
}

impl Search<'_> {
    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn finish(mut self) -> Run {
        let status = self.child.wait().unwrap().code();
        Run { status, stdout: self.site.read("../stdout"), stderr: self.site.read("../stderr") }
    }

    pub fn end_with(self, signal: Signal) -> Run {
        self.signal(signal);
        self.finish()
    }
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Run {
    pub fn probes(&self) -> Vec<Value> {
        self.result()["probes"].as_array().unwrap().clone()
    }
}

impl Sandbox {
    /// Whether the process whose number is in the file still runs.
    pub fn is_alive(&self, pid_file: &str) -> bool {
        let pid = self.read(pid_file).trim().parse::<u32>().unwrap();
        !matches!(
            self.sh(&format!("ps -o stat= -p {pid} || true")).chars().next(),
            None | Some('Z')
        )
    }
}
