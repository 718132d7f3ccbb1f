//! What azurerm makes of one object of a definition, for an edit of a user's own Terraform.

use super::azurerm::nested;
use super::hcl::Block;
use crate::document::{Node, Value};
use crate::plan::{Expr, Term};
use crate::schema::{Kind, parse_flag};

/// The arguments and blocks of an object, as the entries of a map. An argument that is a map is marked as inline.
pub fn azurerm_tree(kind: Kind, object: &Node) -> Node {
    of_block(&nested("", kind, &term(object)))
}

fn term(node: &Node) -> Term {
    match &node.value {
        Value::Null => Term::default(),
        Value::Text(text) => Term::text(&**text),
        Value::Bare(text) => parse_flag(text).map_or_else(|| Expr::Number(text.to_string()).into(), Term::from),
        Value::List(items) => Term::list(items.iter().map(term).collect::<Vec<_>>()),
        Value::Map(entries) => Term::object(entries.iter().map(|(key, child)| (&**key, term(child)))),
    }
}

fn of_block(block: &Block) -> Node {
    let arguments = block.arguments.iter().map(|(name, value)| (name, of_term(value)));
    Node::map(arguments.chain(block.blocks.iter().map(|inner| (&inner.kind, of_block(inner)))))
}

fn of_term(term: &Term) -> Node {
    match &term.expr {
        Expr::Bool(flag) => Node::bare(flag),
        Expr::Number(number) => Node::bare(number),
        Expr::Text(text) => Node::text(text),
        Expr::List(items) => Node::list(items.iter().map(of_term)),
        Expr::Object(entries) => {
            Node::map(entries.iter().filter_map(|(key, value)| Some((key.as_text()?, of_term(value))))).inline()
        }
        _ => Node::default(),
    }
}
