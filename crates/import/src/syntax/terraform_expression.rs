//! hcl-edit's blocks and expressions, as the shared syntax tree.

use hcl_edit::Span;
use hcl_edit::expr::{BinaryOperator, Expression, ObjectKey, Traversal, TraversalOperator, UnaryOperator};
use hcl_edit::structure::{Block, Body};
use hcl_edit::template::{Directive, Element};

use super::{Binding, Loop, MAX_CHAIN, SourceFile, Syntax, SyntaxKind};

fn without_jsonencode(expr: Syntax) -> Syntax {
    match &expr.kind {
        SyntaxKind::Call(name, arguments) if name == "jsonencode" && arguments.len() == 1 => arguments[0].clone(),
        _ => expr,
    }
}

type Range = Option<std::ops::Range<usize>>;

pub(super) struct ExpressionReader<'s>(pub &'s SourceFile);

impl ExpressionReader<'_> {
    fn at(&self, kind: SyntaxKind, span: Range) -> Syntax {
        self.0.expr(kind, span.unwrap_or_default())
    }

    fn text(&self, text: &str, span: Range) -> Syntax {
        self.at(SyntaxKind::Literal(text.into()), span)
    }

    /// hcl-edit leaves an escaped `${` or `%{` as it is when a `$` or `%` stands shortly before it.
    fn unescaped(&self, literal: &str) -> String {
        let mended = |text: String, (escaped, twice): (&str, &str)| match text.contains(escaped)
            && !self.0.text.contains(twice)
        {
            true => text.replace(escaped, &escaped[1..]),
            false => text,
        };
        [("$${", "$$${"), ("%%{", "%%%{")].into_iter().fold(literal.to_owned(), mended)
    }

    /// An object in which all nested blocks of one name, dynamic ones too, form a list.
    pub fn body(&self, body: &Body, span: Range) -> Syntax {
        let attribute = |it: &hcl_edit::structure::Attribute| match it.key.as_str() {
            // It lists attributes, not values.
            "ignore_changes" => (self.text(&it.key, it.span()), self.text(self.expr(&it.value, 0).source(), it.span())),
            // Before azapi 2, a body was JSON text.
            "body" => (self.text("body", it.span()), without_jsonencode(self.expr(&it.value, 0))),
            key => (self.text(key, it.span()), self.expr(&it.value, 0)),
        };
        let mut entries: Vec<_> = body.attributes().map(attribute).collect();
        let mut groups: Vec<(&str, Range, Vec<Syntax>)> = Vec::new();
        for block in body.blocks() {
            let dynamic =
                block.labels.first().filter(|_| block.ident.as_str() == "dynamic").map(|label| label.as_str());
            let name = dynamic.unwrap_or(block.ident.as_str());
            let item = if dynamic.is_some() { self.dynamic(name, block) } else { self.body(&block.body, block.span()) };
            match groups.iter_mut().find(|(taken, ..)| *taken == name) {
                Some((.., items)) => items.push(item),
                None => groups.push((name, block.span(), vec![item])),
            }
        }
        entries.extend(
            groups
                .into_iter()
                .map(|(name, span, items)| (self.text(name, span.clone()), self.at(SyntaxKind::List(items), span))),
        );
        self.at(SyntaxKind::Object(entries), span)
    }

    fn dynamic(&self, name: &str, block: &Block) -> Syntax {
        let argument = |key| block.body.get_attribute(key).map(|attribute| self.expr(&attribute.value, 0));
        let (Some(over), Some(content)) = (argument("for_each"), block.body.get_blocks("content").next()) else {
            return self.at(SyntaxKind::Unsupported, block.span());
        };
        let iterator = argument("iterator").map_or(name.to_owned(), |iterator| iterator.source().to_owned());
        let content = self.body(&content.body, block.span());
        let each = over.with(SyntaxKind::For(
            Loop { over: over.clone(), binding: Binding::Pair(iterator), condition: None },
            None,
            content.clone(),
        ));
        // There must be a container, so where the loop cannot be evaluated its content is read once all the same.
        let blocks = if name == "container" { over.call("$atleastone", [each]) } else { each };
        over.with(SyntaxKind::Spread(blocks))
    }

    fn expr(&self, expression: &Expression, depth: usize) -> Syntax {
        let each = |it: &Expression| self.expr(it, depth + 1);
        let kind = match expression {
            _ if depth > MAX_CHAIN => SyntaxKind::Unsupported,
            Expression::Null(_) => SyntaxKind::Literal(Default::default()),
            Expression::Bool(value) => SyntaxKind::Literal((*value.value()).into()),
            Expression::Number(number) => {
                number.as_f64().map_or(SyntaxKind::Unsupported, |number| SyntaxKind::Literal(number.into()))
            }
            Expression::String(text) => SyntaxKind::Literal(text.as_str().into()),
            Expression::Array(items) => SyntaxKind::List(items.iter().map(each).collect()),
            Expression::Object(object) => {
                let key = |key: &ObjectKey| match key {
                    ObjectKey::Ident(name) => self.text(name, name.span()),
                    ObjectKey::Expression(key) => each(key),
                };
                SyntaxKind::Object(object.iter().map(|(name, value)| (key(name), each(value.expr()))).collect())
            }
            Expression::StringTemplate(template) => {
                return self.template(template.iter().collect(), expression.span(), depth);
            }
            Expression::HeredocTemplate(heredoc) => {
                return self.template(heredoc.template.iter().collect(), expression.span(), depth);
            }
            Expression::Parenthesis(inner) => return each(inner.inner()),
            Expression::Variable(name) => SyntaxKind::Name(name.to_string()),
            Expression::Conditional(it) => {
                SyntaxKind::If(each(&it.cond_expr), each(&it.true_expr), each(&it.false_expr))
            }
            Expression::FuncCall(call) => {
                let mut arguments: Vec<_> = call.args.iter().map(each).collect();
                if let Some(last) = arguments.last_mut().filter(|_| call.args.expand_final()) {
                    *last = last.with(SyntaxKind::Spread(last.clone()));
                }
                SyntaxKind::Call(call.name.name.to_lowercase(), arguments)
            }
            Expression::Traversal(traversal) => {
                return self.traversal(traversal, expression.span().unwrap_or_default(), depth);
            }
            Expression::UnaryOp(it) if *it.operator.value() == UnaryOperator::Not => {
                SyntaxKind::Call("not".to_owned(), vec![each(&it.expr)])
            }
            Expression::UnaryOp(it) => SyntaxKind::Call("sub".to_owned(), vec![Syntax::literal(0.0), each(&it.expr)]),
            Expression::BinaryOp(it) => SyntaxKind::Call(
                operator(*it.operator.value()).to_owned(),
                vec![each(&it.lhs_expr), each(&it.rhs_expr)],
            ),
            Expression::ForExpr(it) if it.grouping => SyntaxKind::Unsupported,
            Expression::ForExpr(it) => {
                let binding = Binding::Names {
                    key: it.intro.key_var.as_ref().map(|it| it.to_string()),
                    value: it.intro.value_var.to_string(),
                };
                let header = Loop {
                    over: each(&it.intro.collection_expr),
                    binding,
                    condition: it.cond.as_ref().map(|it| each(&it.expr)),
                };
                SyntaxKind::For(header, it.key_expr.as_ref().map(each), each(&it.value_expr))
            }
        };
        self.at(kind, expression.span())
    }

    fn template(&self, elements: Vec<&Element>, span: Range, depth: usize) -> Syntax {
        let part = |element: &Element| match element {
            Element::Literal(text) => self.text(&self.unescaped(text), span.clone()),
            Element::Interpolation(it) if !it.strip.strip_start() && !it.strip.strip_end() => {
                self.expr(&it.expr, depth + 1)
            }
            Element::Directive(directive) => match &**directive {
                Directive::If(it) if !self.at(SyntaxKind::Unsupported, span.clone()).source().contains('~') => {
                    let then = self.template(it.if_expr.template.iter().collect(), span.clone(), depth + 1);
                    let otherwise = self.template(
                        it.else_expr.iter().flat_map(|it| it.template.iter()).collect(),
                        span.clone(),
                        depth + 1,
                    );
                    self.at(SyntaxKind::If(self.expr(&it.if_expr.cond_expr, depth + 1), then, otherwise), span.clone())
                }
                _ => self.at(SyntaxKind::Unsupported, span.clone()),
            },
            Element::Interpolation(_) => self.at(SyntaxKind::Unsupported, span.clone()),
        };
        let mut parts: Vec<_> = elements.into_iter().map(part).collect();
        // `"${x}"` is `x` itself, of whatever type.
        if parts.len() == 1 { parts.remove(0) } else { self.at(SyntaxKind::Template(parts), span) }
    }

    fn traversal(&self, traversal: &Traversal, span: std::ops::Range<usize>, depth: usize) -> Syntax {
        let operators: Vec<_> = traversal
            .operators
            .iter()
            .map(|it| (it.value(), span.start..it.span().map_or(span.end, |it| it.end)))
            .collect();
        if operators.len() > MAX_CHAIN / 4 {
            return self.at(SyntaxKind::Unsupported, Some(span));
        }
        self.follow(self.expr(&traversal.expr, depth + 1), &operators, &span, depth)
    }

    fn follow(
        &self,
        mut base: Syntax,
        operators: &[(&TraversalOperator, std::ops::Range<usize>)],
        whole: &std::ops::Range<usize>,
        depth: usize,
    ) -> Syntax {
        for (position, (operator, span)) in operators.iter().enumerate() {
            let index = match operator {
                TraversalOperator::GetAttr(name) => Syntax::literal(name.as_str()),
                TraversalOperator::Index(index) => self.expr(index, depth + operators.len()),
                TraversalOperator::LegacyIndex(index) => Syntax::literal(*index.value() as f64),
                TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => {
                    let each = self.follow(
                        base.with(SyntaxKind::Name("$item".to_owned())),
                        &operators[position + 1..],
                        whole,
                        depth,
                    );
                    let binding = Binding::Names { key: None, value: "$item".to_owned() };
                    let header = Loop { over: base.call("$splat", [base.clone()]), binding, condition: None };
                    return self.at(SyntaxKind::For(header, None, each), Some(whole.clone()));
                }
            };
            base = self.at(SyntaxKind::Index(base, index), Some(span.clone()));
        }
        base
    }
}

fn operator(operator: BinaryOperator) -> &'static str {
    match operator {
        BinaryOperator::Eq => "equals",
        BinaryOperator::NotEq => "notequals",
        BinaryOperator::LessEq => "lessorequals",
        BinaryOperator::GreaterEq => "greaterorequals",
        BinaryOperator::Less => "less",
        BinaryOperator::Greater => "greater",
        BinaryOperator::Plus => "add",
        BinaryOperator::Minus => "sub",
        BinaryOperator::Mul => "mul",
        BinaryOperator::Div => "div",
        BinaryOperator::Mod => "mod",
        BinaryOperator::And => "and",
        BinaryOperator::Or => "or",
    }
}
