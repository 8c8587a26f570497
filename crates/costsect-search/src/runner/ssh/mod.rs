//! Probes on other hosts, which need only a POSIX shell.
//!
//! A job runs there on its own, and writes to files. So when a connection drops, or the search is
//! killed, another connection can reattach to the job.

mod connection;
mod host;
mod payload;

use std::io::{self, Cursor};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use host::Host;
pub use payload::{Payload, WORKTREE};

use super::backend::{Attempt, Backend, Failure, POLL_INTERVAL, Run, Task};
use super::client::when_urgent;
use super::output::Output;
use super::wrapper;
use crate::error::Result;
use crate::interrupt;
use crate::shell::Script;
use connection::reply;

/// How often in a row a job is reattached to, after waits of 0, 1, 2 and more seconds.
const MAX_RECONNECTIONS: u32 = 3;
/// A connection that lasted this long starts the count afresh.
const STEADY: Duration = Duration::from_secs(60);

pub struct Ssh {
    host: Arc<Host>,
    payload: Arc<Payload>,
}

impl Ssh {
    pub fn new(host: Arc<Host>, payload: Arc<Payload>) -> Ssh {
        Ssh { host, payload }
    }

    /// The script that calls one of `host.sh`'s functions on the task's job.
    fn on_job(task: &Task, function: &'static str, arguments: &[String]) -> Script {
        let mut script = Script::default();
        let job = [task.record.slot.to_string(), task.record.job.clone()];
        script.call("choose_job", &job).call(function, arguments);
        script
    }

    /// Starts the job if `program` is given, and follows it to its end.
    fn follow_to_end(&self, task: &mut Task, mut program: Option<Vec<u8>>) -> Attempt {
        let mut reconnections = 0;
        loop {
            let began = Instant::now();
            let error = match self.follow(task, program.take()) {
                Ok((replies, stdout)) => return self.read(task, &replies, stdout),
                Err(error) => error,
            };
            reconnections = if began.elapsed() > STEADY { 0 } else { reconnections };
            if reconnections == MAX_RECONNECTIONS || interrupt::is_urgent() {
                return Err(self.host.lost(error));
            }
            task.pause(Duration::from_secs(reconnections.into()));
            reconnections +=
                if task.is_cancelled() { MAX_RECONNECTIONS - reconnections } else { 1 };
        }
    }

    /// Returns the host's replies, and the end of what it sent to standard output.
    fn follow(&self, task: &mut Task, program: Option<Vec<u8>>) -> io::Result<(String, Vec<u8>)> {
        let connection = self.host.connection(task.record.slot);
        let kept = task.max_report_size().to_string();
        let script = match &program {
            Some(program) => Ssh::on_job(task, "start", &[program.len().to_string(), kept]),
            None => Ssh::on_job(task, "attach", &[kept]),
        };
        task.log.restart(&wrapper::marker(task));
        let mut output = Output::new(task.max_report_size());
        let stdout = output.pipe(task.record.rules.is_measured())?;
        let data = Cursor::new(program.unwrap_or_default());
        let mut client = connection.start(&script, data, stdout.into())?;
        let (should_stop, mut flags_sent) = (when_urgent(), 0);
        loop {
            output.relay(
                &mut task.log,
                if output.is_closed() { POLL_INTERVAL / 10 } else { POLL_INTERVAL },
            );
            if let Some(reply) = client.reply()? {
                return Ok((reply.success()?, output.finish(&mut task.log)));
            }
            let flags = usize::from(task.is_cancelled()) + usize::from(interrupt::is_urgent());
            if flags > flags_sent {
                let script = Ssh::on_job(task, "cancel", &["cancel".into(), "now".into()][..flags]);
                connection.run(&script, io::empty(), &should_stop)?;
                flags_sent = flags;
            }
            if should_stop() {
                return Err(io::Error::other("it was not waited for"));
            }
        }
    }

    fn read(&self, task: &Task, replies: &str, mut stream: Vec<u8>) -> Attempt {
        let Some(result) = reply(replies, "result") else {
            let name = task.record.place().name().to_owned();
            return Err(Failure::lost(format!("on {name}, the probe ended without a result")));
        };
        let length = reply(replies, "stdout").and_then(|length| length.parse().ok()).unwrap_or(0);
        wrapper::read_result(result, task, stream.split_off(stream.len().saturating_sub(length)))
    }
}

impl Backend for Ssh {
    fn run(&mut self, task: &mut Task) -> Attempt {
        let checkout =
            match task.is_move.then(|| self.host.upload_for(&self.payload, task)).transpose() {
                _ if task.is_cancelled() => return Ok(Run::default()),
                checkout => checkout?,
            };
        let mut opening = self.payload.opening(&task.record.candidate, checkout.as_ref());
        if let Some(prefix) = &task.prefix {
            opening.code("printf %s ").word(prefix).code(" >\"$_cs_job/prefix\" || exit\n");
        }
        let program = wrapper::script(task, &opening).as_bytes().to_vec();
        self.follow_to_end(task, Some(program)).inspect_err(|_| self.host.forget_inventory())
    }

    fn adopt(&mut self, task: &mut Task) -> Attempt {
        let connection = self.host.connection(task.record.slot);
        connection
            .log_in(&task.reporter, interrupt::is_raised)
            .map_err(|error| self.host.lost(error))?;
        self.follow_to_end(task, None)
    }

    /// The last slot to leave cleans up for all.
    fn leave(self: Box<Self>, is_over: bool) -> Result<()> {
        Arc::into_inner(self.host).map_or(Ok(()), |host| host.leave(is_over))
    }
}
