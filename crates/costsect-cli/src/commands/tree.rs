use crate::args::plan::PlanArgs;
use crate::error::Result;
use crate::render::picture::tree::{self, Extent, Tree};
use crate::terminal::progress;

const EXAMPLES: &str = "\
Examples:
  costsect tree 10
  costsect tree 1e18 --depth 3
  costsect tree 100 --format svg > plan.svg
  costsect tree --costs builds.csv --feedback pass-fail --format dot | dot -Tpdf > plan.pdf";

/// Show the plan as a tree of probes and answers
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    planning: PlanArgs,

    /// How to write the tree
    #[arg(long, value_enum, default_value_t = Format::Text, help_heading = "Output")]
    format: Format,

    /// The same as --format json
    #[arg(long, conflicts_with = "format", help_heading = "Output")]
    json: bool,

    /// Show at most D probes in a row [default: all of a small plan, the top of a large one]
    #[arg(long, value_name = "D", help_heading = "Output")]
    depth: Option<usize>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Dot,
    Svg,
}

pub fn run(args: Args) -> Result<()> {
    let planned = args.planning.plan()?;
    let shown = |extent| Tree::new(&planned, extent, args.depth);
    progress::during("Drawing the tree", || {
        match if args.json { Format::Json } else { args.format } {
            Format::Text => tree::text::print(&shown(Extent::TEXT)?),
            Format::Json => tree::json::print(&shown(Extent::JSON)?),
            Format::Dot => tree::dot::print(&shown(Extent::DRAWING)?),
            Format::Svg => tree::svg::print(&shown(Extent::DRAWING)?),
        }
    })
}
