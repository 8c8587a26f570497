//! The document that the server hands out: the form, and the script that fetches the rest.

use askama::Template;
use costsect::Method;

use super::form::Form;
use crate::error::Result;
use crate::render::picture::page::{assets, script_json};

#[derive(Template)]
#[template(path = "page/live.html")]
struct Shell {
    first_problem: String,
    has_kept_table: bool,
}

pub fn html(first: &Form, has_kept_table: bool) -> Result<String> {
    crate::render::picture::html(&Shell { first_problem: script_json(first), has_kept_table })
}
