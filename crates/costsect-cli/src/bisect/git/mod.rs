//! A git history as the candidates of a search.

mod costs;
mod graph;
mod history;
mod listing;
mod replay;

pub use costs::CostArgs;
pub use history::History;
pub use listing::Listing;
