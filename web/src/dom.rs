//! The little that is done to the page outside Yew: focus, scrolling and the caret.

use std::ops::Range;

use stowplan_core::document::Path;
use wasm_bindgen::JsCast;
use web_sys::{
    Element, Event, HtmlElement, HtmlInputElement, ScrollIntoViewOptions, ScrollLogicalPosition, ShadowRoot,
};

use crate::text_span;

/// Of the text editor, in pixels, as `output.css` has it.
const LINE_HEIGHT: i32 = 19;

/// The id of a field's control or group. It has no spaces, for lists of ids.
pub fn id_of(path: &Path) -> String {
    format!("field:{path}").replace(char::is_whitespace, "%20")
}

/// The value of the input, select or text area that an event came from.
pub fn value_of(event: &Event) -> String {
    event.target().map(|target| target.unchecked_into::<HtmlInputElement>().value()).unwrap_or_default()
}

pub fn text_in(control: &Element) -> String {
    control.unchecked_ref::<HtmlInputElement>().value()
}

/// The bytes that are selected in a text control.
pub fn selection(control: &Element) -> Range<usize> {
    let (text, control) = (text_in(control), control.unchecked_ref::<HtmlInputElement>());
    let offset = |units: Option<u32>| units.map_or(text.len(), |units| text_span::to_bytes(&text, units));
    offset(control.selection_start().ok().flatten())..offset(control.selection_end().ok().flatten())
}

pub fn place_caret(control: &Element, units: u32) {
    let _ = control.unchecked_ref::<HtmlInputElement>().set_selection_range(units, units);
}

pub fn focus(element: &Element) {
    let _ = element.unchecked_ref::<HtmlElement>().focus();
}

pub fn select_all(element: &Element) {
    element.dyn_ref::<HtmlInputElement>().inspect(|input| input.select());
}

pub fn find(parent: &Element, selector: &str) -> Option<Element> {
    parent.query_selector(selector).ok()?
}

pub fn scroll_into_view(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// The designer's own part of the page.
pub struct Dom(pub Element);

impl Dom {
    fn shadow(&self) -> ShadowRoot {
        self.0.get_root_node().unchecked_into()
    }

    pub fn active_element(&self) -> Option<Element> {
        self.shadow().active_element()
    }

    pub fn field(&self, path: &Path) -> Option<Element> {
        self.shadow().get_element_by_id(&id_of(path))
    }

    /// Focuses a field's control, or the first in the nearest group around it. Without a caret, all is selected.
    pub fn focus_field(&self, path: &Path, caret: Option<u32>) {
        let Some(found) = path.ancestors().find_map(|path| self.field(path)) else { return };
        let selectors = ["input, select, textarea", "[aria-pressed=true]", "button"];
        let inner = selectors.into_iter().find_map(|selector| find(&found, selector));
        let control = inner.unwrap_or(found);
        focus(&control);
        match caret {
            Some(units) => place_caret(&control, units),
            None => select_all(&control),
        }
    }

    /// Puts the caret at the start of a line of the text editor, and scrolls to it.
    pub fn focus_line(&self, line: u32) {
        let Some(editor) = find(&self.0, ".definition") else { return };
        let text = text_in(&editor);
        let start = text.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
        focus(&editor);
        place_caret(&editor, text_span::to_units(&text, start));
        editor.set_scroll_top(line as i32 * LINE_HEIGHT - editor.client_height() / 3);
    }

    /// Scrolls the code, and never the host's page, to the focused field's lines or else to those that have changed.
    pub fn reveal_line(&self) {
        let Some(code) = find(&self.0, ".code") else { return };
        let Some(line) = find(&code, ".linked").or_else(|| find(&code, ".changed")) else { return };
        let (frame, line) = (code.get_bounding_client_rect(), line.get_bounding_client_rect());
        if line.top() < frame.top() || line.bottom() > frame.bottom() {
            code.set_scroll_top(code.scroll_top() + (line.top() - frame.top() - frame.height() / 3.0) as i32);
        }
    }
}
