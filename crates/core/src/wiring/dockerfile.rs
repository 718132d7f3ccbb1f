//! Reads as much of a Dockerfile as shows what its image is built on, what it copies and where it listens.

use std::collections::HashMap;

use crate::document::Origin;

/// Arguments that name each other could double in length on every line.
const MAX_LENGTH: usize = 10_000;

#[derive(Clone, Debug)]
pub struct Dockerfile {
    /// The `FROM` that names the image on which the result is built.
    pub base: Instruction,
    /// What is done to that image, through all the stages that lead to the result.
    pub instructions: Vec<Instruction>,
    /// What the stages that are built copy from the build context.
    pub sources: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Instruction {
    /// In capitals.
    pub keyword: String,
    /// Those that start with `--` and stand first.
    pub options: Vec<String>,
    /// Without quotes, and with the variables filled in that have a value.
    pub words: Vec<String>,
    pub origin: Origin,
}

struct Stage {
    from: Instruction,
    instructions: Vec<Instruction>,
}

impl Stage {
    fn is_named(&self, name: &str) -> bool {
        matches!(&self.from.words[..], [_, _, own] if own.eq_ignore_ascii_case(name))
    }
}

impl Instruction {
    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find_map(|option| option.strip_prefix("--")?.strip_prefix(name)?.strip_prefix('='))
    }

    /// What an `ENV` or `ARG` sets.
    pub fn assignments(&self) -> Vec<(&str, &str)> {
        match &self.words[..] {
            [name, value, ..] if !name.contains('=') => vec![(name, value)],
            words => words.iter().filter_map(|word| word.split_once('=')).collect(),
        }
    }
}

impl Dockerfile {
    /// The image of the stage `target`, or of the last. None if the text has no such stage.
    ///
    /// `arguments` are the names and values that the build is given.
    pub fn parse(file: &str, text: &str, target: Option<&str>, arguments: &[(&str, &str)]) -> Option<Self> {
        let mut stages: Vec<Stage> = Vec::new();
        let mut variables = HashMap::new();
        for (line, text) in logical_lines(text)? {
            let origin = Origin { file: file.into(), line, column: 1 };
            let Some(instruction) = instruction(&fill_in(&text, &variables), origin) else { continue };
            match instruction.keyword.as_str() {
                "FROM" if !instruction.words.is_empty() => {
                    stages.push(Stage { from: instruction, instructions: Vec::new() });
                    continue;
                }
                "ARG" | "ENV" => {
                    let assignments = instruction.assignments().into_iter();
                    variables.extend(assignments.map(|(name, value)| (name.to_owned(), value.to_owned())));
                    let is_declared =
                        |name: &str| instruction.words.iter().any(|word| word.split('=').next() == Some(name));
                    for (name, value) in
                        arguments.iter().filter(|(name, _)| instruction.keyword == "ARG" && is_declared(name))
                    {
                        variables.insert((*name).to_owned(), (*value).to_owned());
                    }
                }
                _ => {}
            }
            if let Some(stage) = stages.last_mut() {
                stage.instructions.push(instruction);
            }
        }
        let mut last = stages.iter().rposition(|stage| target.is_none_or(|target| stage.is_named(target)))?;
        let sources = sources_for(&stages[..=last]);
        let mut chain = vec![last];
        while let Some(earlier) = stages[..last].iter().rposition(|it| it.is_named(&stages[last].from.words[0])) {
            chain.push(earlier);
            last = earlier;
        }
        let instructions = chain.iter().rev().flat_map(|stage| stages[*stage].instructions.clone()).collect();
        Some(Self { base: stages[last].from.clone(), instructions, sources })
    }

    pub fn base_image(&self) -> &str {
        &self.base.words[0]
    }

    pub fn all(&self, keyword: &str) -> impl DoubleEndedIterator<Item = &Instruction> {
        self.instructions.iter().filter(move |instruction| instruction.keyword == keyword)
    }
}

/// Only the last stage is built, and those that it needs.
fn sources_for(stages: &[Stage]) -> Vec<String> {
    let (mut needed, mut sources): (Vec<&str>, _) = (Vec::new(), Vec::new());
    for (position, stage) in stages.iter().enumerate().rev() {
        if position + 1 < stages.len()
            && !needed.iter().any(|name| stage.is_named(name) || *name == position.to_string())
        {
            continue;
        }
        needed.push(&stage.from.words[0]);
        for copy in stage.instructions.iter().filter(|it| matches!(it.keyword.as_str(), "COPY" | "ADD")) {
            match copy.option("from") {
                Some(other) => needed.push(other),
                None => sources.extend_from_slice(&copy.words[..copy.words.len().saturating_sub(1)]),
            }
        }
    }
    sources
}

/// Each instruction on one line, with the number of its first. Comments and here-documents are left out.
/// None if a here-document never ends.
fn logical_lines(text: &str) -> Option<Vec<(u32, String)>> {
    let mut lines: Vec<(u32, String)> = Vec::new();
    let mut goes_on = false;
    let mut document_end: Option<&str> = None;
    for (line, number) in text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..) {
        if document_end.is_some() {
            document_end = document_end.filter(|end| *end != line);
            continue;
        }
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let own = line.trim_end_matches('\\');
        match lines.last_mut().filter(|_| goes_on) {
            Some((_, earlier)) => *earlier += &format!(" {own}"),
            None => lines.push((number, own.to_owned())),
        }
        goes_on = line.ends_with('\\');
        let opener = line.split_whitespace().find_map(|word| word.strip_prefix("<<"));
        document_end =
            opener.map(|it| it.trim_matches(['-', '"', '\''])).filter(|end| end.starts_with(char::is_alphabetic));
    }
    document_end.is_none().then_some(lines)
}

fn instruction(line: &str, origin: Origin) -> Option<Instruction> {
    let (keyword, rest) = line.split_once(char::is_whitespace)?;
    // The commas and brackets of the JSON form only set words apart.
    let is_list = rest.contains("[\"") || rest.contains("[ \"");
    let words = rest.split(|c: char| c.is_whitespace() || is_list && "[],".contains(c));
    let mut words: Vec<String> = words.map(|it| it.replace(['"', '\''], "")).filter(|it| !it.is_empty()).collect();
    let keyword = keyword.to_uppercase();
    let takes_options = matches!(keyword.as_str(), "FROM" | "COPY" | "ADD" | "RUN");
    let options = words.iter().take_while(|word| takes_options && word.starts_with("--")).count();
    Some(Instruction { keyword, options: words.drain(..options).collect(), words, origin })
}

/// Replaces `$NAME`, `${NAME}` and `${NAME:-default}` where there is a value.
fn fill_in(text: &str, variables: &HashMap<String, String>) -> String {
    let mut pieces = text.split('$');
    let mut filled = pieces.next().unwrap_or(text).to_owned();
    for piece in pieces {
        let (inside, rest) = piece.strip_prefix('{').and_then(|it| it.split_once('}')).unwrap_or_else(|| {
            piece.split_at(piece.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(piece.len()))
        });
        let (name, default) = inside.split_once(":-").map_or((inside, None), |(name, default)| (name, Some(default)));
        match variables.get(name).map(String::as_str).or(default) {
            Some(value) if filled.len() + value.len() < MAX_LENGTH => filled += &format!("{value}{rest}"),
            _ => filled += &format!("${piece}"),
        }
    }
    filled
}
