//! A saved journal gives back the search that wrote it.

use costsect_bisect::journal::{Contents, Journal, Names};
use costsect_bisect::{
    Candidate, CandidateSet, Candidates, Error, Event, Observation, Reading, Series, Session, Spec,
    Timing, Worker,
};
use serde_json::{Value, json};

fn range(bad: u64) -> Spec {
    Spec::new(Candidates::Range { good: 0, bad })
}

fn resume(journal: &Journal, saved: &str) -> Result<Session, Error> {
    journal.resume(&Contents::parse(saved.as_bytes())?)
}

fn readings(session: &Session) -> Vec<(Candidate, Reading)> {
    session.observations().iter().map(|each| (each.candidate(), each.reading())).collect()
}

#[test]
fn any_events_come_back_as_they_were() {
    let mut random = fastrand::Rng::with_seed(375);
    for _ in 0..300 {
        let (journal, culprit) = (Journal::new(range(40)), random.u64(1..=40));
        let (mut session, mut saved) =
            (Session::new(range(40)).unwrap(), journal.header().unwrap());
        for _ in 0..12 {
            let x = random.u64(1..36);
            let (candidate, worker) = (Candidate::new(x), Worker::new(random.u32(..3)));
            let verdict = if x < culprit { Reading::Pass } else { Reading::Fail };
            let timing = Timing::run(1.0 + random.f64()).after_setup(random.f64());
            let event = match random.u8(..10) {
                0 => Event::Undone,
                1 => Event::Withdrawn(candidate),
                2 => Event::Skipped(CandidateSet::from(candidate..=Candidate::new(x + 4))),
                3 => Event::Cancelled(worker, candidate, timing),
                _ => Observation::new(candidate, verdict).by(worker).timed(timing).into(),
            };
            if session.apply(event.clone()).unwrap_or(false) {
                saved += &journal.line(&event);
            }
        }
        let mut resumed = resume(&journal, &saved).unwrap();
        assert_eq!(readings(&resumed), readings(&session), "{saved}");
        assert_eq!(resumed.spending().unwrap().seconds(), session.spending().unwrap().seconds());
        assert_eq!(resumed.report().unwrap().remaining(), session.report().unwrap().remaining());
    }
}

#[test]
fn a_journal_cut_at_any_byte_loses_only_its_last_line_and_can_be_appended_to() {
    let journal = Journal::new(range(9));
    let line = |x| journal.line(&Observation::new(Candidate::new(x), Reading::Pass).into());
    let whole = journal.header().unwrap() + &line(1) + &line(2);
    for cut in whole.len() - line(2).len()..whole.len() - 1 {
        let repair = Contents::parse(&whole.as_bytes()[..cut]).unwrap().repair();
        let resumed = resume(&journal, &format!("{}{repair}{}", &whole[..cut], line(3))).unwrap();
        assert_eq!(Vec::from_iter(readings(&resumed).iter().map(|it| it.0.get())), [1, 3]);
    }
}

#[test]
fn a_journal_that_would_mislead_is_refused() {
    let journal = Journal::new(range(9));
    let header = journal.header().unwrap();
    let refusal = |saved: &str| resume(&journal, saved).unwrap_err();
    assert!(matches!(refusal(&Journal::new(range(8)).header().unwrap()), Error::OtherCandidates));
    assert!(matches!(refusal("a,b\n"), Error::NotAJournal));
    assert!(matches!(refusal(&header.replace(":3,", ":4,")), Error::Version { version: 4, .. }));
    for line in [r#"{"event":"new"}"#, "{\n{\"event\":\"undo\"}", "7"] {
        assert!(matches!(refusal(&format!("{header}{line}\n")), Error::Damaged { line: 2, .. }));
    }
    let twice = ["a", "b", "a"].map(String::from).into();
    assert!(Journal::labelled(Spec::new(Candidates::List { len: 3 }), twice).is_err());
}

fn header(journal: &Journal) -> Value {
    serde_json::from_str(&journal.header().unwrap()).unwrap()
}

#[test]
fn numbered_rows_are_a_range_whose_costs_are_a_formula_of_their_names() {
    let spec = Spec::new(Candidates::List { len: 5 }).costs(Series::linear(100, 25));
    let journal = Journal::numbered(spec, 2, false).unwrap().with_decimals(2);
    assert_eq!(journal.name(Candidate::new(4)), "-1");
    assert_eq!(journal.find("-1"), Some(Candidate::new(4)));
    let header = header(&journal);
    assert_eq!(["kind", "good", "bad"].map(|it| &header["candidates"][it]), ["scale", "3", "-2"]);
    assert_eq!(header["prices"]["cost"], "1.75 + (-0.25) * x");
}

#[test]
fn settings_are_amended_only_when_they_change() {
    let spec = Spec::new(Candidates::List { len: 2 });
    let plain = Journal::new(spec.clone());
    let priced = Journal::new(spec.costs(Series::list(Candidate::new(1), [3u8, 4])));
    let amend = |journal: &Journal, saved: &str| {
        let record = journal.amendment(&Contents::parse(saved.as_bytes()).unwrap()).unwrap();
        record.map(|record| format!("{record}\n")).unwrap_or_default()
    };
    let saved = plain.header().unwrap();
    assert_eq!(amend(&plain, &saved), "");
    let line = amend(&priced, &saved);
    let fields: Value = serde_json::from_str(&line).unwrap();
    assert_eq!(fields["candidates"]["amounts"], json!({ "cost": ["3", "4"] }));
    assert_eq!(amend(&priced, &(saved + &line)), "");
}
