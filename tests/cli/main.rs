//! The `qsd` command, run as a user would.

mod advice;
mod classify;
mod evaluate;
mod faults;
mod formats;
mod generate;
mod outputs;
mod scratch;
mod simulate;
