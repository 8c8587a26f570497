//! A worker process: reads requests from standard input, and caches its last plan.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::mpsc;
use std::{process, thread};

use costsect::Solver;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::Deserialize;
use serde_json::{Value, json};

use super::form::{Form, Solved};
use super::message::Message;
use super::notice::Notice;
use crate::render::picture::page::{self, Question};

#[derive(Deserialize)]
struct WorkerRequest {
    /// Absent if it is the same as before.
    problem: Option<Form>,
    question: Value,
}

/// Works in at most `bytes` of memory, for as long as the server lives.
pub fn run(bytes: u64) -> io::Result<()> {
    lower_limit(Resource::Data, bytes);
    lower_limit(Resource::Core, 0);
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        let _ = io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
        // The server has exited, so abandon the current work.
        process::exit(0);
    });

    let mut solved = None;
    for line in requests {
        let WorkerRequest { problem, question } = serde_json::from_str(&line)?;
        drop(line);
        if let Some(problem) = problem {
            // Free the old plan before solving, to stay within the memory limit.
            drop(solved.take());
            solved = Some(solve(problem, bytes));
        }
        send(&match solved.as_ref().ok_or(io::ErrorKind::InvalidInput)? {
            Ok(solved) => answer(solved, question),
            Err(refusal) => Message::Refusal(refusal.clone()),
        });
    }
    Ok(())
}

/// Ignores a refusal, as macOS gives for memory. The solver's own limit still holds.
fn lower_limit(resource: Resource, limit: u64) {
    let limit = Some(getrlimit(resource).current.map_or(limit, |current| current.min(limit)));
    let _ = setrlimit(resource, Rlimit { current: limit, maximum: limit });
}

fn solve(problem: Form, bytes: u64) -> Result<Solved, Notice> {
    send(&Message::working("Working out the prices"));
    let percent = AtomicU32::new(0);
    let solver = Solver::new().memory_limit(bytes).watch(move |done| {
        let now = (100.0 * done.fraction()) as u32;
        if percent.swap(now, Relaxed) != now {
            send(&Message::Progress { task: "Solving", fraction: Some(done.fraction()) });
        }
        ControlFlow::Continue(())
    });
    problem.solve(solver, || send(&Message::working("Solving")))
}

fn answer(Solved { model, warnings }: &Solved, question: Value) -> Message {
    match serde_json::from_value(question) {
        Ok(question) => {
            send(&Message::working(match question {
                Question::Scores => "Comparing with the baseline",
                Question::Figures => "Drawing the charts",
                _ => "Asking the plan",
            }));
            page::reply(model, &question).map_or_else(Message::refusal, |mut reply| {
                reply["warnings"] = json!(warnings);
                Message::Reply(reply)
            })
        }
        Err(error) => Message::refusal(format!("Invalid question: {error}.")),
    }
}

fn send(message: &Message) {
    // If the server is gone, the end of standard input ends this process.
    let _ = io::stdout().write_all(message.to_line().as_bytes());
}
