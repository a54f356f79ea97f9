//! Graphs with two kinds of node, such as users and items, whose names may overlap.

use std::borrow::Cow;

use crate::error::{examples, quoted};
use crate::message::message;
use crate::name_batch::NameBatch;
use crate::names::NameIndex;
use crate::titles::{is_thing, noun};
use crate::{Error, GraphFile, GraphOptions, Message, Modes, Names, Setting};

/// Starts the key of each node on the second side while a file is read. No text file holds it.
const SECOND_MARK: &str = "\0";
/// Labels are not taken to name the first side if it is less likely than this that so many of its
/// nodes would all have namesakes on the second.
const LEAST_CHANCE: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    First,
    Second,
}

impl Side {
    const BOTH: [Self; 2] = [Self::First, Self::Second];

    fn other(self) -> Self {
        if self == Self::First { Self::Second } else { Self::First }
    }

    fn key(self, name: &str) -> Cow<'_, str> {
        if self == Self::First { name.into() } else { [SECOND_MARK, name].concat().into() }
    }

    fn of_key(key: &str) -> (Self, &str) {
        key.strip_prefix(SECOND_MARK).map_or((Self::First, key), |name| (Self::Second, name))
    }
}

/// Which side of a bipartite graph each node is on.
#[derive(Clone, Debug)]
pub struct Sides {
    titles: [String; 2],
    /// The side that the user chose for the labels, as they wrote it.
    chosen: Option<String>,
    /// The side that the labels name. Until it is known, nodes go by their keys.
    labelled: Option<Side>,
    of_node: Vec<Side>,
}

impl Sides {
    pub(crate) fn new(modes: &Modes) -> Option<Self> {
        let Modes::Two { labelled } = modes else { return None };
        let titles = ["first", "second"].map(String::from);
        Some(Self { titles, chosen: labelled.clone(), labelled: None, of_node: Vec::new() })
    }

    /// The title of a node's side. A node that only the labels name is on their side.
    pub fn title_of(&self, node: usize) -> &str {
        self.title(self.of_node.get(node).copied().or(self.labelled).unwrap_or(Side::First))
    }

    fn title(&self, side: Side) -> &str {
        &self.titles[side as usize]
    }

    /// The number of nodes on the side that the labels name.
    pub(crate) fn labelled_count(&self) -> usize {
        self.of_node.iter().filter(|&&side| Some(side) == self.labelled).count()
    }

    /// The side with this title, give or take a final `id`.
    fn titled(&self, word: &str) -> Option<Side> {
        let find = |is_alike: &dyn Fn(&str) -> bool| {
            Side::BOTH.into_iter().find(|&side| is_alike(self.title(side)))
        };
        find(&|title| title == word).or_else(|| find(&|title| noun(title) == noun(word)))
    }

    fn chosen_side(&self, word: &str) -> Result<Side, Message> {
        let by_place = match word {
            "first" | "1" | "rows" => Some(Side::First),
            "second" | "2" | "columns" => Some(Side::Second),
            _ => None,
        };
        let problem = || message![format!("no side is called {}. ", quoted(word)), self.advice()];
        self.titled(word).or(by_place).ok_or_else(problem)
    }

    fn advice(&self) -> Message {
        let [first, second] = self.titles.each_ref().map(|title| Setting::Bipartite.text(title));
        message!["Name the side of the labels with ", first, " or ", second]
    }

    /// The side and the name in `item:7`.
    fn prefixed<'a>(&self, name: &'a str) -> Option<(Side, &'a str)> {
        let on = |side| Some((side, name.strip_prefix(self.title(side))?.strip_prefix(':')?));
        Side::BOTH.into_iter().find_map(on)
    }

    /// The side that `names` are on, by the title of their column or by the nodes that they match.
    fn side_of(
        &self,
        names: &Names,
        column: Option<&str>,
        keys: &NameIndex,
        shared: usize,
    ) -> Result<Side, Message> {
        if let Some(word) = &self.chosen {
            return self.chosen_side(word);
        }
        if let Some(side) = column.and_then(|title| self.titled(title)) {
            return Ok(side);
        }
        let is_on = |side: Side, name: &str| keys.find(&side.key(name)).is_some();
        let only_on = |side: Side| {
            names.iter().filter(move |name| is_on(side, name) && !is_on(side.other(), name))
        };
        let [only_first, only_second] = Side::BOTH.map(|side| only_on(side).count());
        if shared == 0 {
            return Ok(if only_second > only_first { Side::Second } else { Side::First });
        }
        let is_bare = |name: &str| Side::BOTH.iter().any(|&side| is_on(side, name));
        let mut prefixed =
            names.iter().filter(|name| !is_bare(name)).filter_map(|n| self.prefixed(n));
        if let Some((side, _)) = prefixed.next() {
            return Ok(side.other());
        }
        let first_count = self.of_node.iter().filter(|&&side| side == Side::First).count();
        let chance = (shared as f64 / first_count as f64).powf(names.len() as f64);
        // By custom people come first and have the labels, and the things that they rate second.
        let involves_things = column.is_some_and(is_thing) || is_thing(self.title(Side::First));
        match (only_first, only_second) {
            (1.., 0) => Ok(Side::First),
            (0, 0) if chance >= LEAST_CHANCE && !involves_things => Ok(Side::First),
            (0, 1..) if 2 * only_second >= names.len() => Ok(Side::Second),
            _ => Err(message![
                format!(
                    "labels such as {} may name either side. ",
                    examples(only_on(Side::Second).chain(names.iter()), 1).trim_end_matches(", …")
                ),
                self.advice()
            ]),
        }
    }
}

impl GraphFile {
    /// The nodes of a bipartite graph whose edges are kept elsewhere, the first side's first.
    /// `options` must ask for two modes.
    pub fn of_two_sides(
        titles: [&str; 2],
        names: &[Names; 2],
        options: &GraphOptions,
    ) -> Result<Self, Error> {
        let mut file = Self::new("the graph", options);
        file.title_sides(titles);
        for (side, names) in Side::BOTH.into_iter().zip(names) {
            file.nodes_on(side, names)?;
        }
        Ok(file)
    }

    /// Gives the sides these titles, if there are sides and the titles tell them apart.
    pub(crate) fn title_sides(&mut self, titles: [&str; 2]) {
        if let Some(sides) = &mut self.sides
            && titles[0] != titles[1]
            && !titles.contains(&"")
        {
            sides.titles = titles.map(String::from);
        }
    }

    /// What stands for a name in the index while the file is read.
    pub(crate) fn key<'a>(&self, side: Side, name: &'a str) -> Cow<'a, str> {
        if self.sides.is_some() { side.key(name) } else { name.into() }
    }

    /// The node of a name at one end of an edge, added if it is new.
    pub(crate) fn node_on(&mut self, side: Side, name: &str) -> u32 {
        self.index.insert(&self.key(side, name))
    }

    pub(crate) fn nodes_on(&mut self, side: Side, names: &Names) -> Result<Vec<u32>, Error> {
        self.nodes(&names.iter().map(|name| self.key(side, name)).collect())
    }

    /// The nodes of names that are on the first and the second side in turn.
    pub(crate) fn pairs_of_nodes(&mut self, ends: &NameBatch) -> Result<Vec<u32>, Error> {
        if self.sides.is_none() {
            self.check_room()?;
            return Ok(self.index.insert_batch(ends));
        }
        let mut keys = Names::default();
        ends.for_each(|name| keys.push(&Side::BOTH[keys.len() % 2].key(name)));
        self.nodes(&keys)
    }

    /// Whether a label file may mean a node by this name.
    pub(crate) fn has_node(&self, name: &str) -> bool {
        let is_on = |side, name: &str| self.index.find(&self.key(side, name)).is_some();
        let prefixed = || self.sides.as_ref()?.prefixed(name);
        Side::BOTH.into_iter().any(|side| is_on(side, name))
            || prefixed().is_some_and(|(side, name)| is_on(side, name))
            || self.attributes.is_alias(name)
    }

    /// A name without the title of its side, if its node goes by the name alone.
    pub(crate) fn without_side<'a>(&self, name: &'a str) -> &'a str {
        let Some(sides) = self.sides.as_ref().filter(|_| self.index.find(name).is_none()) else {
            return name;
        };
        let is_on = |side, name| {
            let node = self.index.find(name);
            node.map_or(sides.labelled, |node| sides.of_node.get(node as usize).copied())
                == Some(side)
        };
        sides
            .prefixed(name)
            .filter(|&(side, name)| is_on(side, name))
            .map_or(name, |(_, name)| name)
    }

    /// Decides which side of a bipartite graph the labels name, from their nodes and the title of
    /// their column. If the sides share any name, the other side's names become `TITLE:NAME`.
    pub fn choose_side(&mut self, labelled: &Names, column: Option<&str>) -> Result<(), Error> {
        let Some(sides) = self.sides.as_mut().filter(|sides| sides.labelled.is_none()) else {
            return Ok(());
        };
        let nodes = || self.index.names.iter().map(Side::of_key);
        let is_shared =
            |&(side, name): &(Side, &str)| side == Side::Second && self.index.find(name).is_some();
        let shared = nodes().filter(is_shared).count();
        sides.of_node = nodes().map(|(side, _)| side).collect();
        let side = sides.side_of(labelled, column, &self.index, shared);
        let bare = side.map_err(|problem| Error::usage(&self.name, problem))?;
        sides.labelled = Some(bare);

        let other = sides.title(bare.other());
        let prefix = if shared > 0 { format!("{other}:") } else { String::new() };
        let named = |(side, name): (Side, &str)| {
            if side == bare { name.into() } else { format!("{prefix}{name}") }
        };
        let mut index = NameIndex::new(self.exact_names);
        index.respelled = self.index.respelled;
        index.insert_all(&nodes().map(named).collect());
        if index.names.len() < sides.of_node.len() {
            let problem = format!("a name starts with {}, as the other side's do", quoted(&prefix));
            return Err(Error::new(&self.name, problem + ". Rename it, or its column"));
        }
        if shared > 0 {
            self.notes.push(message![
                format!("{}: labels name the side {}; ", self.name, quoted(sides.title(bare))),
                Setting::Bipartite.text(other),
                " changes that. The other side's nodes are written ",
                quoted(&format!("{prefix}NAME"))
            ]);
        }
        self.index = index;
        Ok(())
    }
}
