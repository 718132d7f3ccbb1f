//! Terraform's files, parsed by hcl-edit.

use std::collections::HashMap;
use std::rc::Rc;

use hcl_edit::Span;
use hcl_edit::structure::{Block, Body};
use stowplan_core::ReadError;

use super::terraform_expression::ExpressionReader;
use super::{
    Binding, Declaration, DeclarationKind, Language, Limits, Loop, ProviderBlock, Repeat, SourceFile, SourceParameter,
    Symbol, Syntax, SyntaxKind, Unit,
};

struct TopBlock {
    /// Its type, then its labels.
    header: Vec<String>,
    body: Syntax,
}

/// The unit of a folder, from the paths and texts of its files.
pub fn unit(folder: &str, files: &[(&str, Rc<str>)]) -> Result<Unit, ReadError> {
    // Terraform passes over hidden files, such as an editor's backups.
    let visible = files.iter().filter(|(path, _)| !crate::paths::name_of(path).starts_with('.'));
    let (overrides, ordinary): (Vec<_>, Vec<_>) = visible.partition(|(path, _)| is_override(path));
    let mut blocks = Vec::new();
    for (path, text) in ordinary {
        blocks.extend(top_blocks(path, text)?);
    }
    refuse_repeats(&blocks)?;
    for (path, text) in overrides {
        for block in top_blocks(path, text)? {
            match blocks.iter_mut().find(|it| it.header == block.header && block.header != ["locals"]) {
                Some(base) => base.body = overridden(&base.body, &block.body),
                None => blocks.push(block),
            }
        }
    }
    let mut unit = Unit::new(Language::Terraform, folder);
    blocks.iter().for_each(|block| declare(&mut unit, block));
    Ok(unit)
}

/// Terraform refuses these too. Going on would leave one of the two blocks unchecked.
fn refuse_repeats(blocks: &[TopBlock]) -> Result<(), ReadError> {
    let mut first_places = HashMap::new();
    for TopBlock { header, body } in blocks {
        let must_be_unique = matches!(header[0].as_str(), "resource" | "data" | "module" | "variable" | "output");
        if let Some(origin) = body.origin.as_ref().filter(|_| must_be_unique)
            && let Some(first) = first_places.insert(header, origin)
        {
            let message = format!(
                "The {} `{}` is declared twice in this folder, first at {}:{}. Rename or remove one.",
                header[0],
                header[1..].join("."),
                first.file,
                first.line
            );
            return Err(ReadError::new(origin, message));
        }
    }
    Ok(())
}

fn is_override(path: &str) -> bool {
    path.ends_with("_override.tf") || crate::paths::name_of(path) == "override.tf"
}

/// Each argument and each type of nested block replaces its namesake whole.
fn overridden(base: &Syntax, over: &Syntax) -> Syntax {
    let names: Vec<_> = over.entries().iter().filter_map(|(key, _)| key.as_text()).collect();
    let kept = base.without(&names.iter().map(|name| &**name).collect::<Vec<_>>());
    base.with(SyntaxKind::Object([kept.entries(), over.entries()].concat()))
}

fn top_blocks(file: &str, text: &str) -> Result<Vec<TopBlock>, ReadError> {
    let source = SourceFile::new(file, text);
    let read = |block: &Block| {
        let labels = block.labels.iter().map(|label| label.as_str());
        let header = std::iter::once(block.ident.as_str()).chain(labels).map(String::from).collect();
        TopBlock { header, body: ExpressionReader(&source).body(&block.body, block.span()) }
    };
    let body = parse(&source)?;
    // A backend has a label, which a block inside another would lose.
    let settings = body.get_blocks("terraform").flat_map(|block| block.body.blocks());
    Ok(body.blocks().chain(settings).map(read).collect())
}

fn declare(unit: &mut Unit, TopBlock { header, body }: &TopBlock) {
    match header.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["variable", name] => {
            unit.symbols.insert(format!("var.{name}"), Symbol::Parameter(parameter(name, body)));
        }
        ["backend", kind] | [kind @ "cloud"] => unit.backend = Some((kind.to_owned(), body.clone())),
        ["provider", name] if !body.entries().is_empty() => unit.providers.push(provider(name, body)),
        ["locals"] => {
            let locals =
                body.entries().iter().filter_map(|(key, value)| Some((format!("local.{}", key.as_text()?), value)));
            unit.symbols.extend(locals.map(|(name, value)| (name, Symbol::Variable(value.clone()))));
        }
        ["output", name] => {
            unit.outputs.extend(body.get("value").map(|value| (name.to_owned(), value.clone())));
            if body.get("sensitive").and_then(Syntax::as_text).as_deref() == Some("true") {
                unit.secret_outputs.push(name.to_owned());
            }
            unit.outputs_wait_for.extend(body.get("depends_on").map(|list| (name.to_owned(), list.clone())));
        }
        ["resource", kind, name] => {
            unit.declare(format!("{kind}.{name}"), declaration(name, DeclarationKind::Resource(kind.into()), body));
        }
        ["data", kind, name] => {
            let lookup =
                Declaration { is_existing: true, ..declaration(name, DeclarationKind::Resource(kind.into()), body) };
            unit.declare(format!("data.{kind}.{name}"), lookup);
        }
        ["module", name] => {
            let address = body.get("source").and_then(Syntax::as_text).unwrap_or_default().to_string();
            let passed = body.get("providers").map(Syntax::entries).unwrap_or_default();
            let mut passed = passed.iter().map(|(_, provider)| provider.source());
            let provider_alias = passed.find(|it| it.starts_with("azurerm.") || it.starts_with("azapi."));
            let call =
                declaration(name, DeclarationKind::Module(address), &body.without(&["source", "version", "providers"]));
            let call = Declaration { provider_alias: provider_alias.map(String::from), ..call };
            unit.declare(format!("module.{name}"), call);
        }
        _ => {}
    }
}

fn provider(name: &str, body: &Syntax) -> ProviderBlock {
    let alias = body.get("alias").and_then(Syntax::as_text);
    let mut features = Vec::new();
    for block in body.get("features").map(Syntax::children).unwrap_or_default() {
        let names = block.entries().iter().filter_map(|(key, _)| key.as_text());
        // The output sets this one itself.
        features.extend(names.filter(|name| &**name != "storage").map(|name| format!("features.{name}")));
    }
    let name = alias.map_or(name.to_owned(), |alias| format!("{name}.{alias}"));
    ProviderBlock { name, subscription: body.get("subscription_id").cloned(), features, origin: body.origin.clone() }
}

/// The arguments of a `.tfvars` file, as one object.
pub fn parse_values(file: &str, text: &str) -> Result<Syntax, ReadError> {
    let source = SourceFile::new(file, text);
    Ok(ExpressionReader(&source).body(&parse(&source)?, None))
}

fn parse(source: &SourceFile) -> Result<Body, ReadError> {
    // The parser's own message would quote the line, which may hold a secret.
    hcl_edit::parser::parse_body(&source.text).map_err(|error| {
        ReadError::of_syntax(
            &source.origin(error.location().offset()),
            &source.text,
            format!("This is not valid HCL: {}.", error.message()),
        )
    })
}

fn parameter(name: &str, body: &Syntax) -> SourceParameter {
    let mut limits = Limits::default();
    for validation in body.get("validation").map(Syntax::children).unwrap_or_default() {
        if let Some(condition) = validation.get("condition") {
            limits.add_condition(condition, &format!("var.{name}"));
        }
    }
    SourceParameter {
        limits,
        name: name.to_owned(),
        default: body.get("default").cloned(),
        constraint: body.get("type").cloned(),
        type_name: body.get("type").map(Syntax::source).unwrap_or_default().to_owned(),
        description: body.get("description").and_then(Syntax::as_text),
        is_secret: body.get("sensitive").and_then(Syntax::as_text).as_deref() == Some("true"),
        takes_null: body.get("nullable").and_then(Syntax::as_text).as_deref() != Some("false"),
        origin: body.origin.clone(),
    }
}

fn declaration(label: &str, what: DeclarationKind, body: &Syntax) -> Declaration {
    let each = |over: &Syntax| {
        Repeat::Each(Loop { over: over.clone(), binding: Binding::Pair("each".to_owned()), condition: None })
    };
    let repeat = body.get("count").cloned().map(Repeat::Count).or(body.get("for_each").map(each));
    Declaration {
        repeat,
        waits_for: body.get("depends_on").cloned(),
        provider_alias: body.get("provider").map(Syntax::source).filter(|it| it.contains('.')).map(String::from),
        provisioners: body.get("provisioner").cloned(),
        ..Declaration::new(label, what, body.without(&["count", "for_each", "depends_on", "provider", "provisioner"]))
    }
}
