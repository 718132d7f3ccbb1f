//! Reads YAML, and so JSON, into a tree that keeps positions and comments.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::rc::Rc;

use granit_parser::{ErrorKind, Event, Parser, Placement, ScalarStyle, Span, StructureStyle};

use super::{Entry, MAX_BYTES, MAX_DEPTH, Node, Origin, Value};

/// How many nodes aliases may add to one file.
const MAX_ALIASED_NODES: usize = 200_000;

/// Why a file cannot be read at all. It never quotes a value, which might be a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadError {
    pub file: String,
    /// From 1, or 0 if the fault is that of the whole file.
    pub line: u32,
    pub column: u32,
    pub message: String,
}

impl ReadError {
    #[doc(hidden)]
    pub fn new(origin: &Origin, message: impl Into<String>) -> Self {
        Self { file: origin.file.to_string(), line: origin.line, column: origin.column, message: message.into() }
    }

    /// Where a finding about it stands. A fault of the whole file stands at its start.
    #[doc(hidden)]
    pub fn origin(&self) -> Origin {
        Origin { file: self.file.as_str().into(), line: self.line.max(1), column: self.column.max(1) }
    }

    /// A syntax error, with its cause if that came along when the text was pasted.
    #[doc(hidden)]
    pub fn of_syntax(origin: &Origin, text: &str, message: String) -> Self {
        // A parser may stumble only on the line after.
        let mut lines = text.lines().take(origin.line as usize).skip((origin.line as usize).saturating_sub(2));
        let cause = lines.find_map(|line| match line {
            _ if line.starts_with("```") => Some(" Remove the lines of backticks, which are Markdown."),
            _ if line.contains('\u{a0}') => Some(" There is a no-break space here or just above. Type a plain one."),
            _ => None,
        });
        Self::new(origin, message + cause.unwrap_or_default())
    }

    pub fn in_file(file: &str, message: impl Into<String>) -> Self {
        Self { file: file.to_owned(), line: 0, column: 0, message: message.into() }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            0 => write!(f, "{}: {}", self.file, self.message),
            line => write!(f, "{}:{line}:{}: {}", self.file, self.column, self.message),
        }
    }
}

impl std::error::Error for ReadError {}

/// Reads a file that holds one document.
pub fn read(file: &str, text: &str) -> Result<Node, ReadError> {
    let mut documents = read_all(file, text)?.into_iter();
    let first = documents.next().ok_or_else(|| ReadError::in_file(file, "The file is empty."))?;
    match documents.next().and_then(|second| second.origin) {
        Some(origin) => Err(ReadError::new(&origin, "A second document starts here. Keep one document to a file.")),
        None => Ok(first),
    }
}

/// Reads every document of a file that is not empty.
pub fn read_all(file: &str, text: &str) -> Result<Vec<Node>, ReadError> {
    if text.len() > MAX_BYTES {
        return Err(ReadError::in_file(file, "The file is larger than 8 MB, the most that Stowplan reads."));
    }
    let text = text.trim_start_matches('\u{feff}');
    let blank_lines = text.lines().map(|line| line.trim().is_empty()).collect();
    let mut builder = Builder { file: file.into(), blank_lines, ..Builder::default() };
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            let origin = builder.origin(error.marker());
            match error.kind() {
                // The parser looks ahead, and so may meet its own limit before we meet ours.
                ErrorKind::RecursionLimitExceeded => too_deep(&origin),
                _ => ReadError::of_syntax(&origin, text, format!("This is not valid YAML or JSON: {}.", error.info())),
            }
        })?;
        builder.take(event, span)?;
    }
    if let Some(last) = builder.documents.last_mut().filter(|_| !builder.comments.is_empty()) {
        last.trivia_mut().below = builder.comments;
    }
    Ok(builder.documents)
}

fn too_deep(origin: &Origin) -> ReadError {
    ReadError::new(origin, format!("Values nest more than {MAX_DEPTH} deep."))
}

pub(super) fn is_number_or_boolean(text: &str) -> bool {
    let is_number = text.bytes().any(|byte| byte.is_ascii_digit()) && text.parse::<f64>().is_ok();
    is_number || matches!(text, "true" | "false" | "True" | "False" | "TRUE" | "FALSE")
}

/// A list or map whose end has not been read yet.
struct Open {
    node: Node,
    anchor: usize,
    key: Option<Node>,
    keys: HashSet<Rc<str>>,
    extent: Extent,
}

/// How large a node is with its aliases expanded.
#[derive(Clone, Copy, Default)]
struct Extent {
    nodes: usize,
    bytes: usize,
    depth: usize,
}

#[derive(Default)]
struct Builder {
    file: Rc<str>,
    blank_lines: Vec<bool>,
    open: Vec<Open>,
    documents: Vec<Node>,
    anchors: HashMap<usize, (Node, Extent)>,
    aliased: Extent,
    /// Comments and blank lines that wait for the node below them.
    comments: Vec<String>,
    last_line: usize,
}

impl Builder {
    fn origin(&self, marker: &granit_parser::Marker) -> Origin {
        Origin { file: self.file.clone(), line: marker.line() as u32, column: marker.col() as u32 + 1 }
    }

    fn take(&mut self, event: Event, span: Span) -> Result<(), ReadError> {
        let origin = self.origin(&span.start);
        match event {
            Event::Comment { value, placement, .. } => self.comment(value.trim_end(), placement, span.start.line()),
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_plain = matches!(style, ScalarStyle::Plain { .. }) && tag.is_none();
                if tag.is_some_and(|tag| !tag.is_yaml_core_schema()) {
                    return Err(ReadError::new(&origin, "YAML takes a leading ! for a tag. Put the value in quotes."));
                }
                let node = match &*value {
                    "" | "~" | "null" | "Null" | "NULL" if is_plain => Node::default(),
                    text if is_plain => Node::plain(text),
                    text => Node::text(text),
                };
                let node = self.start(node, origin);
                self.close(node, anchor_id, Extent { nodes: 1, bytes: value.len(), depth: 0 })?;
            }
            Event::SequenceStart { style, anchor_id, .. } => self.open(Node::list([]), style, anchor_id, origin)?,
            Event::MappingStart { style, anchor_id, .. } => self.open(Node::empty_map(), style, anchor_id, origin)?,
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                if let Some(Open { node, anchor, extent, .. }) = self.open.pop() {
                    self.close(merged(node), anchor, Extent { depth: extent.depth + 1, ..extent })?;
                }
            }
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, origin)?,
            _ => {}
        }
        Ok(())
    }

    fn alias(&mut self, anchor: usize, origin: Origin) -> Result<(), ReadError> {
        let Some((node, extent)) = self.anchors.get(&anchor).cloned() else {
            return Err(ReadError::new(&origin, "This alias refers to a value that contains it."));
        };
        self.aliased.nodes += extent.nodes;
        self.aliased.bytes += extent.bytes;
        if self.aliased.nodes > MAX_ALIASED_NODES || self.aliased.bytes > MAX_BYTES {
            return Err(ReadError::new(&origin, "Aliases expand to more than 200,000 values or 8 MB."));
        }
        self.check_depth(extent.depth, &origin)?;
        let node = self.start(node.value.into(), origin);
        self.close(node, 0, extent)
    }

    fn check_depth(&self, added: usize, origin: &Origin) -> Result<(), ReadError> {
        if self.open.len() + added > MAX_DEPTH {
            return Err(too_deep(origin));
        }
        Ok(())
    }

    fn open(&mut self, node: Node, style: StructureStyle, anchor: usize, origin: Origin) -> Result<(), ReadError> {
        self.check_depth(1, &origin)?;
        let is_flow = matches!(style, StructureStyle::Flow);
        let is_item = self.open.last().is_some_and(|parent| parent.node.is_list());
        // A comment at the top of a block belongs to its first entry, not to the block.
        let node = if is_flow || is_item { self.start(node, origin) } else { node.with_origin(Some(origin)) };
        let node = if is_flow { node.inline() } else { node };
        self.open.push(Open { node, anchor, key: None, keys: HashSet::new(), extent: Extent::default() });
        Ok(())
    }

    fn note_blank_line_above(&mut self, line: usize) {
        let is_first = self.last_line == 0;
        if line > self.last_line && !is_first && line >= 2 && self.blank_lines.get(line - 2) == Some(&true) {
            self.comments.push(String::new());
        }
        self.last_line = self.last_line.max(line);
    }

    fn start(&mut self, mut node: Node, origin: Origin) -> Node {
        let is_value = self.open.last().is_some_and(|parent| parent.key.is_some());
        if !is_value {
            self.note_blank_line_above(origin.line as usize);
            if !self.comments.is_empty() {
                node.trivia_mut().above = std::mem::take(&mut self.comments);
            }
        }
        node.with_origin(Some(origin))
    }

    fn comment(&mut self, text: &str, placement: Placement, line: usize) {
        let comment = format!("#{text}");
        if matches!(placement, Placement::Right)
            && let Some(node) = self.latest()
            && node.trivia_mut().beside.is_none()
        {
            node.trivia_mut().beside = Some(comment);
            return;
        }
        self.note_blank_line_above(line);
        self.comments.push(comment);
    }

    /// The key or value that was read last.
    fn latest(&mut self) -> Option<&mut Node> {
        let parent = self.open.last_mut()?;
        parent.key.as_mut().or(match &mut parent.node.value {
            Value::List(items) => Rc::make_mut(items).last_mut(),
            Value::Map(entries) => Rc::make_mut(entries).last_mut().map(|(_, node)| node),
            _ => None,
        })
    }

    fn close(&mut self, mut node: Node, anchor: usize, extent: Extent) -> Result<(), ReadError> {
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), extent));
        }
        let Some(parent) = self.open.last_mut() else {
            if !node.is_null() {
                self.documents.push(node);
            }
            return Ok(());
        };
        parent.extent.nodes += extent.nodes;
        parent.extent.bytes += extent.bytes;
        parent.extent.depth = parent.extent.depth.max(extent.depth);
        let Value::Map(entries) = &mut parent.node.value else {
            parent.node.items_mut().push(node);
            return Ok(());
        };
        let Some(key) = parent.key.take() else {
            parent.key = Some(node);
            return Ok(());
        };
        let refuse = |message: String| match &key.origin {
            Some(origin) => ReadError::new(origin, message),
            None => ReadError::in_file(&self.file, message),
        };
        let name: Rc<str> = key.scalar().map(Rc::from).ok_or_else(|| {
            refuse("A key must be text. If this is a value that starts with { or [, put it in quotes.".to_owned())
        })?;
        if !parent.keys.insert(name.clone()) {
            let first = entries.iter().find(|(taken, _)| *taken == name).and_then(|(_, node)| node.origin.as_ref());
            let line = first.map_or(1, |origin| origin.line);
            return Err(refuse(format!("The key `{name}` is also on line {line}. Remove one of the two.")));
        }
        if let Some(trivia) = key.trivia {
            let own = node.trivia_mut();
            own.above.clone_from(&trivia.above);
            own.beside.clone_from(&trivia.beside);
        }
        Rc::make_mut(entries).push((name, node.with_origin(key.origin)));
        Ok(())
    }
}

/// Resolves the merge key `<<`, under which a map's own entries win.
fn merged(mut node: Node) -> Node {
    let Some(sources) = node.get("<<").filter(|sources| sources.scalar().is_none()).cloned() else { return node };
    let mut taken: HashSet<Rc<str>> = node.entries().iter().map(|(key, _)| key.clone()).collect();
    let inherited = sources.entries().iter().chain(sources.items().iter().flat_map(Node::entries));
    let mut entries: Vec<Entry> = inherited.filter(|(key, _)| taken.insert(key.clone())).cloned().collect();
    entries.extend(node.entries().iter().filter(|(key, _)| &**key != "<<").cloned());
    node.value = Value::Map(Rc::new(entries));
    node
}
