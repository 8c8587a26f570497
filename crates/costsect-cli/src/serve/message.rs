//! What a worker tells the page, one line of JSON at a time: progress, and then the outcome.

use std::fmt::Display;

use serde::Serialize;

use super::notice::Notice;

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Message {
    Progress { task: &'static str, fraction: Option<f64> },
    Reply(serde_json::Value),
    Refusal(Notice),
}

impl Message {
    pub fn working(task: &'static str) -> Message {
        Message::Progress { task, fraction: None }
    }

    pub fn refusal(message: impl Display) -> Message {
        Message::Refusal(Notice::new(message))
    }

    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("every key is a string") + "\n"
    }

    /// Spares the server from parsing a large reply that it only passes on.
    pub fn is_progress(line: &str) -> bool {
        line.starts_with(r#"{"progress":"#)
    }
}
