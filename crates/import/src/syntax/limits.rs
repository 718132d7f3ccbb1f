//! The values that a parameter takes, as far as a definition can say the same.

use super::{Syntax, SyntaxKind};

#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub allowed: Vec<String>,
    pub minimum: Option<i64>,
    pub maximum: Option<i64>,
    pub min_length: Option<i64>,
    pub max_length: Option<i64>,
}

impl Limits {
    /// `find` gives a decorator of Bicep, or the key of ARM, by its name in lower case.
    pub(super) fn of_template(find: &dyn Fn(&str) -> Option<Syntax>) -> Self {
        let number = |name: &str| whole_number(&find(name)?);
        Self {
            allowed: find("allowed").or_else(|| find("allowedvalues")).and_then(|it| texts(&it)).unwrap_or_default(),
            minimum: number("minvalue"),
            maximum: number("maxvalue"),
            min_length: number("minlength"),
            max_length: number("maxlength"),
        }
    }

    /// Adds what the condition of a Terraform `validation` demands of `variable`, such as `var.size`.
    pub(super) fn add_condition(&mut self, condition: &Syntax, variable: &str) {
        let SyntaxKind::Call(function, arguments) = &condition.kind else { return };
        let [left, right] = &arguments[..] else { return };
        let is_length = match &left.kind {
            SyntaxKind::Call(name, inner) => name == "length" && inner.iter().any(|it| it.source() == variable),
            _ => false,
        };
        let (least, most) = match function.as_str() {
            "and" => return arguments.iter().for_each(|part| self.add_condition(part, variable)),
            "contains" if right.source() == variable => {
                if let Some(allowed) = texts(left) {
                    self.allowed = allowed;
                }
                return;
            }
            _ if is_length => (&mut self.min_length, &mut self.max_length),
            _ if left.source() == variable => (&mut self.minimum, &mut self.maximum),
            _ => return,
        };
        match (function.as_str(), whole_number(right)) {
            ("greaterorequals", Some(limit)) => *least = Some(limit),
            ("greater", Some(limit)) if is_length => *least = Some(limit + 1),
            ("lessorequals", Some(limit)) => *most = Some(limit),
            ("less", Some(limit)) if is_length => *most = Some(limit - 1),
            _ => {}
        }
    }
}

fn whole_number(expr: &Syntax) -> Option<i64> {
    expr.as_text()?.parse::<i32>().ok().map(i64::from)
}

fn texts(list: &Syntax) -> Option<Vec<String>> {
    let SyntaxKind::List(items) = &list.kind else { return None };
    items.iter().map(|item| item.as_text().map(|text| text.to_string())).collect()
}
