//! Calls: the functions that choose what to evaluate, logic and arithmetic. Each returns None where it cannot know.

use std::rc::Rc;

use stowplan_core::resources::workload;

use super::{Env, Evaluator, collections, known_inputs, reads, secret, text};
use crate::syntax::{Language, Syntax, SyntaxKind};
use crate::value::{Data, Piece, Val};

impl Evaluator<'_> {
    pub(super) fn call(&mut self, name: &str, arguments: &[Syntax], expr: &Syntax, env: &Env) -> Val {
        if let Some(value) = self.call_lazily(name, arguments, expr, env) {
            return value;
        }
        let values = self.items(arguments, env);
        self.budget.spend(values.iter().map(|value| value.weight).sum());
        if values.iter().any(|value| value.data == Data::Missing)
            && !matches!(name, "and" | "or" | "coalesce" | "tryget")
        {
            return Data::Missing.into();
        }
        let is_terraform = self.language(env) == Language::Terraform;
        if let Some(result) = self.test_secret(name, &values) {
            return result;
        }
        let result = (self.call_with_context(name, &values, expr, env))
            .or_else(|| self.call_azure(name, &values, expr, env))
            .or_else(|| logic(name, &values, is_terraform))
            .or_else(|| arithmetic(name, &values, is_terraform))
            .or_else(|| collections::call(name, &values, is_terraform))
            .or_else(|| text::call(name, &values, is_terraform))
            .or_else(|| self.call_on_pieces(name, &values, is_terraform));
        let Some(result) = result else {
            let keeps_something = matches!(name, "lower" | "tolower" | "take" | "substr" | "substring" | "replace");
            let is_something = matches!(name, "uniquestring" | "guid")
                || keeps_something && values.first().is_some_and(text::is_certainly_not_empty);
            let samples = self.samples_of_call(name, &values, is_terraform);
            let call = kept_call(name, &values);
            let unknown = self.opaque(expr, env, &values).amended(&|opaque| {
                opaque.is_something = is_something;
                opaque.samples.clone_from(&samples);
                opaque.call.clone_from(&call);
            });
            return if name == "coalesce" { reads::optional(unknown) } else { unknown };
        };
        if text::REWRITES.contains(&name) {
            self.uses.rewritten.extend(values.iter().flat_map(known_inputs));
        }
        if !matches!(result.data, Data::Symbolic(..)) {
            values.iter().for_each(|value| self.fold(value));
        }
        result
    }

    /// Of a secret it is known only whether it is empty, and one that is asked for is not.
    fn test_secret(&self, name: &str, values: &[Val]) -> Option<Val> {
        let is_given = |value: &Val| {
            let is_secret = |input: &usize| self.inputs[*input].is_secret;
            value.is_unknown() && matches!(value.pieces().as_deref(), Some([Piece::Input(input)]) if is_secret(input))
        };
        match (name, values) {
            ("empty", [secret]) if is_given(secret) => Some(false.into()),
            ("equals" | "notequals", [secret, other] | [other, secret]) if is_given(secret) && other.is("") => {
                Some((name == "notequals").into())
            }
            _ => None,
        }
    }

    fn call_lazily(&mut self, name: &str, arguments: &[Syntax], expr: &Syntax, env: &Env) -> Option<Val> {
        Some(match (name, arguments) {
            ("if", [condition, then, otherwise]) => self.choose([condition, then, otherwise], expr, env),
            ("try", _) => arguments
                .iter()
                .map(|it| self.eval(it, env))
                .find(|it| it.data != Data::Missing)
                .unwrap_or(Data::Missing.into()),
            ("can", [inner]) => match self.eval(inner, env) {
                value if value.data == Data::Missing => false.into(),
                value if value.is_unknown() => self.opaque(expr, env, &[]),
                _ => true.into(),
            },
            ("lambda", [names @ .., body]) => {
                let names = names
                    .iter()
                    .filter_map(Syntax::as_text)
                    .map(|name| format!("lambdavariables.{}", name.to_lowercase()));
                self.closure(names.collect(), body, env)
            }
            ("$atleastone", [each]) => {
                let SyntaxKind::For(header, _, content) = &each.kind else { return None };
                self.repeat(header, None, content, env, true)
            }
            _ => return None,
        })
    }

    /// The functions that read the template's own names, its files, or a function.
    fn call_with_context(&mut self, name: &str, values: &[Val], expr: &Syntax, env: &Env) -> Option<Val> {
        if let Some(function) = self.symbol(env.frame, &format!("func.{name}")) {
            return self.apply(&function, values);
        }
        match (name, values) {
            // A function of a file that is imported as a namespace.
            (_, [Val { data: Data::Module(frame, _), .. }, arguments @ ..]) => {
                let function = self.symbol(*frame, &format!("func.{name}"))?;
                self.apply(&function, arguments)
            }
            ("reduce", [list, first, function]) if list.is_list() && !list.is_partial() => {
                list.items().iter().enumerate().try_fold(first.clone(), |sum, (index, item)| {
                    self.apply(function, &[sum, item.clone(), (index as f64).into()])
                })
            }
            ("parameters" | "variables" | "lambdavariables", [key]) => {
                let symbol = format!("{name}.{}", key.text()?.to_lowercase());
                env.lookup(&symbol).or_else(|| self.symbol(env.frame, &symbol))
            }
            ("sensitive", [value]) if value.pieces().is_some() && !self.is_secret(value) => {
                Some(secret(reads::from(self.opaque(expr, env, &[]), values)))
            }
            ("copyindex", _) => {
                let label = values.first().filter(|it| it.number().is_none()).and_then(Val::text);
                let index =
                    env.lookup(&label.map_or("copyindex".to_owned(), |it| format!("copyindex.{}", it.to_lowercase())))?;
                Some((index.number()? + values.last().and_then(Val::number).unwrap_or(0.0)).into())
            }
            ("tryget", [base, keys @ ..]) => {
                let found = keys.iter().fold(base.clone(), |base, key| self.index(&base, key, expr, env));
                Some(if found.is_null() { Val::default() } else { found })
            }
            ("lookup", [base, key, default @ ..]) => {
                let found = self.index(base, key, expr, env);
                Some(default.first().filter(|_| found.data == Data::Missing).cloned().unwrap_or(found))
            }
            ("file" | "loadtextcontent" | "loadjsoncontent" | "loadyamlcontent", [path]) => {
                let path = Some(path.text()?).filter(|path| !path.starts_with(['/', '~']))?;
                let path = crate::paths::resolve(&self.frames[env.frame].unit.folder, &path);
                let text = self.loader.text(&path).ok()??;
                if name.contains("json") || name.contains("yaml") {
                    text::decode(&path, &text)
                } else {
                    Some(Data::Text(text).into())
                }
            }
            ("map" | "filter" | "toobject", [list, functions @ ..]) if list.is_list() => {
                self.call_on_items(name, list, functions)
            }
            _ => None,
        }
    }

    fn call_on_items(&mut self, name: &str, list: &Val, functions: &[Val]) -> Option<Val> {
        let mut results = Vec::new();
        for (index, item) in list.items().iter().enumerate() {
            let arguments = [item.clone(), (index as f64).into()];
            if item.is_rest() {
                results.push(
                    item.entries()
                        .first()
                        .filter(|_| name == "toobject")
                        .cloned()
                        .unwrap_or((Val::default(), item.clone())),
                );
                continue;
            }
            let result = self.apply(functions.first()?, &arguments)?;
            match name {
                "map" => results.push((Val::default(), result)),
                "filter" if result.flag().is_none() => results.push((Val::default(), Val::rest(&result))),
                "filter" if result.flag() == Some(true) => results.push((Val::default(), item.clone())),
                "filter" => {}
                _ => results
                    .push((result, functions.get(1).map_or(Some(item.clone()), |it| self.apply(it, &arguments))?)),
            }
        }
        Some(if name == "toobject" {
            Val::map(results)
        } else {
            Val::list(results.into_iter().map(|(_, value)| value))
        })
    }
}

/// The calls that a definition can say too: a role's GUID, and a password inside a URL.
fn kept_call(name: &str, values: &[Val]) -> Option<Rc<(String, Vec<Val>)>> {
    let is_plain = |value: &Val| {
        let is_call = |piece: &Piece| matches!(piece, Piece::Opaque(opaque) if opaque.call.is_some());
        value.pieces().is_some_and(|pieces| !pieces.iter().any(is_call))
    };
    match (name, values) {
        // This only writes a space in the other way.
        ("replace", [escaped, plus, space]) if plus.is("+") && space.is("%20") => escaped.as_opaque()?.call.clone(),
        ("guid" | "urlencode" | "uricomponent", _) if values.iter().all(is_plain) => {
            Some(Rc::new((name.to_owned(), values.to_vec())))
        }
        _ => None,
    }
}

/// Whether two values are equal, if that can be known.
pub(super) fn equals(a: &Val, b: &Val) -> Option<bool> {
    let (Some(a), Some(b)) = (a.known(), b.known()) else {
        let is_unset = |it: &Val| it.known().is_some_and(|it| it.is_null() || it.is(""));
        let is_something = |it: &Val| text::is_certainly_not_empty(it);
        // A variable without a default must be given, and nobody gives one in order to make it null.
        let is_required = |it: &Val| matches!(it.pieces().as_deref(), Some([Piece::Input(_)]));
        // Templates compare the running image with a placeholder, and the definition describes the time after it.
        let is_running = |it: &Val| matches!(it.pieces().as_deref(), Some([Piece::Attribute(_, workload::IMAGE), ..]));
        let differs =
            |a: &Val, b: &Val| is_something(a) && is_unset(b) || is_required(a) && b.is_null() || is_running(a);
        return (a == b).then_some(true).or((differs(a, b) || differs(b, a)).then_some(false));
    };
    let is_flat =
        |it: &Val| it.items().iter().chain(it.entries().iter().map(|(_, it)| it)).all(|it| it.text().is_some());
    match (&a.data, &b.data) {
        (Data::List(x), Data::List(y)) if !a.is_partial() && !b.is_partial() && x.len() != y.len() => Some(false),
        (Data::Map(x), Data::Map(y)) if !a.is_partial() && !b.is_partial() && x.len() != y.len() => Some(false),
        (Data::List(_), Data::List(_)) | (Data::Map(_), Data::Map(_)) => (is_flat(a) && is_flat(b)).then(|| a == b),
        _ => Some(a == b),
    }
}

fn logic(name: &str, values: &[Val], is_terraform: bool) -> Option<Val> {
    // One known operand can decide, whatever the others are.
    let decide = |values: &[Val], decisive: bool| {
        let open: Vec<_> =
            values.iter().filter(|it| it.flag() != Some(!decisive) || matches!(it.data, Data::Symbolic(..))).collect();
        match open[..] {
            [only] if only.pieces().is_some() => Some(only.clone()),
            _ if values.iter().any(|it| it.flag() == Some(decisive)) => Some(decisive.into()),
            _ => values.iter().all(|it| it.flag().is_some()).then(|| (!decisive).into()),
        }
    };
    Some(match (name, values) {
        ("true" | "false", []) => (name == "true").into(),
        ("null", []) => Val::default(),
        ("not", [value]) => (!value.flag()?).into(),
        ("and" | "or", _) => decide(values, name == "or")?,
        ("alltrue" | "anytrue", [list]) if list.is_list() => decide(list.items(), name == "anytrue")?,
        ("equals" | "notequals", [a, b]) => (equals(a, b)? == (name == "equals")).into(),
        ("alike" | "unalike", [a, b]) => (a.text()?.eq_ignore_ascii_case(&b.text()?) == (name == "alike")).into(),
        ("coalesce", _) => {
            let first = values.iter().find(|it| !(it.is_null() || is_terraform && it.is("")));
            let is_last = first.is_none_or(|first| values.last().is_some_and(|last| std::ptr::eq(first, last)));
            first.map_or(Some(Val::default()), |it| {
                (is_last || equals(it, &Val::default()) == Some(false)).then(|| it.clone())
            })?
        }
        _ => return None,
    })
}

fn arithmetic(name: &str, values: &[Val], is_terraform: bool) -> Option<Val> {
    let operands = if let [list] = values
        && list.is_list()
    {
        list.items()
    } else {
        values
    };
    let numbers: Vec<f64> = operands.iter().map(Val::number).collect::<Option<_>>()?;
    let number = match (name, &numbers[..]) {
        ("less", [a, b]) => return Some((a < b).into()),
        ("lessorequals", [a, b]) => return Some((a <= b).into()),
        ("greater", [a, b]) => return Some((a > b).into()),
        ("greaterorequals", [a, b]) => return Some((a >= b).into()),
        ("add", [a, b]) => a + b,
        ("sub", [a, b]) => a - b,
        ("mul", [a, b]) => a * b,
        ("div", [a, b]) if is_terraform => a / b,
        ("div", [a, b]) => (a / b).trunc(),
        ("mod", [a, b]) => a % b,
        ("ceil", [a]) => a.ceil(),
        ("floor", [a]) => a.floor(),
        ("abs", [a]) => a.abs(),
        ("sum", _) => numbers.iter().sum(),
        ("min", _) => numbers.into_iter().reduce(f64::min)?,
        ("max", _) => numbers.into_iter().reduce(f64::max)?,
        _ => return None,
    };
    // Terraform counts in decimals, where 0.1 + 0.2 is 0.3.
    number.is_finite().then(|| ((number * 1e9).round() / 1e9).into())
}
