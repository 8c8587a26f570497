//! Searching a git history, by calling the real `git`.

mod changes;
mod command;
mod costs;
mod graph;
mod history;
mod listing;
mod loan;
mod options;
mod replay;
mod scripts;
mod site;
mod submodules;
mod takeover;
mod worktree;

pub use command::LOCATION_VARIABLES;
pub use costs::CostArgs;
pub use history::History;
pub use listing::Listing;
pub use options::{CheckoutArgs, RangeArgs};
