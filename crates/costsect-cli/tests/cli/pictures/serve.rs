use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use super::run;
use crate::support;

struct Server {
    process: Child,
    host: String,
}

impl Server {
    fn start(flags: &str) -> Server {
        Server::with_input(flags, "")
    }

    fn with_input(flags: &str, input: &str) -> Server {
        let mut command = support::command();
        command.args(["serve", "--port", "0"]).args(flags.split_whitespace());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        process.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let address = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap();
        let port = address.unwrap().strip_prefix("http://127.0.0.1:").unwrap().replace('/', "");
        Server { process, host: format!("127.0.0.1:{port}") }
    }

    /// `HOST` stands for the server's own.
    fn send(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.replace("HOST", &self.host).as_bytes()).unwrap();
        stream
    }

    fn fetch(&self, request: &str) -> String {
        let mut response = String::new();
        self.send(request).read_to_string(&mut response).unwrap();
        response
    }

    fn ask(&self, problem: Value, question: Value) -> Value {
        let response = self.fetch(&post(problem, question));
        serde_json::from_str(response.lines().last().unwrap()).unwrap()
    }

    fn page(&self, problem: Value) -> Value {
        self.ask(problem, json!({ "ask": "page" }))
    }

    fn first_problem(&self) -> Value {
        let page = self.fetch("GET / HTTP/1.1\r\nHost: HOST\r\n\r\n");
        let (_, rest) = page.split_once("id=\"first-problem\">").unwrap();
        serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn post(problem: Value, question: Value) -> String {
    let body = json!({ "problem": problem, "question": question }).to_string();
    let head = "POST /ask HTTP/1.1\r\nHost: HOST\r\nContent-Type: application/json";
    format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

/// Hours of work in reading the prices, where no solver can be asked to stop.
fn endless() -> Value {
    let cost = vec![format!("({})", ["x^0.5"; 30].join("+")); 30].join("+");
    json!({ "range": "16000000", "cost": cost })
}

#[test]
fn only_its_own_page_is_answered() {
    let server = Server::start("");
    let huge = format!("GET /?{} HTTP/1.1\r\nHost: HOST", "x".repeat(3 << 20));
    for (head, status) in [
        ("GET /?range=5 HTTP/1.1\r\nHost: HOST", 200),
        ("GET / HTTP/1.1\r\nHost: HOST\r\nOrigin: http://HOST", 200),
        ("GET / HTTP/1.1\r\nHost: stranger.example", 403),
        ("GET / HTTP/1.1\r\nHost: HOST.stranger.example", 403),
        ("GET / HTTP/1.0", 403),
        ("POST /ask HTTP/1.1\r\nHost: HOST\r\nOrigin: http://stranger.example", 403),
        ("POST /ask HTTP/1.1\r\nHost: HOST\r\nOrigin: null", 403),
        ("POST /ask HTTP/1.1\r\nHost: HOST\r\nContent-Type: text/plain", 400),
        ("POST /ask HTTP/1.1\r\nHost: HOST\r\nContent-Length: 999999999999999", 413),
        ("GET /../Cargo.toml HTTP/1.1\r\nHost: HOST", 404),
        ("hello", 400),
        (&huge, 413),
    ] {
        let response = server.fetch(&format!("{head}\r\n\r\n"));
        assert!(response.starts_with(&format!("HTTP/1.1 {status} ")), "{head:.80}: {response:.80}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn it_listens_on_loopback_only() {
    let server = Server::start("");
    let port: u16 = server.host.split_once(':').unwrap().1.parse().unwrap();
    let listener =
        format!("{:08X}:{port:04X} 00000000:0000 0A", u32::from_ne_bytes([127, 0, 0, 1]));
    // The kernel's list can skip a line if other sockets come and go while it is read.
    assert!((0..20).any(|_| std::fs::read_to_string("/proc/net/tcp").unwrap().contains(&listener)));
}

#[test]
fn a_request_that_never_ends_is_dropped() {
    assert_eq!(Server::start("").fetch("GET / HTTP/1.1\r\nHost: HOST\r\n"), "");
}

#[test]
fn a_request_cannot_name_a_file() {
    let problem = json!({ "source": "table", "costs": "Cargo.toml" });
    assert_eq!(Server::start("").page(problem)["refusal"]["field"], "table");
}

#[test]
fn the_form_starts_with_the_problem_of_the_command_line() {
    for problem in super::KINDS {
        let server = Server::start(problem);
        let html = server.page(server.first_problem())["reply"]["html"].clone();
        let tree = run(&format!("tree {problem}"));
        assert!(html.as_str().unwrap().contains(tree.text().lines().next().unwrap()), "{problem}");
    }
}

#[test]
fn a_table_comes_through_the_form_whatever_its_layout_and_size() {
    for (rows, source) in [(9, "table"), (30_000, "kept")] {
        let row = |row| format!("\"a, \"\"{row}\";{};{}m;{}\n", row % 2, row % 3 + 1, row % 4 + 1);
        let table = format!("name;spare;took;weight\n{}", String::from_iter((0..rows).map(row)));
        let flags = "--costs - --cost-column took --label-column name --objective expected \
                     --feedback pass-fail --fail-cost 2m --method midpoint";
        let server = Server::with_input(flags, &table);
        assert_eq!(server.first_problem()["source"], source);
        let reply = &server.page(server.first_problem())["reply"];
        let tree = super::run_with(&format!("tree --depth 0 {flags}"), &table);
        let headline = tree.text().lines().next().unwrap();
        assert!(reply["html"].as_str().unwrap().replace(',', "").contains(headline), "{reply}");
        assert_eq!(reply["facts"]["labels"]["1"], "a, \"0");
    }
}

#[test]
fn a_mistake_names_its_field_and_no_flag() {
    let server = Server::start("");
    for (field, mut problem) in [
        ("range", json!({ "range": "9..2" })),
        ("range", json!({ "range": "1e19" })),
        ("cost", json!({ "cost": "x+" })),
        ("cost", json!({ "cost": "1/(x-3)" })),
        ("pass-cost", json!({ "feedback": "pass-fail", "pass-cost": "2-x" })),
        ("max-failures", json!({ "feedback": "pass-fail", "max-failures": "few" })),
        ("max-failures", json!({ "feedback": "pass-fail", "max-failures": "0" })),
        ("weight", json!({ "weight": "0" })),
        ("method", json!({ "method": "flat" })),
        ("objective", json!({ "objective": "best" })),
        ("table", json!({ "source": "table", "table": "label,cost\na,1\nb,much" })),
    ] {
        problem.as_object_mut().unwrap().entry("range").or_insert("10".into());
        let outcome = server.page(problem);
        assert_eq!(outcome["refusal"]["field"], field, "{outcome}");
        assert!(!outcome.to_string().contains("--"), "{outcome}");
    }
}

#[test]
fn each_offer_of_a_refusal_or_a_warning_settles_it() {
    let server = Server::start("");
    let offers = |problem: &Value| {
        let outcome = server.page(problem.clone());
        let notice = outcome.get("refusal").unwrap_or(&outcome["reply"]["warnings"][0]);
        assert!(!notice.to_string().contains("--"), "{notice}");
        notice["offers"].as_array().cloned().unwrap_or_default()
    };
    for (field, table) in [
        ("cost-column", "name,build,lint\na,1,7\nb,2,8"),
        ("decimal-mark", "label;cost\na;1,234\nb;2,345"),
        ("order", "label,cost\nv1.1,1\nv1.10,1\nv1.2,1\nv1.3,1"),
        ("feedback", "label,pass_cost,fail_cost\na,1,2\nb,3,4"),
    ] {
        let mut problem = json!({ "source": "table", "table": table });
        let offer = offers(&problem).into_iter().find(|offer| offer["field"] == field);
        for value in offer.expect(field)["values"].as_array().unwrap() {
            problem[field] = value[0].clone();
            assert_eq!(offers(&problem), [] as [Value; 0], "{problem}");
            assert!(server.page(problem.clone())["reply"].is_object(), "{problem}");
        }
    }
}

#[test]
fn a_question_that_makes_no_sense_is_refused() {
    let server = Server::start("");
    for question in [
        json!({ "ask": "riddle" }),
        json!({ "ask": "subtree", "within": { "from": "9", "to": "2" }, "most": 1 }),
        json!({ "ask": "trial", "within": { "from": "1", "to": "5" }, "probe": "9" }),
        json!({ "ask": "prices", "positions": ["11"] }),
        json!({ "ask": "secretCost", "secret": "11" }),
    ] {
        let outcome = server.ask(json!({ "range": "10" }), question);
        let message = outcome["refusal"]["message"].as_str().unwrap_or_else(|| panic!("{outcome}"));
        assert!(!message.contains("ended without"), "{message}");
    }
}

#[test]
fn a_random_secret_has_some_weight() {
    let server = Server::start("");
    let problem = json!({ "range": "1000", "weight": "x==7 or x==900" });
    let draw = |_| server.ask(problem.clone(), json!({ "ask": "secret" }))["reply"].to_string();
    let replies: std::collections::BTreeSet<String> = (0..60).map(draw).collect();
    let secret = |reply: &String| serde_json::from_str::<Value>(reply).unwrap()["secret"].clone();
    assert_eq!(Vec::from_iter(replies.iter().map(secret)), ["7", "900"]);
}

#[test]
fn work_ends_at_the_time_limit() {
    let outcome = Server::start("--time-limit 0.2s").page(endless());
    assert!(outcome["refusal"]["message"].as_str().unwrap().contains("--time-limit"), "{outcome}");
}

#[test]
#[cfg(target_os = "linux")]
fn work_ends_at_the_memory_limit_and_the_server_goes_on() {
    let server = Server::start("--memory 30MB --time-limit 1h");
    let outcome = server.page(json!({ "range": "4000000", "cost": "x%7" }));
    assert!(outcome["refusal"]["message"].as_str().unwrap().contains("--memory"), "{outcome}");
    assert_eq!(server.page(json!({ "range": "10" }))["reply"]["data"]["cost"], "16");
}

#[test]
fn abandoned_work_frees_its_worker() {
    let server = Server::start("--time-limit 1h");
    // More than there are workers.
    for _ in 0..6 {
        let lines = BufReader::new(server.send(&post(endless(), json!({ "ask": "page" })))).lines();
        assert!(lines.map(Result::unwrap).any(|line| line.contains("Working out the prices")));
    }
}

#[test]
fn a_bad_problem_or_a_taken_port_is_refused_at_the_start() {
    run("serve 10 --cost 5-x --port 0").assert_refused(&["--cost"]);
    let server = Server::start("");
    run(&format!("serve --port {}", server.host.split_once(':').unwrap().1))
        .assert_refused(&["cannot listen", "--port"]);
}
