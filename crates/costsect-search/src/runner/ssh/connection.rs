//! Running a script on a host, through the system's OpenSSH.

use std::fs::{self, Permissions};
use std::io::{self, Cursor, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use crate::runner::client::{Client, WANTS_TERMINAL, when_urgent};
use crate::shell::Script;
use crate::{Reporter, interrupt};

/// What a script cannot run without. The user's own command comes first, and ssh takes the first
/// value that it is given.
const REQUIRED_OPTIONS: [&str; 2] = ["RequestTTY=no", "RemoteCommand=none"];
/// Without these, a host that has gone would be waited for for many minutes. Each has the value
/// that `ssh -G` shows where the user has not set it.
const DEFAULT_TIMEOUTS: [(&str, &str); 2] =
    [("ConnectTimeout", "none"), ("ServerAliveInterval", "0")];
const TIMEOUT_SECONDS: u32 = 15;

/// How to reach a host, by the user's own configuration.
#[derive(Clone)]
pub struct Destination {
    /// The words that call ssh.
    ssh: Vec<String>,
    name: String,
    /// The options for the time-outs that the user has not set.
    timeouts: Vec<String>,
}

/// One login, which many scripts share.
pub struct Connection {
    destination: Destination,
    options: Vec<String>,
    /// There is none if the login is the user's own.
    socket: Option<PathBuf>,
    /// What every script starts with.
    library: Script,
}

impl Destination {
    /// Reads the configuration, without connecting. An empty `ssh` stands for the system's.
    pub fn new(ssh: &[String], name: &str) -> Destination {
        let ssh = if ssh.is_empty() { vec!["ssh".into()] } else { ssh.to_vec() };
        let mut destination = Destination { ssh, name: name.into(), timeouts: Vec::new() };
        let settings = destination.ask(&["-G"]).unwrap_or_default();
        for (key, unset) in DEFAULT_TIMEOUTS {
            let mut lines = settings.lines().filter_map(|line| line.split_once(' '));
            if !lines.any(|(name, value)| name.eq_ignore_ascii_case(key) && value != unset) {
                destination.timeouts.push(format!("{key}={TIMEOUT_SECONDS}"));
            }
        }
        destination
    }

    /// Whether the user has left a login open, which may have taken a second factor.
    pub fn is_logged_in(&self) -> bool {
        self.ask(&["-O", "check"]).is_ok()
    }

    fn ask(&self, flags: &[&str]) -> io::Result<String> {
        let mut command = self.program();
        command.args(flags).arg(&self.name);
        Client::start(command, io::empty(), None)?.finish(interrupt::is_raised)?.success()
    }

    fn program(&self) -> Command {
        let mut command = Command::new(&self.ssh[0]);
        command.args(&self.ssh[1..]);
        command
    }
}

impl Connection {
    /// `search` names the search's folder on the host. Only the first connection to a host has the
    /// user's forwardings, since a port can be forwarded only once.
    pub fn new(
        destination: &Destination,
        socket: Option<PathBuf>,
        is_first: bool,
        search: &str,
    ) -> Connection {
        let mut options = Vec::from(REQUIRED_OPTIONS.map(String::from));
        match &socket {
            Some(socket) => {
                let path = format!("ControlPath={}", socket.display());
                options.extend(["ControlMaster=auto".into(), "ControlPersist=600".into(), path]);
            }
            None => options.push("ControlMaster=no".into()),
        }
        if !is_first {
            options.push("ClearAllForwardings=yes".into());
        }
        let mut library = Script::default();
        library.set("_cs_search", search).code(include_str!("host.sh"));
        Connection { destination: destination.clone(), options, socket, library }
    }

    /// If that takes a password or a look at a new key, ssh may ask at the terminal.
    pub fn log_in(&self, reporter: &Reporter, should_stop: impl Fn() -> bool) -> io::Result<()> {
        static TERMINAL: Mutex<()> = Mutex::new(());
        let Err(error) = self.run(&Script::new("true"), io::empty(), &should_stop) else {
            return Ok(());
        };
        let cause = error.to_string();
        if !["Permission denied", "verification", WANTS_TERMINAL]
            .iter()
            .any(|it| cause.contains(it))
        {
            return Err(error);
        }
        let _turn = TERMINAL.lock().unwrap_or_else(PoisonError::into_inner);
        let ask = || {
            // The time-out for connecting would run while the user types a jump host's password.
            let timeouts = self.destination.timeouts.iter().map(String::as_str);
            let timeouts = timeouts.filter(|option| !option.starts_with("ConnectTimeout"));
            let command = self.command(timeouts, &[&self.destination.name, "true"]);
            Client::start_interactive(command)?.finish(&should_stop)?.success()
        };
        reporter.lend_terminal(ask).unwrap_or(Err(error)).map(drop)
    }

    /// Runs a script that must succeed, and returns its standard error.
    pub fn run(
        &self,
        script: &Script,
        data: impl Read + Send + 'static,
        should_stop: impl Fn() -> bool,
    ) -> io::Result<String> {
        self.start(script, data, Stdio::null())?.finish(should_stop)?.success()
    }

    /// The script comes first on standard input, and then its data. So the user's login shell,
    /// which may be fish or csh, sees only a fixed line that they all read alike.
    pub fn start(
        &self,
        script: &Script,
        data: impl Read + Send + 'static,
        stdout: Stdio,
    ) -> io::Result<Client> {
        // In braces, a script that is cut short does nothing.
        let whole = [b"{\n", self.library.as_bytes(), script.as_bytes(), b"\n}"].concat();
        let line = format!("sh -c 'eval \"$(dd bs=1 count={} 2>/dev/null)\"'", whole.len());
        let options = self.destination.timeouts.iter().map(String::as_str).chain(["BatchMode=yes"]);
        let command = self.command(options, &[&self.destination.name, &line]);
        Client::start(command, Cursor::new(whole).chain(data), Some(stdout))
    }

    pub fn log_out(&self) {
        if let Some(socket) = self.socket.as_ref().filter(|socket| socket.exists()) {
            let command = self.command([], &["-O", "exit", &self.destination.name]);
            let _ = Client::start(command, io::empty(), None).map(|ssh| ssh.finish(when_urgent()));
            let _ = fs::remove_file(socket);
        }
    }

    fn command<'a>(
        &'a self,
        more_options: impl IntoIterator<Item = &'a str>,
        arguments: &[&str],
    ) -> Command {
        let mut command = self.destination.program();
        for option in self.options.iter().map(String::as_str).chain(more_options) {
            command.args(["-o", option]);
        }
        command.args(arguments);
        command
    }
}

/// What a script replied under `key`.
pub fn reply<'a>(output: &'a str, key: &str) -> Option<&'a str> {
    let mark = format!("costsect-{key} ");
    output.lines().rev().find_map(|line| line.strip_prefix(&mark))
}

/// A private folder for sockets: that of an earlier run if it is still there, or a new one.
/// It is in `/tmp`, since the path of a socket must be short.
pub fn socket_folder(earlier: Option<&Path>) -> io::Result<PathBuf> {
    const PREFIX: &str = "/tmp/costsect-ssh-";
    let is_ours = |folder: &&Path| {
        let me = rustix::process::geteuid().as_raw();
        folder.to_str().is_some_and(|folder| folder.starts_with(PREFIX))
            && fs::symlink_metadata(folder)
                .is_ok_and(|it| it.is_dir() && it.uid() == me && it.mode() & 0o077 == 0)
    };
    if let Some(folder) = earlier.filter(is_ours) {
        return Ok(folder.into());
    }
    let mut builder = tempfile::Builder::new();
    builder.prefix(&PREFIX["/tmp/".len()..]).permissions(Permissions::from_mode(0o700));
    Ok(builder.tempdir_in("/tmp")?.keep())
}
