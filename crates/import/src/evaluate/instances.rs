//! The resources that an evaluation has found. The position of each is its id.

use std::collections::{BTreeSet, HashMap};
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use stowplan_core::resources::ResourceKind;

use super::{Env, is_generic};
use crate::syntax::Syntax;
use crate::value::Val;

/// The vocabulary in which a resource's body is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Arm,
    /// What the az command line reads and prints.
    Az,
    Azurerm,
    Azapi,
    CloudAstro,
    VerifiedTerraform,
    VerifiedBicep,
}

/// Where the files get a resource from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InstanceSource {
    Declared,
    /// A stand-in for a remote module declares it.
    StandIn,
    /// It is the call of a module that is not among the files.
    Module,
}

#[derive(Clone)]
pub struct Instance {
    /// How the unit that declares it refers to it.
    pub(super) symbol: Rc<str>,
    pub provenance: InstanceSource,
    /// The same in every stage.
    pub address: String,
    /// Where Terraform's state has it. None inside a loop that cannot be evaluated.
    pub state_address: Option<String>,
    /// Words that might name it, from the outermost module to its own loop key.
    pub labels: Vec<String>,
    /// As the language spells it, without the API version.
    pub type_name: String,
    pub api_version: String,
    pub kind: Option<ResourceKind>,
    pub dialect: Dialect,
    pub is_existing: bool,
    pub enabled: Val,
    pub body: Syntax,
    pub(super) env: Env,
    /// The resource inside which it is written.
    pub(super) parent: Option<String>,
    /// Each argument that has been read; None while it is being evaluated.
    pub(super) arguments: HashMap<String, Option<Val>>,
}

#[derive(Default)]
pub struct Instances {
    all: Vec<Instance>,
    by_kind: HashMap<Option<ResourceKind>, Vec<usize>>,
    /// By a type, whether it is only looked up, and a label: how many instances bear that.
    label_counts: HashMap<(String, bool, String), usize>,
}

impl Instances {
    pub(super) fn add(&mut self, instance: Instance) -> usize {
        let id = self.all.len();
        self.by_kind.entry(instance.kind).or_default().push(id);
        self.all.push(instance);
        id
    }

    pub(super) fn count_labels(&mut self, type_name: &str, is_existing: bool, labels: &[String]) {
        for label in BTreeSet::from_iter(labels) {
            *self.label_counts.entry((type_name.to_owned(), is_existing, label.clone())).or_default() += 1;
        }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn of_kind(&self, kind: ResourceKind) -> &[usize] {
        self.by_kind.get(&Some(kind)).map_or(&[], Vec::as_slice)
    }

    /// The instances of a type that a definition has no kind for.
    pub fn of_foreign_type(&self, type_name: &str) -> Vec<usize> {
        let foreign = self.by_kind.get(&None).into_iter().flatten().copied();
        foreign.filter(|id| self[*id].type_name.eq_ignore_ascii_case(type_name)).collect()
    }

    /// The innermost label that says something and that no other resource of its type bears.
    pub fn label_of(&self, id: usize) -> Option<&str> {
        let instance = &self[id];
        let is_telling = |label: &&String| {
            let count = self.label_counts.get(&(instance.type_name.clone(), instance.is_existing, (*label).clone()));
            !is_generic(label) && label.parse::<u32>().is_err() && count.is_none_or(|count| *count == 1)
        };
        instance.labels.iter().rev().find(is_telling).map(String::as_str)
    }
}

impl Index<usize> for Instances {
    type Output = Instance;

    fn index(&self, id: usize) -> &Instance {
        &self.all[id]
    }
}

impl IndexMut<usize> for Instances {
    fn index_mut(&mut self, id: usize) -> &mut Instance {
        &mut self.all[id]
    }
}
