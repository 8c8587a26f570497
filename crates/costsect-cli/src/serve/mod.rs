//! The page with a live solver behind it.
//!
//! The server itself only checks requests and passes them on. A fixed few workers, which are
//! processes of this same program, do the solving. That is what lets a request's time and memory
//! be bounded in fact: a process can be ended at any moment, where a thread cannot.

mod form;
mod http;
mod message;
mod notice;
mod pool;
pub mod worker;

use std::io::{self, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use askama::Template;
use costsect::Method;
use serde::Deserialize;

pub use form::Form;
pub use pool::Limits;

use crate::error::{CliError, Result};
use crate::render::picture::html;
use crate::render::picture::page::{assets, script_json};
use http::{Refused, Request, Status};
use pool::Pool;

/// A browser keeps six open. More than this are closed unread.
const MAX_CONNECTIONS: usize = 48;

pub struct Server {
    listener: TcpListener,
    /// The allowed `Host` headers. Refusing the others prevents DNS rebinding.
    hosts: [String; 2],
    document: String,
    pool: Pool,
}

/// The form, and the script that fetches the rest.
#[derive(Template)]
#[template(path = "page/live.html")]
struct Document {
    first_problem: String,
    has_kept_table: bool,
}

/// The body of a request to `/ask`.
#[derive(Deserialize)]
struct AskRequest {
    problem: Form,
    question: serde_json::Value,
}

impl Server {
    /// `first` is the problem of an address that states none.
    pub fn new(listener: TcpListener, mut first: Form, limits: Limits) -> Result<Server> {
        let port = match listener.local_addr()?.port() {
            80 => String::new(),
            port => format!(":{port}"),
        };
        let kept_table = first.keep_large_table();
        Ok(Server {
            listener,
            hosts: ["127.0.0.1", "localhost"].map(|name| format!("{name}{port}")),
            document: html(&Document {
                first_problem: script_json(&first),
                has_kept_table: kept_table.is_some(),
            })?,
            pool: Pool::start(limits, kept_table).map_err(|error| {
                CliError::unfinished(format!("cannot start the solver's processes: {error}"))
            })?,
        })
    }

    pub fn address(&self) -> String {
        format!("http://{}/", self.hosts[0])
    }

    /// Serves until the process is ended.
    pub fn run(&self) {
        let open = &AtomicUsize::new(0);
        thread::scope(|scope| {
            for stream in self.listener.incoming().flatten() {
                if open.load(Relaxed) < MAX_CONNECTIONS {
                    open.fetch_add(1, Relaxed);
                    scope.spawn(move || {
                        // Ignore client disconnects.
                        let _ = self.handle(&stream);
                        open.fetch_sub(1, Relaxed);
                    });
                }
            }
        });
    }

    fn handle(&self, mut stream: &TcpStream) -> io::Result<()> {
        match Request::read(stream)?.and_then(|request| self.route(&request)) {
            Ok(None) => {
                http::begin(stream, Status::Ok, "text/html")?;
                stream.write_all(self.document.as_bytes())
            }
            Ok(Some(AskRequest { problem, question })) => {
                http::begin(stream, Status::Ok, "application/x-ndjson")?;
                self.pool.ask(&problem, &question, &mut stream)
            }
            Err(refused) => refused.send(stream),
        }
    }

    /// What a request asks, or nothing if it is for the document.
    fn route(&self, request: &Request) -> std::result::Result<Option<AskRequest>, Refused> {
        let is_ours = |host: &str| self.hosts.iter().any(|ours| ours.eq_ignore_ascii_case(host));
        let is_our_origin = |origin: &str| origin.strip_prefix("http://").is_some_and(is_ours);
        let host: Vec<&str> = request.headers("host").collect();
        if !matches!(host[..], [host] if is_ours(host))
            || !request.headers("origin").all(is_our_origin)
        {
            let why = format!("This server answers only its own page, at {}", self.address());
            return Err(Refused(Status::Forbidden, why));
        }
        // Another site's page cannot send this type without a CORS preflight, which is refused.
        let is_json = request.headers("content-type").any(|it| it.starts_with("application/json"));
        match (request.method.as_str(), request.path.as_str()) {
            ("GET", "/") => Ok(None),
            ("POST", "/ask") if !is_json => Err(Refused::bad("A question must be sent as JSON.")),
            ("POST", "/ask") => serde_json::from_slice(&request.body)
                .map(Some)
                .map_err(|error| Refused::bad(format!("Invalid question: {error}."))),
            _ => Err(Refused(Status::NotFound, format!("The page is at {}", self.address()))),
        }
    }
}
