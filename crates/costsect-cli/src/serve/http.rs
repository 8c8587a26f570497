//! One request and one response on each connection.
//!
//! `httparse` reads the request. The rest is here because the small server crates put no bound on
//! the size of a request's head, or on the time that it takes to arrive.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

/// The address holds the problem, with its table, and a browser's can be this long.
const MAX_HEAD_BYTES: u64 = 2 << 20;
const MAX_BODY_BYTES: u64 = 1 << 20;
const MAX_HEADERS: usize = 64;
/// How long a request may take to arrive, and a part of a response to be taken.
const TIMEOUT: Duration = Duration::from_secs(10);

const FIXED_HEADERS: &str = "\
Connection: close\r\n\
Cache-Control: no-store\r\n\
Content-Security-Policy: frame-ancestors 'none'\r\n\
Cross-Origin-Resource-Policy: same-origin\r\n\
Referrer-Policy: strict-origin\r\n\
X-Content-Type-Options: nosniff\r\n";

#[derive(Clone, Copy)]
pub enum Status {
    Ok,
    BadRequest,
    Forbidden,
    NotFound,
    TooLarge,
}

pub struct Request {
    pub method: String,
    /// Without the query.
    pub path: String,
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

/// A status, and the reason for it.
pub struct Refused(pub Status, pub String);

/// A connection that fails once its time is up, however slowly the bytes arrive.
struct Timed<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Timed<'_> {
    fn new(stream: &TcpStream) -> Timed<'_> {
        Timed { stream, deadline: Instant::now() + TIMEOUT }
    }
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.checked_duration_since(Instant::now());
        self.stream.set_read_timeout(Some(left.ok_or(io::ErrorKind::TimedOut)?))?;
        self.stream.read(buffer)
    }
}

impl Request {
    pub fn read(stream: &TcpStream) -> io::Result<Result<Request, Refused>> {
        let too_large = || {
            let why = "This is too large to send: start costsect serve with --costs FILE instead.";
            Ok(Err(Refused(Status::TooLarge, why.into())))
        };
        let mut reader = BufReader::new(Timed::new(stream)).take(MAX_HEAD_BYTES);
        let mut head = Vec::new();
        while !(head.ends_with(b"\n\r\n") || head.ends_with(b"\n\n")) {
            match reader.read_until(b'\n', &mut head)? {
                0 if reader.limit() == 0 => return too_large(),
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                _ => {}
            }
        }
        let Some(mut request) = Request::parse(&head) else {
            return Ok(Err(Refused::bad("Invalid HTTP request.")));
        };
        let length = request.headers("content-length").next().map_or(Ok(0), str::parse::<u64>);
        match length {
            Ok(length @ ..=MAX_BODY_BYTES) => reader.set_limit(length),
            _ => return too_large(),
        }
        reader.read_to_end(&mut request.body)?;
        Ok(Ok(request))
    }

    fn parse(head: &[u8]) -> Option<Request> {
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut parsed = httparse::Request::new(&mut headers);
        parsed.parse(head).ok().filter(httparse::Status::is_complete)?;
        let owned = |header: &httparse::Header| {
            (header.name.to_ascii_lowercase(), String::from_utf8_lossy(header.value).into())
        };
        Some(Request {
            method: parsed.method?.into(),
            path: parsed.path?.split('?').next()?.into(),
            headers: parsed.headers.iter().map(owned).collect(),
            body: Vec::new(),
        })
    }

    /// The values of a header, whose name is in lower case.
    pub fn headers(&self, name: &str) -> impl Iterator<Item = &str> {
        self.headers.iter().filter(move |header| header.0 == name).map(|header| header.1.as_str())
    }
}

impl Refused {
    pub fn bad(why: impl Into<String>) -> Refused {
        Refused(Status::BadRequest, why.into())
    }

    pub fn send(self, mut stream: &TcpStream) -> io::Result<()> {
        begin(stream, self.0, "text/plain")?;
        writeln!(stream, "{}", self.1)?;
        // Closing with bytes unread would reset the connection, and the reason would be lost.
        stream.shutdown(Shutdown::Write)?;
        io::copy(&mut Timed::new(stream), &mut io::sink()).map(drop)
    }
}

/// Writes the head of a response. Its body follows, and ends when the connection is closed.
pub fn begin(mut stream: &TcpStream, status: Status, kind: &str) -> io::Result<()> {
    let status = match status {
        Status::Ok => "200 OK",
        Status::BadRequest => "400 Bad Request",
        Status::Forbidden => "403 Forbidden",
        Status::NotFound => "404 Not Found",
        Status::TooLarge => "413 Content Too Large",
    };
    stream.set_write_timeout(Some(TIMEOUT))?;
    stream.set_nodelay(true)?;
    let head =
        format!("HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\n{FIXED_HEADERS}\r\n");
    stream.write_all(head.as_bytes())
}
