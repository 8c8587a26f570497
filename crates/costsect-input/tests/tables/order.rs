//! The order of versions.

use costsect_input::{Order, check_oldest_first};

use crate::{list, plan, search};

fn lines(words: &str) -> String {
    words.replace(' ', "\n")
}

#[test]
fn each_scheme_has_its_own_order() {
    for versions in [
        // SemVer
        "1.0.0-0 1.0.0-alpha 1.0.0-alpha.1 1.0.0-alpha.beta 1.0.0-beta.2 1.0.0-beta.11 1.0.0",
        "tool-v0.9.0 tool-v1.0.0-canary.3 tool-v1.0.0-dev tool-v1.0.0+build tool-v1.0.1",
        "0.0.0-next-90f 0.0.0-next-a111 0.0.0-next-a22f 0.0.0-next-a3f 0.1.0",
        // PEP 440
        "0.9 1.0.dev1 1.0.0a1 1.0b2.post3 1.0c1 1.0rc2 1.0 1.0+local 1.0.post1 1.0.1 1!0.1",
        "v1.0.0-rc2 v1.0.0-rc10 v1.0.0",
        // Debian
        "1.0~~ 1.0~rc1 1.0 1.0-1 1.0-1+b1 1.0a-1 1.0.1-1 2.0-1 1:0.1-1",
        "1.0.0-1 1.0.0-1ubuntu1 1.0.0-2 1.0.0-10",
        // None of them
        "OpenSSL_1_0_2 OpenSSL_1_0_2a OpenSSL_1_0_2k OpenSSL_1_0_10",
        "0.9 1.0-SNAPSHOT v1.0 1.0k 1.02 1.10 20240101000000000000000",
    ] {
        let sorted = Vec::from_iter(versions.split(' '));
        for turn in 0..sorted.len() {
            let mut rows = Vec::from_iter(sorted.iter().rev().copied());
            rows.rotate_left(turn);
            let read = list(rows.join("\n")).with(|it| it.order = Some(Order::Version));
            assert_eq!(read.labels(), sorted);
        }
        // Rows that are in their scheme's order already need no word from the user.
        assert_eq!(list(lines(versions)).labels(), sorted);
        check_oldest_first(&sorted.iter().collect()).unwrap();
    }
}

#[test]
fn rows_take_their_prices_along() {
    let sorted = |table| plan(table).with(|it| it.order = Some(Order::Version));
    assert_eq!(sorted("v1.10 last,1\nv1.2 first,2\n").read().0, "v1.2 first=2 v1.10 last=1");
    sorted("1\n2\n").assert_refused(&["no labels"]);
    sorted("1.0.2,1\n1.0.2a,2\n").assert_refused(&["\"1.0.2a\" could come before its release"]);
}

#[test]
fn versions_in_the_order_of_text_are_refused() {
    for tags in ["v1.1 v1.10 v1.2 v2.0", "v2.0 v1.2 v1.10 v1.1", "v1.10 v1.9", "1.0 1.0-rc1 1.1"] {
        list(lines(tags)).assert_refused(&["sorted as text", "ChooseOrder"]);
        search(lines(tags)).assert_refused(&["sorted as text"]);
        let kept = list(lines(tags)).with(|it| it.order = Some(Order::File));
        assert_eq!(kept.labels().join(" "), tags);
    }
    plan("v1 a,1\nv10 b,2\nv2 c,3\n").assert_refused(&["\"v10\" comes before \"v2\""]);
    for tags in ["v1.1 v1.2 v1.10 v2.0", "1.9 2.0 1.10 2.1", "512 256 128 64"] {
        assert_eq!(list(lines(tags)).labels().join(" "), tags);
    }
    assert_eq!(plan("rate,cost\n0.1,1\n0.25,1\n0.5,1\n").label_column("rate").labels().len(), 3);
}

#[test]
fn the_newest_must_not_come_first() {
    let check = |labels: &str| check_oldest_first(&labels.split(' ').collect()).is_ok();
    for labels in ["8.3 8.2 7.0", "v3 v2", "2.1 1.9.1 2.0 1.9 1.8", "2026-03-01 2026-02-28"] {
        assert!(!check(labels), "{labels}");
    }
    for labels in [
        "7.0 8.2 8.3",
        "1.8 2.0 1.9 2.1",
        "512 256 128",
        "2026-02-28T10:00 2026-03-01T09:00",
        "c b a",
        "1.0",
    ] {
        assert!(check(labels), "{labels}");
    }
}
