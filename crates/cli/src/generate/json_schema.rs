use serde_json::{Map, Value, json};
use stowplan_core::schema::{Field, Kind, REST, Shape, UNLIMITED};

pub fn json_schema() -> Value {
    let mut definitions: Map<_, _> =
        super::shapes().into_iter().map(|shape| (shape.name.to_owned(), object(shape))).collect();
    definitions.insert("Reference".to_owned(), json!({ "type": "string", "pattern": "\\$\\{\\{" }));
    definitions.insert("Rest".to_owned(), json!({ "type": "object", "required": [REST] }));
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Stowplan definition",
        "allOf": [{ "$ref": "#/definitions/Project" }],
        "definitions": definitions,
    })
}

fn object(shape: &Shape) -> Value {
    if !shape.variants().is_empty() {
        return by_type(shape);
    }
    match shape.short_field() {
        Some(field) => json!({ "anyOf": [with_keys(shape), value(field, field.kind)] }),
        None => with_keys(shape),
    }
}

fn by_type(shape: &Shape) -> Value {
    let (names, variants): (Vec<_>, Vec<_>) = shape.variants().into_iter().unzip();
    let case = |(name, variant): (&&str, &Kind)| {
        let target = variant.shape().map(|variant| format!("#/definitions/{}", variant.name));
        json!({ "if": { "properties": { "type": { "const": name } } }, "then": { "$ref": target } })
    };
    let cases: Vec<_> = names.iter().zip(&variants).map(case).collect();
    json!({ "type": "object", "required": ["type"], "properties": { "type": { "enum": names } }, "allOf": cases })
}

fn with_keys(shape: &Shape) -> Value {
    let property = |field: &Field| {
        (
            field.key.to_owned(),
            json!({ "title": field.label, "description": field.help, "allOf": [value(field, field.kind)] }),
        )
    };
    let mut properties: Map<_, _> = shape.fields().map(property).collect();
    properties.insert(REST.to_owned(), json!({ "description": "What an import could not read." }));
    let required: Vec<_> = shape.fields().filter(|field| field.is_required).map(|field| field.key).collect();
    json!({
        "type": ["object", "null"],
        "properties": properties,
        "additionalProperties": false,
        "anyOf": [{ "required": required }, { "$ref": "#/definitions/Rest" }],
    })
}

fn value(field: &Field, kind: Kind) -> Value {
    let or_reference = |schema: Value| json!({ "anyOf": [schema, { "$ref": "#/definitions/Reference" }] });
    match kind {
        Kind::Object(shape) => json!({ "$ref": format!("#/definitions/{}", shape.name) }),
        Kind::List(item) if field.takes_one => {
            json!({ "anyOf": [{ "type": "array", "items": value(field, *item) }, value(field, *item)] })
        }
        Kind::List(item) => {
            json!({ "type": "array", "items": { "anyOf": [value(field, *item), { "$ref": "#/definitions/Rest" }] } })
        }
        Kind::Map(item) => json!({ "type": "object", "additionalProperties": value(field, *item) }),
        Kind::Flag => or_reference(json!({ "type": "boolean" })),
        Kind::Decimal => or_reference(json!({ "type": "number" })),
        Kind::Integer => or_reference(match field.range {
            Some((min, UNLIMITED)) => json!({ "type": "integer", "minimum": min }),
            Some((min, max)) => json!({ "type": "integer", "minimum": min, "maximum": max }),
            None => json!({ "type": "integer" }),
        }),
        Kind::Text if field.is_open => json!({ "type": "string", "examples": field.options }),
        Kind::Text if !field.options.is_empty() => or_reference(json!({ "enum": field.options })),
        Kind::Text => json!({ "type": ["string", "number", "boolean"] }),
    }
}
