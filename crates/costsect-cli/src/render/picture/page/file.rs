//! The page as one file that needs nothing else.

use askama::Template;
use costsect::{Outcome, Plan};
use serde::Serialize;

use super::budget::Budget;
use super::data::Data;
use super::facts::Facts;
use super::figures::Figures;
use super::game::Game;
use super::{Limits, PageModel, assets, html, scores, script_json};
use crate::error::Result;
use crate::render::picture::point::Point;

const MAX_BYTES: usize = 3_000_000;

#[derive(Template)]
#[template(path = "page/file.html")]
struct Document {
    title: String,
    body: String,
    /// Absent where there is nothing to play.
    embedded: Option<String>,
}

#[derive(Serialize)]
struct Embedded<'a> {
    data: Data,
    facts: Facts<'a>,
    figures: Figures,
}

pub struct File {
    pub html: String,
    /// The command that plays the whole game and unfolds the whole tree, if the file does not.
    pub serve_command: Option<String>,
}

pub fn to_file(model: &PageModel) -> Result<File> {
    let mut budget = Budget::new(&model.quick);
    let baseline = model.baseline()?;
    let embed = |budget| embed(model, baseline.as_ref(), budget);
    let (scores, mut embedded) =
        rayon::join(|| scores::html(model, baseline.as_ref()), || embed(budget));
    let scores = scores?;
    loop {
        let (all, limits) = embedded?;
        let document = Document {
            title: model.captions().headline(),
            body: model.body(limits, Some(&scores), Some(&all.figures.html(model)?))?,
            embedded: model.quick.first_probe().map(|_| script_json(&all)),
        };
        let html = html(&document)?;
        if html.len() < MAX_BYTES {
            let serve_command = limits.game.and_then(|_| model.source.command("serve"));
            return Ok(File { html, serve_command });
        }
        budget = budget.reduced();
        embedded = embed(budget);
    }
}

fn embed<'a>(
    model: &'a PageModel,
    baseline: Option<&Plan>,
    budget: Budget,
) -> Result<(Embedded<'a>, Limits)> {
    let (plan, mut facts) = (&model.quick, Facts::new(&model.planned));
    let figures = Figures::of(model, baseline, budget, &mut facts)?;
    let abridge = || Game::abridged(plan, budget, &mut facts);
    let game = (!figures.has_every_range()).then(abridge).transpose()?;
    let most = budget.forks(plan.problem().candidate_count());
    let is_whole = facts.add_subtree(Point::start(plan), most)?;
    if !is_whole {
        add_costliest_path(model, budget.depth, &mut facts)?;
    }
    let limits = Limits { game, forks: (!is_whole).then(|| facts.fork_count()) };
    let data = Data::new(&model.planned, model.costliest, game.unwrap_or(Game::whole(plan)));
    Ok((Embedded { data, facts, figures }, limits))
}

fn add_costliest_path(model: &PageModel, depth: usize, facts: &mut Facts) -> Result<()> {
    let mut point = Point::start(&model.quick);
    for _ in 0..depth {
        let Some(choice) = facts.planned_at(&point)? else { break };
        facts.add_fork(point.span, &choice);
        let is_true =
            |it: &&Outcome| model.costliest.is_some_and(|at| it.candidates().contains(&at));
        match choice.outcomes().iter().find(is_true).unwrap_or(choice.costliest()) {
            answer if answer.ends_search() => break,
            answer => point = point.after(answer),
        }
    }
    Ok(())
}
