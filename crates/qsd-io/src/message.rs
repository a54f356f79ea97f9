//! Messages whose advice is data, so that each front end can word it with its own flags or keywords.

/// A choice that the caller can make about how a file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Setting {
    Bipartite,
    Comments,
    Decimal,
    Delimiter,
    DropColumns,
    Encoding,
    Exact,
    ExactNames,
    /// The file of features.
    Features,
    GraphFormat,
    Header,
    IndexBase,
    KeepColumns,
    LabelAttribute,
    LabelColumn,
    LabelHeader,
    LabelSheet,
    /// The file of labels.
    Labels,
    NodeAttribute,
    NodeColumn,
    OneMode,
    Sheet,
    SourceColumn,
    TargetColumn,
    Unknown,
    Unweighted,
    Weight,
}

/// What a message suggests setting a [`Setting`] to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// The message names only the setting.
    Unsaid,
    /// It is a switch, to be turned on.
    On,
    /// It answers a question.
    Answer(bool),
    /// A whole number.
    Number(i64),
    /// A word, or a name from the file.
    Text(String),
    /// Any number of names from the file.
    List(Vec<String>),
}

/// A setting that a message names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    /// Which one.
    pub setting: Setting,
    /// What to set it to.
    pub value: Value,
}

/// The words of an error or a note, and the [`Advice`] among them.
///
/// It does not implement `Display`, so that no advice is turned into words by accident.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Words(String),
    Advice(Advice),
}

/// Joins texts, settings, advice and other messages into one [`Message`].
macro_rules! message {
    ($($piece:expr),+ $(,)?) => { $crate::Message::default()$(.then($piece))+ };
}
pub(crate) use message;

impl Setting {
    /// Its name in snake case.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn set_to(self, value: Value) -> Advice {
        Advice { setting: self, value }
    }

    pub(crate) fn on(self) -> Advice {
        self.set_to(Value::On)
    }

    pub(crate) fn answer(self, answer: bool) -> Advice {
        self.set_to(Value::Answer(answer))
    }

    pub(crate) fn text(self, text: impl ToString) -> Advice {
        self.set_to(Value::Text(text.to_string()))
    }
}

impl Advice {
    /// A wording that belongs to no front end, such as `weight = "km"`.
    pub fn plain(&self) -> String {
        let name = self.setting.name();
        match &self.value {
            Value::Unsaid | Value::On => format!("`{name}`"),
            Value::Answer(answer) => format!("`{name} = {answer}`"),
            Value::Number(number) => format!("`{name} = {number}`"),
            Value::Text(text) => format!("`{name} = {text:?}`"),
            Value::List(texts) => format!("`{name} = {texts:?}`"),
        }
    }
}

impl Message {
    /// The text, with each piece of advice as `word` gives it, which may be [`Advice::plain`].
    pub fn worded(&self, word: impl Fn(&Advice) -> String) -> String {
        let text = |piece: &Piece| match piece {
            Piece::Words(words) => words.clone(),
            Piece::Advice(advice) => word(advice),
        };
        self.pieces.iter().map(text).collect()
    }

    /// The settings that it names.
    pub fn advice(&self) -> impl Iterator<Item = &Advice> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Words(_) => None,
            Piece::Advice(advice) => Some(advice),
        })
    }

    pub(crate) fn then(mut self, more: impl Into<Self>) -> Self {
        self.pieces.extend(more.into().pieces);
        self
    }
}

impl From<String> for Message {
    fn from(words: String) -> Self {
        Self { pieces: vec![Piece::Words(words)] }
    }
}

impl From<&str> for Message {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl From<qsd_graph::Error> for Message {
    fn from(error: qsd_graph::Error) -> Self {
        error.to_string().into()
    }
}

impl From<Advice> for Message {
    fn from(advice: Advice) -> Self {
        Self { pieces: vec![Piece::Advice(advice)] }
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        setting.set_to(Value::Unsaid).into()
    }
}
