//! What the slots of one host share: its connections, and what has been sent to it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};
use std::time::Instant;
use std::{fs, io};

use super::connection::{Connection, is_logged_in, reply, socket_folder};
use super::payload::Payload;
use crate::error::{Error, Result};
use crate::runner::backend::{Failure, POLL_INTERVAL, Task};
use crate::runner::client::when_urgent;
use crate::runner::logs::log_folder;
use crate::shell::{Parcel, Script};
use crate::statement::rules::{Place, Rules};

/// A server allows 10 sessions on a connection by default, and a slot may need two.
const SLOTS_PER_CONNECTION: usize = 4;

pub struct Host {
    name: String,
    connections: Vec<Connection>,
    sockets: PathBuf,
    /// A file that names the folder of the sockets, for as long as the host has anything of ours.
    record: PathBuf,
    stock: Mutex<Stock>,
}

#[derive(Default)]
struct Stock {
    /// The commits that the host has. It is unknown until the host has been greeted.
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
        let connect = |number: usize| {
            let (ssh, name) = (&rules.workers.ssh_command, place.name());
            let is_users = number == 0 && is_logged_in(ssh, name);
            let socket = (!is_users).then(|| sockets.join(number.to_string()));
            Connection::new(ssh, name, socket, &search)
        };
        let connections = (0..slots.div_ceil(SLOTS_PER_CONNECTION).max(1)).map(connect).collect();
        let (name, stock) = (place.name().into(), Mutex::default());
        Ok(Arc::new(Host { name, connections, sockets, record, stock }))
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

    /// Sends what the host lacks for this task, and gives the script that checks the candidate out.
    pub(super) fn supply(
        &self,
        payload: &Payload,
        task: &Task,
    ) -> std::result::Result<Script, Failure> {
        let asked = Instant::now();
        let mut stock = self.take_turn(task).ok_or_else(|| self.lost("it was not waited for"))?;
        // The slots that waited for a host that is down need not each wait for it again.
        if let Some((_, cause)) = stock.last_failure.as_ref().filter(|(time, _)| *time > asked) {
            return Err(self.lost(cause));
        }
        let supplied = (|| {
            let mut receipts = match stock.receipts.take() {
                Some(receipts) => receipts,
                None => self.greet(payload, task)?,
            };
            let shipment = payload.ship(&task.record.candidate, &receipts);
            let checkout = match shipment {
                Ok((parcels, checkout)) => {
                    for parcel in parcels {
                        receipts.extend(self.send(parcel, task)?);
                    }
                    Ok(checkout)
                }
                Err(error) => Err(error),
            };
            stock.receipts = Some(receipts);
            io::Result::Ok(checkout)
        })();
        Ok(supplied.map_err(|error| {
            stock.last_failure =
                (!task.is_cancelled()).then(|| (Instant::now(), error.to_string()));
            self.lost(error)
        })??)
    }

    /// After a failure the host may have been restarted, and have lost its files.
    pub(super) fn doubt(&self) {
        if let Ok(mut stock) = self.stock.try_lock() {
            stock.receipts = None;
        }
    }

    fn take_turn(&self, task: &Task) -> Option<MutexGuard<'_, Stock>> {
        while !task.is_cancelled() {
            match self.stock.try_lock() {
                Ok(stock) => return Some(stock),
                Err(TryLockError::Poisoned(poisoned)) => return Some(poisoned.into_inner()),
                Err(TryLockError::WouldBlock) => task.pause(POLL_INTERVAL / 4),
            }
        }
        None
    }

    fn greet(&self, payload: &Payload, task: &Task) -> io::Result<Vec<String>> {
        let should_stop = || task.is_cancelled();
        self.connections
            .iter()
            .try_for_each(|connection| connection.log_in(&task.reporter, should_stop))?;
        fs::write(&self.record, self.sockets.as_os_str().as_encoded_bytes())?;
        let said = self.connections[0].run(&Script::new("greet"), io::empty(), should_stop)?;
        let receipts = reply(&said, "receipts")
            .ok_or_else(|| io::Error::other("the host did not run a POSIX shell"))?;
        for parcel in payload.files()? {
            self.send(parcel, task)?;
        }
        Ok(receipts.split_whitespace().map(String::from).collect())
    }

    fn send(&self, mut parcel: Parcel, task: &Task) -> io::Result<Vec<String>> {
        if !parcel.receipts.is_empty() {
            parcel.script.code("[ $? = 0 ] && ").call("sign", &parcel.receipts);
        }
        self.connection(task.record.slot)
            .run(&parcel.script, parcel.data, || task.is_cancelled())?;
        Ok(parcel.receipts)
    }

    /// Ends whatever still runs there, and removes the search's folder if the search is over.
    pub fn leave(&self, is_over: bool) -> Result<()> {
        if !self.record.exists() {
            return Ok(());
        }
        let script = Script::new(if is_over { "leave over" } else { "leave for-now" });
        self.connections[0].run(&script, io::empty(), when_urgent()).map_err(|error| {
            Error::unfinished(format!(
                "cannot tidy up in ~/.cache/costsect on {}: {error}. Resume the search to try again",
                self.name
            ))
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
