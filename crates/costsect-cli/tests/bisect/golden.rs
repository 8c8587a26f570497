//! The JSON and the journals of the first release, which scripts and stored searches rely on.
//!
//! Each file in `golden` has a command, and then what that release printed and wrote for it.

use serde_json::Value;

use crate::sandbox::Sandbox;

const CASES: [&str; 9] = [
    include_str!("golden/found.txt"),
    include_str!("golden/ambiguous.txt"),
    include_str!("golden/wrong-end.txt"),
    include_str!("golden/aborted.txt"),
    include_str!("golden/amended.txt"),
    include_str!("golden/typed.txt"),
    include_str!("golden/list.txt"),
    include_str!("golden/git.txt"),
    include_str!("golden/dry-run.txt"),
];

/// Fields whose values change from run to run, or are text for people.
const FREE: [&str; 6] = ["seconds", "id", "error", "journal", "directory", "path"];

/// Whether `actual` has all that `golden` has. Only a result may gain fields.
fn keeps(golden: &Value, actual: &Value, may_grow: bool) -> bool {
    match (golden, actual) {
        (Value::Object(golden), Value::Object(actual)) => {
            let is_kept = |(field, old): (&String, &Value)| match actual.get(field) {
                Some(new) if FREE.contains(&field.as_str()) => new.is_number() == old.is_number(),
                Some(new) => keeps(old, new, may_grow),
                None => false,
            };
            (may_grow || golden.len() == actual.len()) && golden.iter().all(is_kept)
        }
        (Value::Array(golden), Value::Array(actual)) => {
            golden.len() == actual.len()
                && golden.iter().zip(actual).all(|(old, new)| keeps(old, new, may_grow))
        }
        _ => golden == actual,
    }
}

#[test]
fn released_commands_print_and_write_what_they_did() {
    for case in CASES {
        let (sandbox, _) = Sandbox::with_history(8);
        let (command, golden) = case.split_once('\n').unwrap();
        let run = sandbox.shell(&format!("{command}; echo $?; cat ../j"));
        let printed = run.stdout.replace(&sandbox.sh("pwd"), "/project");
        assert_eq!(printed.lines().count(), golden.lines().count(), "{command}\n{printed}");
        for (number, (old, new)) in golden.lines().zip(printed.lines()).enumerate() {
            let [old, new] = [old, new].map(|line| serde_json::from_str(line).unwrap());
            assert!(keeps(&old, &new, number == 0), "{command}\n{old}\n{new}");
        }
    }
}
