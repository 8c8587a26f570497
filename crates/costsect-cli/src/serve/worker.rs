//! A worker's own side: it reads orders from standard input, and keeps the last plan that it made.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::mpsc;
use std::{process, thread};

use costsect::Solver;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::Deserialize;
use serde_json::Value;

use super::form::Form;
use super::message::{Message, Refusal};
use crate::render::picture::page::{Lesson, Question};

#[derive(Deserialize)]
struct Order {
    /// Absent if it is the same as before.
    problem: Option<Form>,
    question: Value,
}

/// Works in at most `bytes` of memory, for as long as the server lives.
pub fn run(bytes: u64) -> io::Result<()> {
    lower(Resource::Data, bytes)?;
    lower(Resource::Core, 0)?;
    let (sender, orders) = mpsc::channel();
    thread::spawn(move || {
        let _ = io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
        // The server is gone, and so nobody waits for the work under way.
        process::exit(0);
    });

    let mut lesson = None;
    for line in orders {
        let Order { problem, question } = serde_json::from_str(&line)?;
        drop(line);
        if let Some(problem) = problem {
            // The old plan makes room for the new.
            drop(lesson.take());
            lesson = Some(solve(problem, bytes));
        }
        tell(&match lesson.as_ref().ok_or(io::ErrorKind::InvalidInput)? {
            Ok(lesson) => answer(lesson, question),
            Err(refusal) => Message::Refusal(refusal.clone()),
        });
    }
    Ok(())
}

fn lower(resource: Resource, limit: u64) -> io::Result<()> {
    let limit = Some(getrlimit(resource).current.map_or(limit, |current| current.min(limit)));
    Ok(setrlimit(resource, Rlimit { current: limit, maximum: limit })?)
}

fn solve(problem: Form, bytes: u64) -> Result<Lesson, Refusal> {
    tell(&Message::working("Working out the prices"));
    let percent = AtomicU32::new(0);
    let solver = Solver::new().memory_limit(bytes).watch(move |done| {
        let now = (100.0 * done.fraction()) as u32;
        if percent.swap(now, Relaxed) != now {
            tell(&Message::Progress { task: "Solving", fraction: Some(done.fraction()) });
        }
        ControlFlow::Continue(())
    });
    problem.solve(solver, || tell(&Message::working("Solving")))
}

fn answer(lesson: &Lesson, question: Value) -> Message {
    match serde_json::from_value(question) {
        Ok(question) => {
            tell(&Message::working(match question {
                Question::Scores => "Comparing with midpoint search",
                Question::Figures => "Drawing the charts",
                _ => "Asking the plan",
            }));
            lesson.reply(&question).map_or_else(Message::refusal, Message::Reply)
        }
        Err(error) => Message::refusal(format!("This is no question: {error}.")),
    }
}

fn tell(message: &Message) {
    // If the server is gone, the end of standard input ends this process.
    let _ = io::stdout().write_all(message.to_line().as_bytes());
}
