//! One code path either rewrites a generated file or reports it as stale.

use std::fs;
use std::path::Path;

use anyhow::{Context as _, ensure};
use qsd_io::Output;

/// Brings generated files up to date or, when checking, only notes those that are not.
pub struct Generated<'a> {
    root: &'a Path,
    check: bool,
    pub(crate) changed: Vec<String>,
}

impl<'a> Generated<'a> {
    /// For the files under `root`.
    pub fn new(root: &'a Path, check: bool) -> Self {
        Self { root, check, changed: Vec::new() }
    }

    /// Gives a file this content, or notes that it has another.
    pub fn put(&mut self, name: &str, content: &[u8]) -> anyhow::Result<()> {
        let path = self.root.join(name);
        if fs::read(&path).is_ok_and(|existing| existing == content) {
            return Ok(());
        }
        self.changed.push(name.into());
        if !self.check {
            fs::create_dir_all(path.parent().context("a generated file needs a folder")?)?;
            Output::create(Some(&path))?.write(|out| out.write_all(content))?.commit()?;
        }
        Ok(())
    }

    /// Rewrites the lines of a hand-written page between `<!-- marker -->` and `<!-- end -->`.
    pub fn put_section(&mut self, name: &str, marker: &str, content: &str) -> anyhow::Result<()> {
        let page = fs::read_to_string(self.root.join(name)).with_context(|| name.to_owned())?;
        let open = format!("<!-- {marker} -->\n");
        let lost = || format!("{name} has lost its {marker} markers");
        let (top, rest) = page.split_once(&open).with_context(lost)?;
        let (_, bottom) = rest.split_once("<!-- end -->").with_context(lost)?;
        self.put(name, format!("{top}{open}{content}<!-- end -->{bottom}").as_bytes())
    }

    /// After a check, fails if anything is stale, and names the command that mends it.
    pub fn finish(self, command: &str) -> anyhow::Result<()> {
        let stale = self.changed.join("\n  ");
        ensure!(
            !self.check || stale.is_empty(),
            "these files are stale:\n  {stale}\nRun `{command}`."
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_check_names_what_is_stale_and_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let put = |check, content: &str| {
            let mut generated = Generated::new(folder.path(), check);
            generated.put("tables/t.csv", content.as_bytes()).unwrap();
            generated.finish("mend")
        };
        put(false, "old").unwrap();
        put(true, "old").unwrap();
        let message = put(true, "new").unwrap_err().to_string();
        assert!(message.contains("tables/t.csv") && message.contains("`mend`"));
        assert_eq!(fs::read_to_string(folder.path().join("tables/t.csv")).unwrap(), "old");
    }
}
