//! Literals, names, members, conditions and loops.

use std::rc::Rc;

use stowplan_core::Severity;
use stowplan_core::resources::workload;
use stowplan_core::rules::sources::LEFT_BEHIND;
use stowplan_core::schema::REST;

use super::{Closure, Env, Evaluator, reads};
use crate::syntax::{Binding, Language, Loop, Syntax, SyntaxKind};
use crate::value::{Data, Opaque, Piece, Val};

impl Evaluator<'_> {
    pub fn eval(&mut self, expr: &Syntax, env: &Env) -> Val {
        if self.failure.is_some() {
            return Data::Missing.into();
        }
        if let Err(message) = self.budget.enter() {
            return self.fail(&expr.origin, message);
        }
        let value = self.eval_kind(expr, env);
        if let Err(message) = self.budget.leave(expr, &value) {
            return self.fail(&expr.origin, message);
        }
        Val { origin: value.origin.clone().or(expr.origin.clone()), ..value }
    }

    /// Counts a value that stays in memory.
    pub fn keep(&mut self, value: &Val) {
        if let Err(message) = self.budget.keep(value) {
            self.fail(&value.origin, message);
        }
    }

    fn eval_kind(&mut self, expr: &Syntax, env: &Env) -> Val {
        match &expr.kind {
            SyntaxKind::Literal(value) => value.clone(),
            SyntaxKind::Template(parts) => self.template(parts, env),
            SyntaxKind::List(items) => Val::list(self.items(items, env)),
            SyntaxKind::Object(entries) => self.object(entries, env),
            SyntaxKind::Name(name) => {
                env.lookup(name).or_else(|| self.symbol(env.frame, name)).unwrap_or_else(|| self.opaque(expr, env, &[]))
            }
            SyntaxKind::Index(base, index) => self.dotted_symbol(expr, env).unwrap_or_else(|| {
                let (base, index) = (self.eval(base, env), self.eval(index, env));
                self.index(&base, &index, expr, env)
            }),
            SyntaxKind::Call(name, arguments) => self.call(name, arguments, expr, env),
            SyntaxKind::If(condition, then, otherwise) => self.choose([condition, then, otherwise], expr, env),
            SyntaxKind::For(header, key, value) => self.repeat(header, key.as_ref(), value, env, false),
            SyntaxKind::Lambda(names, body) => self.closure(names.clone(), body, env),
            SyntaxKind::Spread(_) | SyntaxKind::Unsupported => self.opaque(expr, env, &[]),
        }
    }

    /// A value that may stand in text: anything else is opaque.
    pub(super) fn scalar(&mut self, expr: &Syntax, env: &Env) -> Val {
        let value = self.eval(expr, env);
        if value.pieces().is_some() { value } else { self.opaque(expr, env, &[]) }
    }

    fn template(&mut self, parts: &[Syntax], env: &Env) -> Val {
        let parts: Vec<_> = parts.iter().map(|part| self.scalar(part, env)).collect();
        if !self.budget.can_join(&parts) {
            return Val::default();
        }
        let is_terraform = self.language(env) == Language::Terraform;
        for part in parts.iter().filter(|part| !is_terraform && super::text::arm_text((*part).clone()) != **part) {
            self.fold(part);
        }
        Val::join(
            &parts
                .into_iter()
                .map(|part| if is_terraform { part } else { super::text::arm_text(part) })
                .collect::<Vec<_>>(),
        )
        .unwrap_or_default()
    }

    pub(super) fn items(&mut self, items: &[Syntax], env: &Env) -> Vec<Val> {
        let mut values = Vec::new();
        for item in items {
            let SyntaxKind::Spread(inner) = &item.kind else {
                values.push(self.eval(item, env));
                continue;
            };
            let list = self.eval(inner, env);
            self.budget.spend(list.items().len());
            if list.is_list() || list.is_null() {
                values.extend_from_slice(list.items());
            } else {
                values.push(Val::rest(&list));
            }
        }
        values
    }

    fn object(&mut self, entries: &[(Syntax, Syntax)], env: &Env) -> Val {
        let mut values = Vec::new();
        let mut has_spread = false;
        for (key, value) in entries {
            if let SyntaxKind::Spread(inner) = &key.kind {
                let map = self.eval(inner, env);
                has_spread = true;
                values.extend_from_slice(if map.is_unknown() { Val::rest(&map) } else { map }.entries());
            } else {
                values.push((self.eval(key, env), self.eval(value, env).at(&key.origin)));
            }
        }
        if has_spread { super::collections::merge(&[Val::map(values)], false) } else { Val::map(values) }
    }

    /// Terraform's names have two or three parts, as in `data.azurerm_key_vault.main`.
    fn dotted_symbol(&mut self, expr: &Syntax, env: &Env) -> Option<Val> {
        fn dotted(expr: &Syntax, env: &Env, parts_left: usize) -> Option<String> {
            match &expr.kind {
                SyntaxKind::Name(name) => env.lookup(name).is_none().then(|| name.clone()),
                SyntaxKind::Index(base, index) => {
                    Some(format!("{}.{}", dotted(base, env, parts_left.checked_sub(1)?)?, index.as_text()?))
                }
                _ => None,
            }
        }
        let name = dotted(expr, env, 2).filter(|_| self.language(env) == Language::Terraform)?;
        let undeclared = name
            .strip_prefix("var.")
            .filter(|rest| !rest.contains('.'))
            .map(|rest| super::named(Val::opaque(&name, ""), rest));
        match name.as_str() {
            "path.module" => Some(".".into()),
            "terraform.workspace" => self.given.workspace.as_deref().map(Val::from),
            _ => self.symbol(env.frame, &name).or(undeclared),
        }
    }

    pub(super) fn index(&mut self, base: &Val, index: &Val, expr: &Syntax, env: &Env) -> Val {
        self.fold(index);
        let Some(key) = index.text() else {
            return reads::optional(self.opaque(expr, env, std::slice::from_ref(base)));
        };
        let found = match &base.data {
            Data::List(items) => index.number().filter(|it| *it >= 0.0).and_then(|position| {
                let position = position as usize;
                items.get(position).filter(|_| !items[..=position].iter().any(Val::is_rest))
            }),
            Data::Map(_) => base.get(&key),
            Data::Resource(instance, path) => {
                return self.resource_member(*instance, &step(path, index, &key), expr, env);
            }
            Data::Module(frame, path) => return self.module_member(*frame, path, &key, expr, env),
            Data::Symbolic(_, None) => return self.opaque_member(base, &step("$", index, &key)[1..], expr, env),
            _ => None,
        };
        match found {
            Some(value) => value.clone(),
            None if base.is_partial() => self.opaque(expr, env, &[]),
            None => {
                if self.given.workspace.as_deref() == Some(&*key) && expr.source().ends_with("[terraform.workspace]") {
                    let message =
                        format!("There is no entry for the workspace `{key}` here, so its values are left out.");
                    self.findings.push_mut(LEFT_BEHIND.finding(expr.origin.as_ref(), message)).severity =
                        Severity::Warning;
                }
                Data::Missing.into()
            }
        }
    }

    /// The same member of the same unknown is one value, whatever name it is reached by.
    fn opaque_member(&self, base: &Val, suffix: &str, expr: &Syntax, env: &Env) -> Val {
        let Some(opaque) = base.as_opaque() else { return self.opaque(expr, env, std::slice::from_ref(base)) };
        let name = opaque.name.as_ref().map(|name| format!("{name}{suffix}").into());
        Piece::Opaque(Rc::new(Opaque {
            source: format!("{}{suffix}", opaque.source).into(),
            name,
            reads: reads::of_member(&opaque, suffix),
            samples: None,
            call: None,
            ..(*opaque).clone()
        }))
        .into()
    }

    pub(super) fn choose(&mut self, [condition, then, otherwise]: [&Syntax; 3], expr: &Syntax, env: &Env) -> Val {
        let condition = self.eval(condition, env);
        let is_spelling = |branch: &Syntax, text: &str| branch.as_text().as_deref() == Some(text);
        if is_spelling(then, "true") && is_spelling(otherwise, "false") {
            // It stays the input that it is, but is now text.
            return super::text::call("string", std::slice::from_ref(&condition), true).unwrap_or(condition);
        }
        self.fold(&condition);
        if let Some(is_met) = condition.flag() {
            return self.eval(if is_met { then } else { otherwise }, env);
        }
        let branches = [self.eval(then, env), self.eval(otherwise, env)];
        let is_running_image = |it: &Val| it.attribute_of(workload::IMAGE).is_some();
        match branches {
            [then, otherwise] if then == otherwise => then,
            // "Keep the running image, else use this one" is what `imageOwner` says.
            [running, first] if is_running_image(&running) => Val::join(&[running, first]).unwrap_or_default(),
            // An optional value that is passed on only when it is given.
            [none, given] | [given, none]
                if none.is_null() && condition.as_opaque().is_some() && is_bare_input(&given) =>
            {
                given
            }
            branches => reads::optional(self.opaque(expr, env, &branches)),
        }
    }

    /// The environment of each round of a loop, with its key; and the unknown rest of the collection, if any.
    pub(super) fn rounds(&mut self, header: &Loop, env: &Env, at_least_one: bool) -> (Vec<(Val, Env)>, Option<Val>) {
        let over = self.eval(&header.over, env);
        let is_each = over.is_set || matches!(&header.binding, Binding::Pair(name) if name == "each");
        let key_of =
            |(index, item): (usize, &Val)| (if is_each { item.clone() } else { (index as f64).into() }, item.clone());
        let mut pairs: Vec<_> =
            over.items().iter().enumerate().filter(|(_, item)| !item.is_rest()).map(key_of).collect();
        pairs.extend(over.entries().iter().filter(|(key, _)| !key.is(REST)).cloned());
        if over.is_map() {
            pairs.sort_by_cached_key(|(key, _)| key.text());
        }
        let has_rest = over.is_unknown() || over.get(REST).is_some() || over.items().iter().any(Val::is_rest);
        let rest = has_rest
            .then(|| reads::optional(reads::from(self.opaque(&header.over, env, &[]), std::slice::from_ref(&over))));
        if has_rest && at_least_one && pairs.is_empty() {
            let name = over.as_opaque().and_then(|opaque| opaque.name.clone()).unwrap_or("each".into());
            let unknown = |part: &str| {
                super::named(
                    Val::opaque(&format!("each {part} of {}", header.over.source()), ""),
                    &format!("{name} {part}"),
                )
            };
            pairs.push((unknown("key"), unknown("item")));
        }
        self.budget.spend(pairs.len());
        let round = |(position, (key, value)): (usize, (Val, Val))| {
            // Rounds whose keys are not known must still be told apart.
            let index = key.text().unwrap_or_else(|| format!("?{position}").into());
            let env = Env { rounds: format!("{}[{index}]", env.rounds).into(), ..env.clone() };
            let env = match &header.binding {
                Binding::Pair(name) => env.bind(name, Val::map([("key".into(), key.clone()), ("value".into(), value)])),
                Binding::Names { key: name, value: item } => {
                    env.bind(name.as_deref().unwrap_or("$key"), key.clone()).bind(item, value)
                }
            };
            (key, env)
        };
        (pairs.into_iter().enumerate().map(round).collect(), rest)
    }

    pub(super) fn repeat(
        &mut self,
        header: &Loop,
        key: Option<&Syntax>,
        value: &Syntax,
        env: &Env,
        at_least_one: bool,
    ) -> Val {
        let (rounds, mut rest) = self.rounds(header, env, at_least_one);
        let mut entries = Vec::new();
        for (_, env) in rounds {
            if let Some(condition) = &header.condition {
                let is_met = self.eval(condition, &env);
                self.fold(&is_met);
                rest = rest.or_else(|| is_met.flag().is_none().then(|| self.opaque(condition, &env, &[])));
                if is_met.flag() != Some(true) {
                    continue;
                }
            }
            entries.push((key.map(|key| self.eval(key, &env)).unwrap_or_default(), self.eval(value, &env)));
        }
        match key {
            Some(_) => Val::map(entries.into_iter().chain(rest.map(|rest| (REST.into(), rest)))),
            None => Val::list(entries.into_iter().map(|(_, value)| value).chain(rest.as_ref().map(Val::rest))),
        }
    }

    pub(super) fn closure(&mut self, parameters: Vec<String>, body: &Syntax, env: &Env) -> Val {
        // Each is kept to the end, so it costs more than a value that is dropped.
        self.budget.spend(50);
        self.closures.push(Closure { parameters, body: body.clone(), env: env.clone() });
        Data::Function(self.closures.len() - 1).into()
    }

    pub(super) fn apply(&mut self, function: &Val, arguments: &[Val]) -> Option<Val> {
        let Data::Function(position) = function.data else { return None };
        let Closure { parameters, body, env } = self.closures.get(position)?.clone();
        let env = Env { rounds: format!("{}({})", env.rounds, self.budget.spent()).into(), ..env };
        let env = parameters.iter().zip(arguments).fold(env, |env, (name, value)| env.bind(name, value.clone()));
        // No language lets a function return one, and a chain of them could grow deeper than the stack.
        Some(self.eval(&body, &env)).filter(|result| !result.holds_function())
    }
}

fn is_bare_input(value: &Val) -> bool {
    value.is_unknown() && matches!(value.pieces().as_deref(), Some([Piece::Input(_)]))
}

fn step(path: &str, index: &Val, key: &str) -> String {
    match index.data {
        Data::Number(_) => format!("{path}[{key}]"),
        _ if path.is_empty() => key.to_owned(),
        _ => format!("{path}.{key}"),
    }
}
