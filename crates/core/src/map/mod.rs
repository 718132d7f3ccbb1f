//! The architecture of one stage: what runs where, who calls whom, and which identity reaches what.
//!
//! [`SystemMap`] holds the facts, which come from the graph. [`Drawing`] lays them out.

mod drawing;
mod facts;
mod layout;
mod of_source;

pub use drawing::{Drawing, Element};

use crate::Severity;
use crate::document::Path;

#[derive(Default)]
pub struct SystemMap {
    pub title: String,
    pub spots: Vec<Spot>,
    /// From outside, from a route or from a workload to an app.
    pub calls: Vec<Link>,
    /// From a workload, or from an identity that none holds, to a resource.
    pub accesses: Vec<Link>,
    pub environment: String,
    /// The network's caption, if the environment is in one of the user's own.
    pub network: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    /// Whoever calls from outside the environment.
    Callers,
    Environment,
    /// An identity that no workload holds.
    Unattached,
    Resources,
}

pub struct Spot {
    pub area: Area,
    pub title: String,
    /// What it is, then whatever else is worth a line.
    pub lines: Vec<String>,
    pub identities: Vec<String>,
    pub path: Option<Path>,
    pub is_off: bool,
    /// It is not the project's to create.
    pub is_existing: bool,
    pub has_endpoint: bool,
    /// The gravest of its findings, and how many it has.
    pub findings: Option<(Severity, usize)>,
}

impl Spot {
    fn new(area: Area, title: String, lines: Vec<String>, path: Option<Path>) -> Self {
        let identities = Vec::new();
        Self {
            area,
            title,
            lines,
            identities,
            path,
            is_off: false,
            is_existing: false,
            has_endpoint: false,
            findings: None,
        }
    }
}

#[derive(PartialEq)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    /// Such as "sends to bus/orders".
    pub words: String,
    /// The role and the identity, or nothing.
    pub how: String,
}

impl SystemMap {
    /// Each link, for whoever cannot see the drawing.
    pub fn sentences(&self) -> Vec<String> {
        let sentence = |link: &Link| {
            let how = if link.how.is_empty() { String::new() } else { format!(" ({})", link.how) };
            format!("{} {}{how}", self.spots[link.from].title, link.words)
        };
        self.calls.iter().chain(&self.accesses).map(sentence).collect()
    }
}
