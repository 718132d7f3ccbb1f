use stowplan_core::Rule;
use stowplan_core::schema::{Azurerm, Field, Kind, UNLIMITED};
use stowplan_core::words::one_of;

pub fn definition_page() -> String {
    let mut out = include_str!("definition-head.md").to_owned();
    for shape in super::shapes() {
        out += &format!("\n### {}\n\n| Key | Type | Default | Meaning |\n| --- | --- | --- | --- |\n", shape.name);
        for field in shape.fields() {
            let default = field.default.filter(|it| !it.is_empty()).map(|it| format!("`{it}`"));
            let default = default.unwrap_or_else(|| if field.is_required { "required" } else { "" }.to_owned());
            let remark = if field.azurerm == Azurerm::Lacks { " Not in azurerm." } else { "" };
            out +=
                &format!("| `{}` | {} | {default} | {}{remark} |\n", field.key, type_of(field, field.kind), field.help);
        }
    }
    out
}

fn type_of(field: &Field, kind: Kind) -> String {
    match (kind, field.range) {
        (Kind::Object(shape), _) => format!("[{}](#{})", shape.name, shape.name.to_lowercase()),
        (Kind::List(item), _) => format!("list of {}", type_of(field, *item)),
        (Kind::Map(item), _) => format!("map of {}", type_of(field, *item)),
        (Kind::Flag, _) => "boolean".to_owned(),
        (Kind::Decimal, _) => "number".to_owned(),
        (Kind::Integer, Some((min, UNLIMITED))) => format!("integer from {min}"),
        (Kind::Integer, Some((min, max))) => format!("{min} to {max}"),
        (Kind::Integer, None) => "integer".to_owned(),
        (Kind::Text, _) if field.options.is_empty() || field.is_open => "text".to_owned(),
        (Kind::Text, _) => one_of(field.options),
    }
}

pub fn rules_page() -> String {
    let mut out = include_str!("rules-head.md").to_owned();
    for rule in Rule::all() {
        let source = rule.source.strip_prefix("docs/").unwrap_or(rule.source);
        out += &format!("\n### {}\n\n{} Level: {}. [Source]({source})\n", rule.name, rule.why, rule.level_in_words());
    }
    out
}
