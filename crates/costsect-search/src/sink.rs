//! How a search tells its caller what it notices. The library prints nothing.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use crate::hint::Message;

/// Takes what a search has to say. It is called from the workers' threads too.
pub trait Sink: Send + Sync {
    /// Something that the user should hear now.
    fn message(&self, level: Level, message: &Message);

    /// The text of `message`, with its hints in the caller's own terms, for a journal or a summary.
    fn describe(&self, message: &Message) -> String {
        message.text.clone()
    }

    /// Whole lines of a probe's output, if the search was asked to show it.
    fn output(&self, _lines: &[u8]) {}

    /// Calls `ask` while another program, such as ssh, may use the terminal. A sink that has no
    /// terminal to lend does not call it.
    fn lend_terminal(&self, _ask: &mut dyn FnMut()) {}
}

/// How much a message matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Worth knowing.
    Note,
    /// Something went wrong that does not change the answer. It is kept for the outcome.
    Warning,
}

/// A handle on a [`Sink`], which also keeps the warnings. The default one only keeps them.
#[derive(Clone, Default)]
pub struct Reporter {
    sink: Option<Arc<dyn Sink>>,
    warnings: Arc<Mutex<Vec<Message>>>,
}

impl Reporter {
    /// Reports to `sink`.
    pub fn new(sink: impl Sink + 'static) -> Reporter {
        Reporter { sink: Some(Arc::new(sink)), ..Reporter::default() }
    }

    /// Sends a [`Level::Note`].
    pub fn note(&self, message: impl Into<Message>) {
        if let Some(sink) = &self.sink {
            sink.message(Level::Note, &message.into());
        }
    }

    /// Sends a [`Level::Warning`], and keeps it.
    pub fn warn(&self, message: impl Into<Message>) {
        let message = message.into();
        if let Some(sink) = &self.sink {
            sink.message(Level::Warning, &message);
        }
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(message);
    }

    /// The warnings so far.
    pub fn warnings(&self) -> Vec<Message> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// See [`Sink::describe`].
    pub fn describe(&self, message: &Message) -> String {
        self.sink.as_ref().map_or_else(|| message.text.clone(), |sink| sink.describe(message))
    }

    /// See [`Sink::output`].
    pub fn output(&self, lines: &[u8]) {
        if let Some(sink) = &self.sink {
            sink.output(lines);
        }
    }

    /// What `ask` returns, unless the sink has no terminal to lend.
    pub fn lend_terminal<T>(&self, mut ask: impl FnMut() -> T) -> Option<T> {
        let mut answer = None;
        self.sink.as_ref()?.lend_terminal(&mut || answer = Some(ask()));
        answer
    }
}

impl fmt::Debug for Reporter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reporter").finish_non_exhaustive()
    }
}
