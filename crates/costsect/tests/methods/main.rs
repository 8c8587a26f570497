//! Every method against a brute force that shares no code with it.

mod approximate;
mod bounds;
mod capped;
mod cases;
mod exact;
mod game;
mod limits;
mod oracle;
