//! Running a script on a host, through the system's OpenSSH.

use std::fs::{self, Permissions};
use std::io::{self, Cursor, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use crate::runner::client::{Client, when_urgent};
use crate::shell::Script;
use crate::{Reporter, interrupt};

/// The user's `--ssh-command` comes first, and ssh takes the first value that it is given.
const OPTIONS: [&str; 5] = [
    "ConnectTimeout=15",
    "ServerAliveInterval=15",
    "RequestTTY=no",
    "RemoteCommand=none",
    "ClearAllForwardings=yes",
];

/// One login, which many scripts share.
pub struct Connection {
    /// The words that call ssh, with its options.
    ssh: Vec<String>,
    destination: String,
    /// There is none if the login is the user's own.
    socket: Option<PathBuf>,
    /// What every script starts with.
    library: Script,
}

impl Connection {
    /// `search` names the search's folder on the host.
    pub fn new(ssh: &[String], destination: &str, socket: Option<PathBuf>, search: &str) -> Self {
        let sharing = match &socket {
            Some(socket) => {
                let path = format!("ControlPath={}", socket.display());
                vec!["ControlMaster=auto".into(), "ControlPersist=600".into(), path]
            }
            None => vec!["ControlMaster=no".into()],
        };
        let options = OPTIONS.map(String::from).into_iter().chain(sharing);
        let mut ssh = words(ssh);
        ssh.extend(options.flat_map(|option| ["-o".into(), option]));
        let mut library = Script::default();
        library.set("search", search).code(include_str!("host.sh"));
        Connection { ssh, destination: destination.into(), socket, library }
    }

    /// If that takes a password or a look at a new key, ssh may ask at the terminal.
    pub fn log_in(&self, reporter: &Reporter, should_stop: impl Fn() -> bool) -> io::Result<()> {
        static TERMINAL: Mutex<()> = Mutex::new(());
        let Err(error) = self.run(&Script::new("true"), io::empty(), &should_stop) else {
            return Ok(());
        };
        let cause = error.to_string();
        let needs_user = cause.contains("Permission denied") || cause.contains("verification");
        if !needs_user {
            return Err(error);
        }
        let _turn = TERMINAL.lock().unwrap_or_else(PoisonError::into_inner);
        let ask = || {
            let command = self.command(&[&self.destination, "true"]);
            Client::start(command, io::empty(), None)?.finish(&should_stop)?.success()
        };
        reporter.lend_terminal(ask).unwrap_or(Err(error)).map(drop)
    }

    /// Runs a script that must succeed, and gives what it said.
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
        let mut command = self.command(&["-o", "BatchMode=yes", &self.destination, &line]);
        // Ctrl-C must not end the connection through which the probe is to be ended.
        command.process_group(0);
        Client::start(command, Cursor::new(whole).chain(data), Some(stdout))
    }

    pub fn log_out(&self) {
        if let Some(socket) = self.socket.as_ref().filter(|socket| socket.exists()) {
            let command = self.command(&["-O", "exit", &self.destination]);
            let _ = Client::start(command, io::empty(), None).map(|ssh| ssh.finish(when_urgent()));
            let _ = fs::remove_file(socket);
        }
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.ssh[0]);
        command.args(&self.ssh[1..]).args(arguments);
        command
    }
}

/// Whether the user's configuration has left a login open, which may have taken a second factor.
pub fn is_logged_in(ssh: &[String], destination: &str) -> bool {
    let ssh = words(ssh);
    let mut command = Command::new(&ssh[0]);
    command.args(&ssh[1..]).args(["-O", "check", destination]);
    let check = Client::start(command, io::empty(), None);
    check.and_then(|ssh| ssh.finish(interrupt::is_raised)?.success()).is_ok()
}

fn words(ssh: &[String]) -> Vec<String> {
    if ssh.is_empty() { vec!["ssh".into()] } else { ssh.to_vec() }
}

/// What a script replied under `key`.
pub fn reply<'a>(said: &'a str, key: &str) -> Option<&'a str> {
    let mark = format!("costsect-{key} ");
    said.lines().rev().find_map(|line| line.strip_prefix(&mark))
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
