//! The JSON and the journals of earlier releases, which scripts and stored searches rely on.
//!
//! Each file in `golden` has a command, and then what the release that first wrote that version of
//! the journal made of it: its JSON, its exit status and its journal.

use std::fs;
use std::mem::discriminant;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::sandbox::Sandbox;

struct Golden {
    command: String,
    result: Value,
    status: i32,
    journal: String,
}

fn goldens() -> Vec<Golden> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/searches/golden");
    let files = ["v1", "v2"].into_iter().flat_map(|it| fs::read_dir(folder.join(it)).unwrap());
    let goldens = Vec::from_iter(files.map(|file| {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        let parts = Vec::from_iter(text.splitn(4, '\n'));
        Golden {
            command: parts[0].into(),
            result: serde_json::from_str(parts[1]).unwrap(),
            status: parts[2].parse().unwrap(),
            journal: parts[3].into(),
        }
    }));
    assert_eq!(goldens.len(), 16);
    goldens
}

/// Whether `new` has each field that `old` has, with a value of the same type wherever it had one.
fn has_the_fields(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Null, _) => true,
        (Value::Object(old), Value::Object(new)) => {
            old.iter().all(|(field, old)| new.get(field).is_some_and(|it| has_the_fields(old, it)))
        }
        (Value::Array(old), Value::Array(new)) => {
            old.first().is_none_or(|old| new.iter().all(|new| has_the_fields(old, new)))
        }
        _ => discriminant(old) == discriminant(new),
    }
}

fn readings(result: &Value) -> Vec<Value> {
    let probes = result["probes"].as_array().unwrap().iter();
    probes.map(|it| json!([it["candidate"], it["verdict"], it["value"]])).collect()
}

#[test]
fn released_commands_give_the_answers_and_the_fields_that_they_did() {
    for Golden { command, result, status, .. } in goldens() {
        let run = Sandbox::with_history(8).0.shell(&command);
        let new = run.assert_status(status).result();
        assert!(has_the_fields(&result, &new), "{command}\n{result}\n{new}");
        for field in ["status", "first_bad", "candidates"] {
            assert_eq!(new[field], result[field], "{command}");
        }
    }
}

#[test]
fn released_journals_open_whole() {
    for Golden { command, result, journal, .. } in goldens() {
        if journal.is_empty() {
            continue;
        }
        let (sandbox, _) = Sandbox::with_history(8);
        sandbox.write("../j", journal.replace("/project", &sandbox.sh("pwd")));
        let new = sandbox.costsect("status --journal ../j --json").json();
        assert_eq!(readings(&new), readings(&result), "{command}");
        assert_eq!(new["spent"]["cost"], result["spent"]["cost"], "{command}");
        // A later model may want more readings before it gives the same answer.
        if result.get("confidence").is_none() {
            assert_eq!(new["first_bad"], result["first_bad"], "{command}");
            let was_aborted = result["status"] == "failed" && new["status"] == "open";
            assert!(was_aborted || new["status"] == result["status"], "{command}\n{new}");
        }
    }
}
