//! A graph's values as text, so that those of two graphs can be compared and shown.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::evaluate::TYPED_SECRET;
use super::{Graph, Vertex};
use crate::plan::{Expr, Function, GROUP, ResourceId, Term};
use crate::reference::{Part, escape};
use crate::resources::{Attribute, Placement, ResourceKind, identity, role};

const SUBSCRIPTION: &str = "subscription";

/// The subscription into which the project is deployed, which no definition names.
pub fn subscription() -> Term {
    Term::name(SUBSCRIPTION)
}

pub struct Spelling<'g> {
    pub graph: &'g Graph,
    /// The name to use for an input, where it is not its key.
    pub aliases: HashMap<String, String>,
    /// The input that asks for the name of the group, and the name to use for it.
    pub group: Option<(String, String)>,
    /// The id to use for [`subscription`].
    pub subscription: Option<String>,
    ids: Vec<OnceCell<String>>,
    by_id: OnceCell<HashMap<String, ResourceId>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Audience {
    /// Equal texts must mean equal values.
    Program,
    Person,
}

impl<'g> Spelling<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        let ids = vec![OnceCell::new(); graph.vertices.len()];
        Self { graph, aliases: HashMap::new(), group: None, subscription: None, ids, by_id: OnceCell::new() }
    }

    /// Two values that are spelt alike are the same value.
    pub fn exact(&self, term: &Term) -> String {
        self.spell(term, Audience::Program)
    }

    /// Shorter, with resources by their names alone.
    pub fn brief(&self, term: &Term) -> String {
        self.spell(term, Audience::Person)
    }

    /// The resource's id in Azure.
    pub fn id(&self, id: ResourceId) -> &str {
        self.ids[id].get_or_init(|| {
            let vertex = &self.graph.vertices[id];
            let id = format!("{}/{}/{}", self.exact(&vertex.parent), segment_of(vertex), self.exact(&vertex.name));
            // Terraform tells ids apart by case, and Azure does not.
            if vertex.state.is_some() { id } else { id.to_lowercase() }
        })
    }

    /// The resource that has this id, deployed or looked up.
    pub fn find(&self, id: &str) -> Option<ResourceId> {
        let by_id = self.by_id.get_or_init(|| {
            let present = (0..self.ids.len()).filter(|id| self.graph.vertices[*id].is_present());
            present.map(|id| (self.id(id).to_lowercase(), id)).collect()
        });
        by_id.get(&id.to_lowercase()).copied()
    }

    /// The id from the resource's type on. A GUID says nothing, so an assignment goes by its label.
    pub fn relative_id(&self, id: ResourceId) -> String {
        let vertex = &self.graph.vertices[id];
        let is_generated = |expr: &Expr| {
            matches!(expr, Expr::Function(Function::StableGuid, _) | Expr::Attribute(_, identity::PRINCIPAL_ID))
        };
        if vertex.name.any(&is_generated) {
            return format!("{}/{}", vertex.kind.arm_type(), vertex.label);
        }
        match vertex.anchor.filter(|anchor| *anchor != GROUP) {
            Some(anchor) => format!("{}/{}/{}", self.relative_id(anchor), segment_of(vertex), self.brief(&vertex.name)),
            None => format!("{}/{}", vertex.kind.arm_type(), self.brief(&vertex.name)),
        }
    }

    fn spell(&self, term: &Term, reader: Audience) -> String {
        let all = |terms: &[Term]| terms.iter().map(|term| self.spell(term, reader)).collect::<Vec<_>>();
        match &term.expr {
            Expr::Null => String::new(),
            Expr::Bool(value) => value.to_string(),
            Expr::Number(number) => number.clone(),
            Expr::Text(text) => escape(text),
            Expr::Template(parts) => all(parts).concat(),
            Expr::List(items) => format!("[{}]", all(items).join(", ")),
            Expr::Object(entries) => {
                let entry = |(key, value): &(Term, Term)| format!("{}: {}", self.exact(key), self.spell(value, reader));
                format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
            }
            Expr::If(_) | Expr::Binary(..) if reader == Audience::Person => computed(&self.formula(term)),
            Expr::If(parts) => computed(&format!("if({})", all(&**parts).join(", "))),
            Expr::Binary(operator, operands) => computed(&all(&**operands).join(&format!(" {} ", operator.symbol()))),
            Expr::When(parts) => computed(&format!("when({})", all(&**parts).join(", "))),
            Expr::Input(key) if let Some((_, name)) = self.group.as_ref().filter(|(own, _)| own == key) => name.clone(),
            Expr::Input(key) => Part::Input(self.aliases.get(key).unwrap_or(key)).to_string(),
            Expr::Name(name) if name == SUBSCRIPTION => self.subscription.clone().unwrap_or_else(|| computed(name)),
            Expr::Name(name) | Expr::Local(name) => computed(name),
            Expr::Attribute(id, attribute) => self.attribute(*id, *attribute, reader),
            Expr::Call(TYPED_SECRET, _) if reader == Audience::Person => "(secret)".to_owned(),
            Expr::Call(function, arguments) => computed(&format!("{function}({})", all(arguments).join(", "))),
            Expr::Access(base, suffix) => self.spell(base, reader) + suffix,
            Expr::Function(Function::RoleDefinition, _) if let Some(name) = role::named_by(term) => name.to_owned(),
            Expr::Function(Function::TenantId, _) => computed("tenant"),
            Expr::Function(Function::DeployerId, _) => "whoever deploys".to_owned(),
            Expr::Function(Function::Piece(index), arguments) => {
                computed(&format!("split({})[{index}]", all(arguments).join(", ")))
            }
            Expr::Function(Function::ToInteger | Function::ToDecimal | Function::ToBoolean, arguments) => {
                all(arguments).concat()
            }
            Expr::Function(_, arguments) => computed(&all(arguments).join(", ")),
        }
    }

    /// A condition or a sum as a person reads it inside one pair of braces.
    fn formula(&self, term: &Term) -> String {
        let operand = |term: &Term| match term.expr {
            Expr::If(_) | Expr::Binary(..) => format!("({})", self.formula(term)),
            _ => self.formula(term),
        };
        match &term.expr {
            Expr::If(parts) => format!("{} ? {} : {}", operand(&parts[0]), operand(&parts[1]), operand(&parts[2])),
            Expr::Binary(operator, operands) => {
                format!("{} {} {}", operand(&operands[0]), operator.symbol(), operand(&operands[1]))
            }
            Expr::Null => "null".to_owned(),
            Expr::Text(_) | Expr::Template(_) => format!("'{}'", self.spell(term, Audience::Person)),
            Expr::Input(key) => format!("inputs.{}", self.aliases.get(key).unwrap_or(key)),
            _ => self.spell(term, Audience::Person),
        }
    }

    fn attribute(&self, id: ResourceId, attribute: Attribute, reader: Audience) -> String {
        // A password has no name in Azure, and moves with its service.
        let vertex = &self.graph.vertices[id];
        let id = vertex.service.filter(|_| vertex.kind == ResourceKind::Password).unwrap_or(id);
        let name = || self.spell(&self.graph.vertices[id].name, reader);
        match (attribute, attribute.around_name, reader) {
            (Attribute::NAME, ..) | (Attribute::ID, _, Audience::Person) => name(),
            (Attribute::ID, _, Audience::Program) => self.id(id).to_owned(),
            (_, Some((before, after)), _) => format!("{before}{}{after}", name().to_lowercase()),
            (_, None, Audience::Program) => computed(&format!("{} of {}", attribute.key, self.id(id))),
            (_, None, Audience::Person) => format!("({} of {})", attribute.key, name()),
        }
    }
}

/// Literal text is escaped, so it never looks like this.
fn computed(text: &str) -> String {
    format!("${{{{ {text} }}}}")
}

/// What stands in an id between the parent's id and the resource's name.
fn segment_of(vertex: &Vertex) -> String {
    let arm_type = vertex.kind.arm_type();
    match vertex.kind.declaration().placement {
        Placement::Subscription | Placement::Parent(_) | Placement::State => vertex.kind.path_below_parent(),
        Placement::Group | Placement::Scope => format!("providers/{arm_type}"),
    }
}
