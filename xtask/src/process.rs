//! Other programs.

use std::process::{Command, Stdio};

use anyhow::{Context as _, ensure};

/// Runs a command, whose messages go to the terminal, and returns what it printed.
pub fn output(command: &mut Command) -> anyhow::Result<Vec<u8>> {
    let result = command.stderr(Stdio::inherit()).output();
    let result = result.with_context(|| format!("cannot run {:?}", command.get_program()))?;
    ensure!(result.status.success(), "{command:?} failed");
    Ok(result.stdout)
}

/// The cargo that runs this task, at the top of the checkout.
pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(crate::root()).args(arguments.split(' '));
    // Build scripts watch the variables that `cargo run` sets, and would run again for nothing.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}
