use crate::finding::*;
use crate::schema::*;
#[derive(Clone, Debug, PartialEq)]
pub struct Policy;
impl Policy {
    pub(crate) fn check(&self, _: &At<Project>) -> Vec<Finding> { Vec::new() }
    pub(crate) fn level_of(&self, _: &str) -> Option<Option<Severity>> { None }
}
