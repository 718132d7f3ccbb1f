//! Prints the resources that an ARM template creates, as YAML: `evaluate_template TEMPLATE VALUES`.
//!
//! What only Azure knows is printed as `<<type|group|name|attribute>>`. The same-deployment test fills those in.

use stowplan_core::document::{self, Node};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let texts = std::env::args().skip(1).map(std::fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    let [template, values] = &texts[..] else { return Err("usage: evaluate_template TEMPLATE VALUES".into()) };
    let resources = stowplan_import::evaluate_template(
        template,
        &document::read("values", values)?,
        &|kind, group, name, attribute| {
            format!("<<{}|{}|{name}|{}>>", kind.arm_type(), group.unwrap_or_default(), attribute.key)
        },
    )?;
    print!("{}", document::write(&Node::list(resources)));
    Ok(())
}
