//! What the slots of one host share: its connections, and what has been sent to it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};
use std::time::Instant;
use std::{fs, io};

use super::connection::{Connection, Destination, reply, socket_folder};
use super::payload::Payload;
use crate::error::{Error, Result};
use crate::hint::RunnerHint;
use crate::journal::log_folder;
use crate::runner::backend::{Failure, POLL_INTERVAL, Task};
use crate::runner::client::when_urgent;
use crate::shell::{Script, Upload};
use crate::statement::rules::{Place, Rules};

/// A server allows 10 sessions on a connection by default, and a slot may need two.
const SLOTS_PER_CONNECTION: usize = 4;

pub struct Host {
    name: String,
    connections: Vec<Connection>,
    sockets: PathBuf,
    /// A file that names the folder of the sockets, for as long as the host has anything of ours.
    record: PathBuf,
    inventory: Mutex<Inventory>,
}

#[derive(Default)]
struct Inventory {
    /// The objects that the host has, once it has been asked.
    receipts: Option<Vec<String>>,
    last_failure: Option<(Instant, String)>,
}

impl Host {
    /// This does not connect yet.
    pub fn new(id: &str, journal: &Path, rules: &Rules, place: &Place) -> Result<Arc<Host>> {
        let record = Host::record(journal, place);
        let earlier = fs::read_to_string(&record).ok();
        let sockets = socket_folder(earlier.as_deref().map(Path::new))
            .map_err(|error| Error::unfinished(format!("cannot write in /tmp: {error}")))?;
        // Hosts may share a home folder. The name ends up in `rm -rf`, so it must be plain.
        let id: String = id.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '-').collect();
        let search = format!("{id}-{}", place.host());
        let slots = rules.workers.places().iter().filter(|&other| other == place).count();
        let destination = Destination::new(&rules.workers.ssh_command, place.name());
        let connect = |number: usize| {
            let is_users = number == 0 && destination.is_logged_in();
            let socket = (!is_users).then(|| sockets.join(number.to_string()));
            Connection::new(&destination, socket, number == 0, &search)
        };
        let connections = (0..slots.div_ceil(SLOTS_PER_CONNECTION).max(1)).map(connect).collect();
        let (name, inventory) = (place.name().into(), Mutex::default());
        Ok(Arc::new(Host { name, connections, sockets, record, inventory }))
    }

    /// Whether an earlier run may have left something on the host.
    pub fn was_used(journal: &Path, place: &Place) -> bool {
        Host::record(journal, place).exists()
    }

    fn record(journal: &Path, place: &Place) -> PathBuf {
        log_folder(journal).join(format!("{}.host", place.host()))
    }

    pub(super) fn connection(&self, slot: usize) -> &Connection {
        &self.connections[slot % self.connections.len()]
    }

    pub(super) fn lost(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::lost(format!("ssh to {} failed: {cause}", self.name))
    }

    /// Sends what the host lacks for this task, and returns the script that checks the candidate out.
    pub(super) fn upload_for(
        &self,
        payload: &Payload,
        task: &Task,
    ) -> std::result::Result<Script, Failure> {
        let asked = Instant::now();
        let mut inventory =
            self.lock_inventory(task).ok_or_else(|| self.lost("it was not waited for"))?;
        let Inventory { receipts: known, last_failure } = &mut *inventory;
        // The slots that waited for a host that is down need not each wait for it again.
        if let Some((_, cause)) = last_failure.as_ref().filter(|(time, _)| *time > asked) {
            return Err(self.lost(cause));
        }
        let mut fail = |error: io::Error| {
            *last_failure = (!task.is_cancelled()).then(|| (Instant::now(), error.to_string()));
            self.lost(error)
        };
        if known.is_none() {
            *known = Some(self.connect(payload, task).map_err(&mut fail)?);
        }
        let candidate = &task.record.candidate;
        let (uploads, checkout) = payload
            .ship(candidate, known.as_deref().unwrap_or_default())
            .map_err(|error| Failure::to_prepare(candidate, error))?;
        // They stay unknown if an upload fails.
        let mut receipts = known.take().unwrap_or_default();
        for upload in uploads {
            receipts.extend(self.send(upload, task).map_err(&mut fail)?);
        }
        *known = Some(receipts);
        Ok(checkout)
    }

    /// After a failure the host may have been restarted, and have lost its files.
    pub(super) fn forget_inventory(&self) {
        if let Ok(mut inventory) = self.inventory.try_lock() {
            inventory.receipts = None;
        }
    }

    fn lock_inventory(&self, task: &Task) -> Option<MutexGuard<'_, Inventory>> {
        while !task.is_cancelled() {
            match self.inventory.try_lock() {
                Ok(inventory) => return Some(inventory),
                Err(TryLockError::Poisoned(poisoned)) => return Some(poisoned.into_inner()),
                Err(TryLockError::WouldBlock) => task.pause(POLL_INTERVAL / 4),
            }
        }
        None
    }

    /// Logs in, sends the user's files, and returns the host's receipts.
    fn connect(&self, payload: &Payload, task: &Task) -> io::Result<Vec<String>> {
        let should_stop = || task.is_cancelled();
        self.connections
            .iter()
            .try_for_each(|connection| connection.log_in(&task.reporter, should_stop))?;
        fs::write(&self.record, self.sockets.as_os_str().as_encoded_bytes())?;
        let output =
            self.connections[0].run(&Script::new("list_receipts"), io::empty(), should_stop)?;
        let receipts = reply(&output, "receipts")
            .ok_or_else(|| io::Error::other("the host did not run a POSIX shell"))?;
        for upload in payload.files()? {
            self.send(upload, task)?;
        }
        Ok(receipts.split_whitespace().map(String::from).collect())
    }

    fn send(&self, mut upload: Upload, task: &Task) -> io::Result<Vec<String>> {
        if !upload.receipts.is_empty() {
            upload.script.code("[ $? = 0 ] && ").call("add_receipts", &upload.receipts);
        }
        self.connection(task.record.slot)
            .run(&upload.script, upload.data, || task.is_cancelled())?;
        Ok(upload.receipts)
    }

    /// Ends whatever still runs there, and removes the search's folder if the search is over.
    pub fn leave(&self, is_over: bool) -> Result<()> {
        if !self.record.exists() {
            return Ok(());
        }
        let script = Script::new(if is_over { "leave over" } else { "leave for-now" });
        self.connections[0].run(&script, io::empty(), when_urgent()).map_err(|error| {
            Error::unfinished(format!(
                "cannot clean up ~/.cache/costsect on {}: {error}",
                self.name
            ))
            .hint(RunnerHint::ResumeToCleanUp)
        })?;
        if is_over {
            let _ = fs::remove_file(&self.record);
        }
        Ok(())
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.connections.iter().for_each(Connection::log_out);
        let _ = fs::remove_dir(&self.sockets);
    }
}
