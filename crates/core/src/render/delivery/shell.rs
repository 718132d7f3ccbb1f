//! Writes a Bash script. Every value of the definition stands quoted in one table, and commands name its variables.

use heck::ToShoutySnakeCase;

use super::Delivery;
use crate::plan::{Expr, Function, GROUP, ParameterPurpose, ResourceId, Term};
use crate::render::manifest::NOTICE;
use crate::render::writer::{File, Token, Writer};
use crate::resources::Attribute;

pub fn quoted(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_./:".contains(c));
    if is_plain { text.to_owned() } else { format!("\"{}\"", escaped(text)) }
}

/// The command that stops a script unless a variable is exactly `true` or `false`, which all tools read alike.
pub fn demand_switch(variable: &str) -> String {
    format!("[[ ${variable} =~ ^(true|false)$ ]] || fail \"{variable} must be true or false.\"")
}

/// As it must stand between double quotes.
pub fn escaped(text: &str) -> String {
    let escape = |c: char| if "\"$`\\".contains(c) { format!("\\{c}") } else { c.to_string() };
    text.chars().map(escape).collect()
}

pub struct Script<'d> {
    delivery: &'d Delivery<'d>,
    /// Each variable, with its value in each stage.
    table: Vec<(String, Vec<String>)>,
    helpers: Vec<&'static str>,
    body: Vec<String>,
}

impl<'d> Script<'d> {
    pub fn new(delivery: &'d Delivery<'d>) -> Self {
        Self { delivery, table: Vec::new(), helpers: Vec::new(), body: Vec::new() }
    }

    /// Adds a function that is the same in every project.
    pub fn include(&mut self, helper: &'static str) {
        if !self.helpers.contains(&helper) {
            self.helpers.push(helper);
        }
    }

    pub fn function(&mut self, comment: &str, name: &str, lines: &[String]) {
        let inside: String = lines.iter().flat_map(|it| it.lines()).map(|line| format!("  {line}\n")).collect();
        let inside = if inside.is_empty() { "  :\n" } else { &inside };
        self.body.push(format!("# {comment}\n{name}() {{\n{inside}}}"));
    }

    pub fn paragraph(&mut self, lines: &[String]) {
        if !lines.is_empty() {
            self.body.push(lines.join("\n"));
        }
    }

    /// The word that gives a value which `in_stage` spells for the shell.
    pub fn variable(&mut self, name: &str, in_stage: impl Fn(&str) -> String) -> String {
        let values: Vec<_> = self.delivery.stages().into_iter().map(in_stage).collect();
        let is_other = |name: &String| self.table.iter().any(|(own, its)| own == name && *its != values);
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let name = std::iter::once(name.to_owned()).chain(numbered).find(|name| !is_other(name)).unwrap_or_default();
        if self.table.iter().all(|(own, _)| *own != name) {
            self.table.push((name.clone(), values));
        }
        format!("\"${name}\"")
    }

    pub fn value(&mut self, name: &str, term: &Term) -> String {
        let delivery = self.delivery;
        self.variable(name, |stage| word(delivery, term, stage))
    }

    pub fn name_of(&mut self, id: ResourceId) -> String {
        let resource = &self.delivery.plan.resources[id];
        let name =
            if id == GROUP { "GROUP".to_owned() } else { format!("{}_NAME", resource.symbol.to_shouty_snake_case()) };
        self.value(&name, &resource.name)
    }

    /// These commands, where a resource may be switched off.
    pub fn when(&mut self, id: ResourceId, switch: Option<&Term>, lines: Vec<String>) -> Vec<String> {
        let Some(switch) = switch else { return lines };
        let name = format!("{}_ENABLED", self.delivery.plan.resources[id].symbol.to_shouty_snake_case());
        let mut guarded = vec![format!("if [ {} = true ]; then", self.value(&name, switch))];
        guarded.extend(lines.iter().flat_map(|it| it.lines()).map(|line| format!("  {line}")));
        guarded.push("fi".to_owned());
        guarded
    }

    /// `head` follows the notice, and must set `STAGE`.
    pub fn finish(self, path: &str, head: &str) -> File {
        let mut paragraphs = vec![format!("#!/usr/bin/env bash\n# {NOTICE}\n{}", head.trim_end()), self.table()];
        paragraphs.extend(self.helpers.iter().map(|helper| helper.trim_end().to_owned()));
        paragraphs.extend(self.body);
        let mut out = Writer::default();
        for line in paragraphs.join("\n\n").split('\n') {
            out.line(if line.trim_start().starts_with('#') { Token::Comment } else { Token::Plain }, line);
        }
        out.finish(path)
    }

    fn table(&self) -> String {
        let stages = self.delivery.stages();
        let (common, staged): (Vec<_>, Vec<_>) =
            self.table.iter().partition(|(_, all)| all.iter().all(|it| *it == all[0]));
        let mut lines = vec!["case \"$STAGE\" in".to_owned()];
        for (position, stage) in stages.iter().enumerate() {
            lines.push(format!("\"{}\")", escaped(stage)));
            lines.extend(staged.iter().map(|(name, values)| format!("  {name}={}", values[position])));
            lines.push("  ;;".to_owned());
        }
        lines.push(format!("*) fail \"There is no stage $STAGE. Choose one of: {}.\" ;;\nesac", stages.join(", ")));
        lines.extend(common.iter().map(|(name, values)| format!("{name}={}", values[0])));
        lines.join("\n")
    }
}

/// One word of the shell. What has no value in the stage is read from the environment.
fn word(delivery: &Delivery, term: &Term, stage: &str) -> String {
    let mut pieces = Vec::new();
    add_pieces(delivery, term, stage, &mut pieces);
    if let Some(text) = pieces.iter().map(Piece::literal).collect::<Option<String>>() {
        return quoted(&text);
    }
    let spell = |piece: &Piece| match piece {
        Piece::Literal(text) => escaped(text),
        Piece::Code(code) => code.clone(),
    };
    format!("\"{}\"", pieces.iter().map(spell).collect::<String>())
}

enum Piece {
    Literal(String),
    Code(String),
}

impl Piece {
    fn literal(&self) -> Option<&str> {
        if let Self::Literal(text) = self { Some(text) } else { None }
    }
}

fn add_pieces(delivery: &Delivery, term: &Term, stage: &str, pieces: &mut Vec<Piece>) {
    let plan = delivery.plan;
    let mut add = |term: &Term| add_pieces(delivery, term, stage, pieces);
    match &term.expr {
        Expr::Template(parts) => parts.iter().for_each(add),
        Expr::Input(name) if let Some(parameter) = plan.parameter(name) => {
            match parameter.value_in(stage).or(parameter.default.as_ref()) {
                Some(value) => add(value),
                None if parameter.purpose == ParameterPurpose::Stage => add(&Term::text(stage)),
                None => pieces.push(Piece::Code(format!("${{{}:?}}", Delivery::variable(parameter)))),
            }
        }
        Expr::Local(name) if let Some(local) = plan.local(name) => add(&local.value),
        Expr::Attribute(id, Attribute::NAME) => add(&plan.resources[*id].name),
        Expr::Attribute(id, Attribute::ID) => add(&super::rights::id_of(plan, *id)),
        Expr::Function(Function::SubscriptionId, _) => pieces.push(Piece::Code("${AZURE_SUBSCRIPTION_ID}".to_owned())),
        Expr::Function(Function::TenantId, _) => pieces.push(Piece::Code("${AZURE_TENANT_ID}".to_owned())),
        Expr::Function(Function::Cloud(address), _) => add(&address.public.into()),
        Expr::Function(Function::Piece(index), arguments) => {
            let whole = word(delivery, &arguments[0], stage);
            pieces.push(Piece::Code(format!("$(cut -d / -f {} <<<{whole})", index + 1)));
        }
        Expr::Function(Function::ToText | Function::ToBoolean, arguments) => add(&arguments[0]),
        _ => pieces.push(match term.known_text() {
            Some(text) => Piece::Literal(text),
            None => Piece::Code("$(fail 'A name here is known only to the deployment.')".to_owned()),
        }),
    }
}
