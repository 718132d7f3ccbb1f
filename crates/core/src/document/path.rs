//! The address of a node, such as `apps.api.template.containers[0].image`.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

/// A path shares its parent, because every read of a field makes one.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Path(Option<Rc<(Path, Step)>>);

#[derive(Clone, Debug)]
pub enum Step {
    /// The key of a declared field. It equals the `Key` of the same text, and costs no allocation.
    Field(&'static str),
    Key(Rc<str>),
    Index(usize),
}

impl Step {
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Field(key) => Some(key),
            Self::Key(key) => Some(key),
            Self::Index(_) => None,
        }
    }

    pub fn index(&self) -> Option<usize> {
        if let Self::Index(index) = self { Some(*index) } else { None }
    }
}

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key() && self.index() == other.index()
    }
}

impl Eq for Step {}

impl Hash for Step {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.key(), self.index()).hash(state);
    }
}

impl Path {
    pub fn root() -> Self {
        Self(None)
    }

    pub fn join(&self, step: Step) -> Self {
        Self(Some(Rc::new((self.clone(), step))))
    }

    pub fn key(&self, key: impl Into<Rc<str>>) -> Self {
        self.join(Step::Key(key.into()))
    }

    pub fn index(&self, index: usize) -> Self {
        self.join(Step::Index(index))
    }

    pub fn parent(&self) -> Option<&Path> {
        self.0.as_ref().map(|link| &link.0)
    }

    pub fn last(&self) -> Option<&Step> {
        self.0.as_ref().map(|link| &link.1)
    }

    /// This path, then each path above it, ending with the root.
    pub fn ancestors(&self) -> impl Iterator<Item = &Path> {
        std::iter::successors(Some(self), |path| path.parent())
    }

    pub fn steps(&self) -> Vec<&Step> {
        let mut steps: Vec<_> = self.ancestors().filter_map(Path::last).collect();
        steps.reverse();
        steps
    }

    pub fn starts_with(&self, prefix: &Path) -> bool {
        self.ancestors().any(|path| path == prefix)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (position, step) in self.steps().into_iter().enumerate() {
            match (step.key(), step.index()) {
                (Some(key), _) if position == 0 => f.write_str(key)?,
                (Some(key), _) => write!(f, ".{key}")?,
                (_, index) => write!(f, "[{}]", index.unwrap_or_default())?,
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl serde::Serialize for Path {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
