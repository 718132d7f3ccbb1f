//! All that a project deploys, of any type, and how it hangs together.
//!
//! A definition gives a [`Wiring`] through its graph, and a user's Terraform, Bicep or ARM through the evaluator. Every
//! question to it can be answered "unknown", since a remote module or a script may do what seems to be missing.

mod azd;
mod dockerfile;
mod grants;
mod look_up;
mod of_graph;
mod order;
mod survey;
pub mod types;
mod value;

use std::collections::HashMap;
use std::rc::Rc;

pub use azd::{AzdProject, AzdService, StrayCopy};
pub use dockerfile::{Dockerfile, Instruction};
pub(crate) use grants::{Means, WiredGrant};
pub use order::{Order, OrderStep};
pub(crate) use survey::{Survey, UsedFor, WiredUse};
pub(crate) use value::WiredValue;
pub use value::{AttributeRead, Hole, Samples, literal};

use crate::document::{Node, Origin};

/// A position in [`Wiring::resources`].
pub type Id = usize;

#[derive(Debug, Default)]
pub struct Wiring {
    pub resources: Vec<WiredResource>,
    pub order: Order,
    /// The outputs of the root, by their names.
    pub outputs: Node,
    pub azd: Option<AzdProject>,
    /// Some of its files could not be read, and may hold anything.
    pub has_unread_part: bool,
    holes: Vec<Hole>,
    hole_by_key: HashMap<String, usize>,
}

impl Wiring {
    /// For files whose values could not be evaluated. A cycle is all that can be found in it.
    pub fn order_alone(self) -> Self {
        Self { order: self.order, ..Self::default() }
    }
}

#[derive(Debug, Default)]
pub struct WiredResource {
    /// ARM's type where that is known, and otherwise the language's own.
    pub type_name: String,
    pub api_version: String,
    /// What messages call it if its name is not known.
    pub label: String,
    /// The modules that lead to it and then itself, each as the file that declares it would refer to it.
    pub address: Vec<Rc<str>>,
    /// Where each of those is declared.
    pub declarations: Vec<Option<Origin>>,
    pub presence: Existence,
    pub insight: Insight,
    pub is_terraform: bool,
    pub is_azurerm: bool,
    /// The image in its body only stands in until a pipeline gives the real one.
    pub has_stand_in_image: bool,
    pub name: Node,
    /// The id or name of its parent, or the id of what it applies to.
    pub holder: Node,
    pub group: Option<Id>,
    /// Its JSON in ARM's shape, beside azurerm's arguments if it is written in those.
    pub body: Node,
    /// Its position in [`Order`].
    pub step: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Existence {
    #[default]
    Created,
    /// It is created under a condition whose value is not known.
    Perhaps,
    Off,
    /// It exists already, and is only looked up.
    Found,
}

/// How much is known of what a resource does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Insight {
    #[default]
    Whole,
    /// A remote module deploys it, with settings and children that are not all known.
    Outline,
    /// It is a remote module or a script, which may do anything to what it is given.
    Unread,
}

impl WiredResource {
    pub fn is(&self, type_name: &str) -> bool {
        self.type_name.eq_ignore_ascii_case(type_name)
    }

    pub fn is_workload(&self) -> bool {
        self.is(types::APP) || self.is(types::JOB)
    }

    pub fn is_created(&self) -> bool {
        self.presence == Existence::Created
    }

    pub fn may_be_created(&self) -> bool {
        matches!(self.presence, Existence::Created | Existence::Perhaps)
    }

    /// Whether it is created with exactly the settings that its body shows.
    pub fn is_fully_known(&self) -> bool {
        self.is_created() && self.insight == Insight::Whole
    }
}
