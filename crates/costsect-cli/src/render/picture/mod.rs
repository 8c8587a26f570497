//! Trees and pages.
