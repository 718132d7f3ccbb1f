//! Values as words of a shell command. One that differs by stage, or is not a plain word, goes into a variable.

use std::cell::RefCell;

use crate::plan::{Expr, Plan, Term};

pub struct Variables<'p> {
    plan: &'p Plan,
    /// Each variable that a command uses, with its value.
    used: RefCell<Vec<(String, Term)>>,
}

impl<'p> Variables<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        Self { plan, used: RefCell::default() }
    }

    /// Each stage, or a single None.
    pub fn stages(&self) -> Vec<Option<&'p str>> {
        if self.plan.stages.is_empty() { vec![None] } else { self.plan.stages.iter().map(|it| Some(&**it)).collect() }
    }

    fn value_in(&self, term: &Term, stage: Option<&str>) -> Option<String> {
        let value = term.rewritten(&mut |expr| {
            let Expr::Input(name) = expr else { return None };
            let parameter = self.plan.parameter(name)?;
            stage.and_then(|stage| parameter.value_in(stage)).or(parameter.default.as_ref()).cloned()
        });
        value.as_text().map(String::from)
    }

    /// The value itself if it is a plain word and the same in every stage, or else the variable `name`.
    pub fn word(&self, term: &Term, name: &str) -> String {
        let mut values: Vec<_> = self.stages().into_iter().map(|stage| self.value_in(term, stage)).collect();
        values.dedup();
        if let [Some(value)] = &values[..]
            && is_plain(value)
        {
            return value.clone();
        }
        let mut used = self.used.borrow_mut();
        if used.iter().all(|(own, _)| own != name) {
            used.push((name.to_owned(), term.clone()));
        }
        format!("\"${name}\"")
    }

    /// The commands that set the variables for one stage. What is not known is left as dots.
    pub fn assignments(&self, stage: Option<&str>) -> Vec<String> {
        let assign = |(name, term): &(String, Term)| {
            // A line break or a fence would end the block of code.
            let value =
                self.value_in(term, stage).filter(|value| !value.contains(|c: char| c.is_control() || c == '`'));
            match value {
                Some(value) if is_plain(&value) => format!("{name}={value}"),
                Some(value) => format!("{name}='{}'", value.replace('\'', r"'\''")),
                None => format!("{name}=..."),
            }
        };
        self.used.borrow().iter().map(assign).collect()
    }
}

fn is_plain(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric) && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}
