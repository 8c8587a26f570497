//! What a worker tells the page, one line of JSON at a time: progress, and then the outcome.

use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Message {
    Progress { task: &'static str, fraction: Option<f64> },
    Reply(serde_json::Value),
    Refusal(Refusal),
}

#[derive(Clone, Serialize)]
pub struct Refusal {
    pub message: String,
    /// The field of the form that caused it, if any.
    pub field: Option<&'static str>,
}

impl Message {
    pub fn working(task: &'static str) -> Message {
        Message::Progress { task, fraction: None }
    }

    pub fn refusal(message: impl ToString) -> Message {
        Message::Refusal(Refusal { message: message.to_string(), field: None })
    }

    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("every key is a string") + "\n"
    }

    /// Spares the server from parsing a large reply that it only passes on.
    pub fn is_progress(line: &str) -> bool {
        line.starts_with(r#"{"progress":"#)
    }
}
