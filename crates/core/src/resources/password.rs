//! A password that Terraform generates once, and keeps in its state.

use super::attribute::attribute;
use super::*;
use crate::plan::Term;

pub const RESULT: Attribute = Attribute(&attribute("password", "result", "result").secret());

pub static TYPE: ResourceType = ResourceType {
    placement: Placement::State,
    internal_attributes: &[RESULT],
    is_imported: false,
    ..ResourceType::new("password", "random_password", "")
};

/// Three kinds of character meet Azure's rules, and letters and digits need no escaping anywhere.
pub(crate) fn arguments() -> Term {
    let least = ["min_lower", "min_upper", "min_numeric"].map(|kind| (kind, Term::number(1)));
    Term::object([("length", Term::number(32)), ("special", false.into())].into_iter().chain(least))
}
