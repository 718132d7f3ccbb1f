use stowplan_core::Rule;
use stowplan_core::schema::{Azurerm, BackingService, Declared, Field, Kind, Shape, UNLIMITED};
use stowplan_core::words::{one_of, series};

use super::service_tables::service_tables;

pub fn definition_page() -> String {
    let mut out = include_str!("definition-head.md").to_owned();
    for shape in super::shapes() {
        out += &format!("\n### {}\n\n{}", shape.name, introduction(shape));
        out += "| Key | Type | Default | Meaning |\n| --- | --- | --- | --- |\n";
        for field in shape.fields().filter(|field| !is_of_every_service(shape, field)) {
            let default = field.default.filter(|it| !it.is_empty()).map(|it| format!("`{it}`"));
            let default = default.unwrap_or_else(|| if field.is_required { "required" } else { "" }.to_owned());
            let remark = if field.azurerm == Azurerm::Lacks { " Not in azurerm." } else { "" };
            out +=
                &format!("| `{}` | {} | {default} | {}{remark} |\n", field.key, type_of(field, field.kind), field.help);
        }
        if let Some((name, declared)) = super::type_with(shape) {
            out += &service_tables(name, declared);
        }
    }
    out
}

fn introduction(shape: &Shape) -> String {
    let link =
        |(_, variant): &(&str, Kind)| variant.shape().map(|it| format!("[{}](#{})", it.name, it.name.to_lowercase()));
    let variants: Vec<String> = shape.variants().iter().filter_map(link).collect();
    if !variants.is_empty() {
        format!("Its `type` adds the keys of {}.\n\n", series(&variants, "or"))
    } else if let Some((name, _)) = super::type_with(shape) {
        format!("A [service](#backingservice) with `type: {name}` also has these keys and defaults.\n\n")
    } else if let Some(field) = shape.short_field() {
        format!("A value without keys stands for its `{}`.\n\n", field.key)
    } else {
        String::new()
    }
}

fn is_of_every_service(shape: &Shape, field: &Field) -> bool {
    let shared = BackingService::KIND.shape().and_then(|base| base.field(field.key));
    super::type_with(shape).is_some() && shared.is_some_and(|shared| shared.default == field.default)
}

fn type_of(field: &Field, kind: Kind) -> String {
    match (kind, field.range) {
        (Kind::Object(shape), _) => format!("[{}](#{})", shape.name, shape.name.to_lowercase()),
        (Kind::List(item), _) if field.takes_one => format!("{}, or a list", type_of(field, *item)),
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
