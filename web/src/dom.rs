//! The little that is done to the page outside Yew: focus, scrolling and the caret.

use stowplan_core::document::Path;
use wasm_bindgen::JsCast;
use web_sys::{
    Element, Event, HtmlElement, HtmlInputElement, ScrollIntoViewOptions, ScrollLogicalPosition, ShadowRoot,
};

/// The id of a field's control or group. It has no spaces, for lists of ids.
pub fn id_of(path: &Path) -> String {
    format!("field:{path}").replace(char::is_whitespace, "%20")
}

/// The value of the input, select or text area that an event came from.
pub fn value_of(event: &Event) -> String {
    event.target().map(|target| target.unchecked_into::<HtmlInputElement>().value()).unwrap_or_default()
}

/// Replaces what is selected in a text control, and gives its new value.
pub fn insert_at_caret(control: &Element, text: &str) -> String {
    let control = control.unchecked_ref::<HtmlInputElement>();
    let units: Vec<u16> = control.value().encode_utf16().collect();
    let position = |offset: Option<u32>| offset.map_or(units.len(), |offset| units.len().min(offset as usize));
    let (start, end) =
        (position(control.selection_start().ok().flatten()), position(control.selection_end().ok().flatten()));
    String::from_utf16_lossy(&units[..start]) + text + &String::from_utf16_lossy(&units[end..])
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

    /// Focuses a field's control, or the first in the nearest group around it.
    pub fn focus_field(&self, path: &Path) {
        let Some(found) = path.ancestors().find_map(|path| self.field(path)) else { return };
        let inner = find(&found, "input, select, textarea").or_else(|| find(&found, "button"));
        let control = inner.unwrap_or(found);
        focus(&control);
        select_all(&control);
    }

    /// Scrolls the code to the first of some lines, and never the host's page.
    pub fn reveal_line(&self, selector: &str) -> Option<()> {
        let code = find(&self.0, ".code")?;
        let (frame, line) = (code.get_bounding_client_rect(), find(&code, selector)?.get_bounding_client_rect());
        if line.top() < frame.top() || line.bottom() > frame.bottom() {
            code.set_scroll_top(code.scroll_top() + (line.top() - frame.top() - frame.height() / 3.0) as i32);
        }
        Some(())
    }
}
