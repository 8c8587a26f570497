//! What the verdicts so far prove.

use super::remaining::Remaining;
use super::suspects::ByVerdict;
use crate::evidence::Evidence;
use crate::{Candidate, Candidates, End, Error, Graph, Observation, Reading, Result, Role, Spec};

pub(super) struct Verdicts<'a> {
    pub candidates: &'a Candidates,
    pub evidence: &'a Evidence,
    /// An end whose claim a verdict has refuted.
    pub wrong_end: Option<End>,
    /// Verdicts that refute an end are left out of these two, so some answer always fits them.
    pub passed: Vec<Candidate>,
    pub failed: Vec<Candidate>,
    pub remaining: Remaining<'a>,
}

impl<'a> Verdicts<'a> {
    pub fn new(candidates: &'a Candidates, evidence: &'a Evidence) -> Verdicts<'a> {
        Verdicts::of(candidates, evidence, &Claims::new(candidates), None)
    }

    /// Whether `new` is news. Fails if no answer would fit it and the earlier verdicts.
    pub fn admit(candidates: &Candidates, evidence: &Evidence, new: &Observation) -> Result<bool> {
        let Observation { candidate, reading, .. } = *new;
        let is_repeat = |each: &Observation| (each.candidate, each.reading) == (candidate, reading);
        let earlier = last_reading(evidence, candidate);
        if evidence.observations().iter().any(is_repeat) {
            return Ok(false);
        } else if reading == Reading::Skip {
            return Ok(earlier.is_none());
        }
        let claims = Claims::new(candidates);
        claims.check(evidence, new)?;
        if claims.refuted_by(new).is_some() {
            return Ok(true);
        } else if matches!(earlier, Some(Reading::Pass | Reading::Fail)) {
            return Err(Error::Contradiction { passed: candidate, failed: candidate });
        }

        let verdicts = Verdicts::of(candidates, evidence, &claims, Some(new));
        match &verdicts.remaining {
            Remaining::Ranks(_, ranks) if !ranks.is_empty() => Ok(true),
            Remaining::Commits(_, suspects) if suspects.contains(&true) => Ok(true),
            Remaining::Ranks(line, ranks) => {
                let [passed, failed] =
                    [ranks.start() - 1, *ranks.end()].map(|it| line.candidate(it));
                Err(Error::Contradiction { passed, failed })
            }
            Remaining::Commits(graph, _) => Err(verdicts.contradiction(graph, new)),
        }
    }

    /// As they would be with a `new` observation.
    fn of(
        candidates: &'a Candidates,
        evidence: &'a Evidence,
        claims: &Claims,
        new: Option<&Observation>,
    ) -> Verdicts<'a> {
        let (mut passed, mut failed, mut refuted) = (Vec::new(), Vec::new(), Vec::new());
        for observation in evidence.observations().iter().chain(new) {
            match (claims.refuted_by(observation), observation.reading) {
                (Some(end), _) => refuted.push(end),
                (None, Reading::Pass) => passed.push(observation.candidate),
                (None, Reading::Fail) => failed.push(observation.candidate),
                (None, _) => {}
            }
        }
        let wrong_end = claims.ends.iter().copied().find(|end| refuted.contains(end));
        let remaining = Remaining::new(candidates, &passed, &failed);
        Verdicts { candidates, evidence, wrong_end, passed, failed, remaining }
    }

    /// The last verdict on `candidate`, or else whether it is skipped.
    pub fn reading(&self, candidate: Candidate) -> Option<Reading> {
        last_reading(self.evidence, candidate)
    }

    /// How many more probes may fail, if that is capped.
    pub fn spare_failures(&self, spec: &Spec) -> Option<u32> {
        let failures = self.failed.len().try_into().unwrap_or(u32::MAX);
        spec.max_failures.map(|most| most.saturating_sub(failures))
    }

    /// Whether this is an open range in which nothing has failed.
    pub fn is_unbounded(&self) -> bool {
        matches!(self.candidates, Candidates::Open { .. }) && self.failed.is_empty()
    }

    /// On a graph it may take several verdicts to rule out every answer. This names the new one,
    /// and an earlier one that is as directly opposed to it as any.
    fn contradiction(&self, graph: &Graph, new: &Observation) -> Error {
        let end = |is_bad| {
            let mut ends = graph.ends().into_iter();
            ends.find(|end| (end.role == Role::Bad) == is_bad).map(End::candidate)
        };
        let ancestors = graph.ancestors([new.candidate]);
        if new.reading == Reading::Pass {
            let direct = self.failed.iter().rfind(|failed| ancestors[failed.index()]);
            let failed = direct.or(self.failed.last()).copied().or(end(true));
            let failed = failed.unwrap_or(new.candidate);
            return Error::Contradiction { passed: new.candidate, failed };
        }
        let (descendants, suspects) = (graph.descendants(new.candidate), graph.suspects());
        let direct = self.passed.iter().rfind(|passed| descendants[passed.index()]);
        let shares_a_suspect = |&&passed: &&Candidate| {
            let cleared = graph.ancestors([passed]);
            (0..graph.len()).any(|at| cleared[at] && ancestors[at] && suspects[at])
        };
        let passed = direct.or_else(|| self.passed.iter().rfind(shares_a_suspect)).copied();
        let passed = passed.or(end(false)).unwrap_or(new.candidate);
        Error::Contradiction { passed, failed: new.candidate }
    }
}

fn last_reading(evidence: &Evidence, candidate: Candidate) -> Option<Reading> {
    let mut own = evidence.observations().iter().filter(|each| each.candidate == candidate);
    let verdict = own.rfind(|each| each.reading != Reading::Skip).map(|each| each.reading);
    verdict.or(evidence.skips().contains(candidate).then_some(Reading::Skip))
}

/// What the ends claim, of themselves and on a graph of their relatives.
struct Claims<'a> {
    ends: Vec<End>,
    /// A graph, and for each of its commits whether the ends imply that it passes, or fails.
    implied: Option<(&'a Graph, ByVerdict<Vec<bool>>)>,
}

impl<'a> Claims<'a> {
    fn new(candidates: &'a Candidates) -> Claims<'a> {
        let ends = candidates.ends();
        let Candidates::Graph(graph) = candidates else { return Claims { ends, implied: None } };
        let (bad, good): (Vec<End>, Vec<End>) = ends.iter().partition(|end| end.role == Role::Bad);
        let pass = graph.ancestors(good.into_iter().map(End::candidate));
        let mut fail = vec![false; graph.len()];
        for end in bad {
            fail.iter_mut().zip(graph.descendants(end.candidate)).for_each(|(all, is)| *all |= is);
        }
        Claims { ends, implied: Some((graph, ByVerdict { pass, fail })) }
    }

    fn refuted_by(&self, &Observation { candidate, reading, .. }: &Observation) -> Option<End> {
        let mut opposed = self.ends.iter().copied().filter(|end| end.role.refuted_by() == reading);
        if let Some(end) = opposed.clone().find(|end| end.candidate == candidate) {
            return Some(end);
        }
        let (graph, implied) = self.implied.as_ref()?;
        let alike = match reading {
            Reading::Fail if implied.pass[candidate.index()] => graph.descendants(candidate),
            Reading::Pass if implied.fail[candidate.index()] => graph.ancestors([candidate]),
            _ => return None,
        };
        opposed.find(|end| alike[end.candidate.index()])
    }

    /// Once a probe has borne an end out, a verdict against it contradicts that probe.
    fn check(&self, evidence: &Evidence, new: &Observation) -> Result<()> {
        let all = || evidence.observations().iter().chain([new]);
        for (against, end) in all().filter_map(|each| Some((each, self.refuted_by(each)?))) {
            let (claimed, passed, failed) = match against.reading {
                Reading::Pass => (Reading::Fail, against.candidate, end.candidate),
                _ => (Reading::Pass, end.candidate, against.candidate),
            };
            if all().any(|each| (each.candidate, each.reading) == (end.candidate, claimed)) {
                return Err(Error::Contradiction { passed, failed });
            }
        }
        Ok(())
    }
}
