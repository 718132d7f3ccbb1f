//! A drawing as SVG elements, which the page shows and a file holds alike.

use crate::document::Path;

pub struct Drawing {
    pub title: String,
    pub width: i64,
    pub height: i64,
    pub elements: Vec<Element>,
}

/// Its colours are attributes, so that it looks the same without a style sheet.
#[derive(Default)]
pub struct Element {
    pub tag: &'static str,
    pub attributes: Vec<(&'static str, String)>,
    pub text: String,
    pub children: Vec<Element>,
    /// The part of the definition that a click opens.
    pub opens: Option<Path>,
}

pub const FONT: &str = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif";

impl Element {
    pub(super) fn new(tag: &'static str) -> Self {
        Self { tag, ..Self::default() }
    }

    pub(super) fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.attributes.push((name, value.to_string()));
        self
    }

    fn write(&self, out: &mut String) {
        *out += &format!("<{}", self.tag);
        for (name, value) in &self.attributes {
            *out += &format!(" {name}=\"{}\"", escape(value));
        }
        *out += &format!(">{}", escape(&self.text));
        self.children.iter().for_each(|child| child.write(out));
        *out += &format!("</{}>\n", self.tag);
    }
}

/// XML has no spelling for most control characters.
fn escape(text: &str) -> String {
    let printable: String = text.chars().filter(|c| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}')).collect();
    printable.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

impl Drawing {
    pub fn to_svg(&self) -> String {
        let (width, height) = (self.width, self.height);
        let mut out = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} \
             {height}\">\n"
        );
        Element { text: self.title.clone(), ..Element::new("title") }.write(&mut out);
        self.elements.iter().for_each(|element| element.write(&mut out));
        out + "</svg>\n"
    }
}
