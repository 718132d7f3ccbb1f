//! Builds expressions that are worked out at once where their operands are known, so that the output stays plain.

use super::{Expr, Function, Operator, Term};

impl Term {
    /// The value as text, if all of it is known.
    pub fn known_text(&self) -> Option<String> {
        match &self.expr {
            Expr::Bool(value) => Some(value.to_string()),
            Expr::Number(text) | Expr::Text(text) => Some(text.clone()),
            Expr::Template(parts) => parts.iter().map(Term::known_text).collect(),
            _ => None,
        }
    }

    pub fn known_flag(&self) -> Option<bool> {
        if let Expr::Bool(value) = self.expr { Some(value) } else { None }
    }

    /// One of two values, by this condition.
    pub fn either(&self, then: impl Into<Term>, otherwise: impl Into<Term>) -> Term {
        let value = match (self.known_flag(), self.negated_operand()) {
            (Some(true), _) => then.into(),
            (Some(false), _) => otherwise.into(),
            (None, Some(operand)) => Term::choose(operand.clone(), otherwise.into(), then.into()),
            (None, None) => Term::choose(self.clone(), then.into(), otherwise.into()),
        };
        self.giving(value)
    }

    /// A value that is left out, or null, unless this condition holds.
    pub fn only_if(&self, value: Term) -> Option<Term> {
        (self.known_flag() != Some(false)).then(|| self.either(value, Term::default()))
    }

    pub fn negated(&self) -> Term {
        self.giving(match (self.known_flag(), self.negated_operand()) {
            (Some(value), _) => (!value).into(),
            (None, Some(operand)) => operand.clone(),
            (None, None) if let Expr::Binary(Operator::Equal, operands) = &self.expr => {
                Expr::Binary(Operator::NotEqual, operands.clone()).into()
            }
            (None, None) => self.clone().binary(Operator::Equal, false),
        })
    }

    fn negated_operand(&self) -> Option<&Term> {
        match &self.expr {
            Expr::Binary(Operator::Equal, operands) if operands[1].known_flag() == Some(false) => Some(&operands[0]),
            _ => None,
        }
    }

    pub fn equals(&self, word: &str) -> Term {
        if let Expr::If(parts) = &self.expr
            && let [condition, then, otherwise] = &**parts
            && let Some((then, otherwise)) = then.as_text().zip(otherwise.as_text())
            && (then == word) != (otherwise == word)
        {
            return self.giving(if then == word { condition.clone() } else { condition.negated() });
        }
        self.giving(match self.as_text() {
            Some(text) => (text == word).into(),
            None => self.clone().binary(Operator::Equal, word),
        })
    }

    pub fn starts_with(&self, start: &str) -> Term {
        self.giving(match self.as_text() {
            Some(text) => text.starts_with(start).into(),
            None => Term::function(Function::StartsWith, [self.clone(), start.into()]),
        })
    }

    pub fn times(&self, factor: i64) -> Term {
        self.giving(match self.known_text().and_then(|text| text.parse::<i64>().ok()) {
            Some(number) => Term::number(number * factor),
            None => self.clone().binary(Operator::Times, Term::number(factor)),
        })
    }

    /// As the condition of a resource or item, for which None means always.
    pub fn into_condition(self) -> Option<Term> {
        (self.known_flag() != Some(true)).then_some(self)
    }

    /// What is worked out from a value comes from that value's field.
    fn giving(&self, result: Term) -> Term {
        Term { expr: result.expr, field: self.field.clone() }
    }
}
