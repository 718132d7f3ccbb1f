//! Undo and redo within one project. Versions share all that they have in common, so each costs little.

use std::collections::VecDeque;

use stowplan_core::document::Path;

use crate::version::Version;

const MAX_STEPS: usize = 500;

pub struct History {
    pub now: Version,
    past: VecDeque<Version>,
    future: Vec<Version>,
    /// The field, or the line of the text, in which the user is typing. All of that is one step.
    run: Option<Path>,
}

impl History {
    pub fn new(now: Version) -> Self {
        Self { now, past: VecDeque::new(), future: Vec::new(), run: None }
    }

    pub fn record(&mut self, version: Version, run: Option<Path>) {
        let before = std::mem::replace(&mut self.now, version);
        if run.is_none() || run != self.run {
            self.past.push_back(before);
        }
        if self.past.len() > MAX_STEPS {
            self.past.pop_front();
        }
        self.future.clear();
        self.run = run;
    }

    /// The version before the typing in `run` began. Each keystroke is applied to that, so a name that is empty or
    /// taken for a moment keeps its references, and a value that is retyped keeps its place and comment.
    pub fn before(&self, run: Option<&Path>) -> &Version {
        self.past.back().filter(|_| run.is_some() && run == self.run.as_ref()).unwrap_or(&self.now)
    }

    pub fn end_run(&mut self) {
        self.run = None;
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) {
        self.end_run();
        self.future.extend(self.past.pop_back().map(|version| std::mem::replace(&mut self.now, version)));
    }

    pub fn redo(&mut self) {
        self.end_run();
        self.past.extend(self.future.pop().map(|version| std::mem::replace(&mut self.now, version)));
    }
}
