//! The wiring of a definition.

use super::{AttributeRead, Existence, Hole, OrderStep, WiredResource, Wiring, literal};
use crate::document::Node;
use crate::graph::{self, Graph, Vertex};
use crate::plan::{Expr, Function, GROUP, Term};
use crate::resources::Attribute;
use crate::schema::REST;

impl Wiring {
    /// `graph` is that of a template, whose bodies are ARM's own.
    pub(crate) fn of_graph(graph: &Graph) -> Self {
        let mut this = Self::default();
        for (id, vertex) in graph.vertices.iter().enumerate() {
            let mut body = this.node(&vertex.body, graph);
            if let Some(field) = &vertex.origin {
                body.set_cause(field);
            }
            let own_key = vertex.origin.as_ref().and_then(|field| field.last()?.key());
            let resource = WiredResource {
                type_name: vertex.kind.arm_type().to_owned(),
                api_version: vertex.kind.api_version().to_owned(),
                label: own_key.unwrap_or(vertex.kind.noun()).to_owned(),
                presence: presence(vertex),
                has_stand_in_image: vertex.keeps_image,
                name: this.node(&vertex.name, graph),
                holder: this.node(&vertex.parent, graph),
                group: (!vertex.is_found).then_some(GROUP),
                body,
                step: Some(id),
                ..WiredResource::default()
            };
            this.resources.push(resource);
            this.order.steps.push(OrderStep { needs: vertex.needs.clone(), ..OrderStep::default() });
        }
        let outputs: Vec<_> = graph.outputs.iter().map(|(key, value)| (key, this.node(value, graph))).collect();
        this.outputs = Node::map(outputs);
        this
    }

    fn node(&mut self, term: &Term, graph: &Graph) -> Node {
        let mut node = match &term.expr {
            Expr::Null => Node::default(),
            Expr::List(items) => Node::list(items.iter().map(|item| self.node(item, graph)).collect::<Vec<_>>()),
            Expr::Object(entries) => {
                let entry = |(key, value): &(Term, Term)| (self.outline(key, graph), self.node(value, graph));
                Node::map(entries.iter().map(entry).collect::<Vec<_>>())
            }
            Expr::When(_) => Node::map([(REST, Node::text(self.outline(term, graph)))]),
            _ => Node::text(self.outline(term, graph)),
        };
        if let Some(field) = &term.field {
            node.set_cause(field);
        }
        node
    }

    fn outline(&mut self, term: &Term, graph: &Graph) -> String {
        match &term.expr {
            Expr::Bool(value) => value.to_string(),
            Expr::Number(text) | Expr::Text(text) => literal(text),
            Expr::Template(parts) => parts.iter().map(|part| self.outline(part, graph)).collect(),
            Expr::Function(Function::RoleDefinition, parts) => parts.iter().map(|it| self.outline(it, graph)).collect(),
            // No name is made from the name of another resource, so this ends.
            Expr::Attribute(id, Attribute::NAME) => self.outline(&graph.vertices[*id].name, graph),
            Expr::Attribute(id, attribute) => self.hole(format!("{id}.{}", attribute.key), || Hole {
                shown: attribute.key.to_owned(),
                reads: vec![read(*id, *attribute)],
                is_attribute: true,
                ..Hole::default()
            }),
            Expr::Input(name) => {
                self.hole(name.clone(), || Hole { shown: name.clone(), is_input: true, ..Hole::default() })
            }
            other => {
                let mut reads = Vec::new();
                term.visit(&mut |expr| {
                    if let Expr::Attribute(id, attribute) = expr {
                        let is_optional = matches!(other, Expr::If(_) | Expr::When(_));
                        reads.push(AttributeRead { is_optional, ..read(*id, *attribute) });
                    }
                });
                let is_input = matches!(other, Expr::Function(Function::DeployerId, _));
                let shown = "…".to_owned();
                self.hole(format!("#{}", self.holes.len()), || Hole { shown, reads, is_input, ..Hole::default() })
            }
        }
    }
}

fn read(id: usize, attribute: Attribute) -> AttributeRead {
    AttributeRead::new(id, attribute.key, attribute.is_secret)
}

fn presence(vertex: &Vertex) -> Existence {
    match vertex.presence {
        graph::Presence::Absent(_) => Existence::Off,
        _ if vertex.is_found => Existence::Found,
        graph::Presence::When(_) => Existence::Perhaps,
        graph::Presence::Certain => Existence::Created,
    }
}
