//! The page as one file that needs nothing else.

use askama::Template;
use costsect::{Outcome, Plan};
use serde::Serialize;

use super::allowance::Allowance;
use super::data::Data;
use super::facts::Facts;
use super::figures::Figures;
use super::game::Game;
use super::{Lesson, Limits, assets, html, scores, script_json};
use crate::error::Result;
use crate::render::picture::point::Point;

const MOST_BYTES: usize = 3_000_000;

#[derive(Template)]
#[template(path = "page/file.html")]
struct Document {
    title: String,
    body: String,
    /// Absent where there is nothing to play.
    held: Option<String>,
}

#[derive(Serialize)]
struct Held<'a> {
    data: Data,
    facts: Facts<'a>,
    figures: Figures,
}

pub struct File {
    pub html: String,
    /// The command that plays the whole game and unfolds the whole tree, if the file does not.
    pub remedy: Option<String>,
}

impl Lesson {
    pub fn to_file(&self) -> Result<File> {
        let mut allowance = Allowance::new(&self.quick);
        let halving = self.halving()?;
        let gather = |allowance| self.gather(halving.as_ref(), allowance);
        let (scores, mut held) =
            rayon::join(|| scores::html(self, halving.as_ref()), || gather(allowance));
        let scores = scores?;
        loop {
            let (all, limits) = held?;
            let document = Document {
                title: self.captions().headline(),
                body: self.body(limits, Some(&scores), Some(&all.figures.html(self)?))?,
                held: self.quick.first_probe().map(|_| script_json(&all)),
            };
            let html = html(&document)?;
            if html.len() < MOST_BYTES {
                let remedy = limits.game.and_then(|_| self.statement.command("serve"));
                return Ok(File { html, remedy });
            }
            allowance = allowance.reduced();
            held = gather(allowance);
        }
    }

    fn gather(&self, halving: Option<&Plan>, allowance: Allowance) -> Result<(Held<'_>, Limits)> {
        let (plan, mut facts) = (&self.quick, Facts::new(&self.planned));
        let figures = Figures::of(self, halving, allowance, &mut facts)?;
        let abridge = || Game::abridged(plan, allowance, &mut facts);
        let game = (!figures.has_every_range()).then(abridge).transpose()?;
        let most = allowance.forks(plan.problem().candidate_count());
        let is_whole = facts.add_subtree(Point::start(plan), most)?;
        if !is_whole {
            self.add_costliest_path(allowance.depth, &mut facts)?;
        }
        let limits = Limits { game, forks: (!is_whole).then(|| facts.fork_count()) };
        let data = Data::new(&self.planned, self.costliest, game.unwrap_or(Game::whole(plan)));
        Ok((Held { data, facts, figures }, limits))
    }

    fn add_costliest_path(&self, depth: usize, facts: &mut Facts) -> Result<()> {
        let mut point = Point::start(&self.quick);
        for _ in 0..depth {
            let Some(choice) = facts.planned_at(&point)? else { break };
            facts.add_fork(point.stretch, &choice);
            let is_true =
                |it: &&Outcome| self.costliest.is_some_and(|at| it.candidates().contains(&at));
            match choice.outcomes().iter().find(is_true).unwrap_or(choice.costliest()) {
                answer if answer.ends_search() => break,
                answer => point = point.after(answer),
            }
        }
        Ok(())
    }
}
