//! Parts of the screen that a keystroke leaves alone are drawn once for all the keystrokes up to the next pause.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use stowplan_core::document::Path;
use yew::prelude::*;

#[derive(PartialEq, Eq, Hash)]
pub enum Region {
    Outline,
    FileTabs,
    /// A row or a card of the form.
    Item(Path),
}

#[derive(Default)]
pub struct KeptDrawings(RefCell<HashMap<Region, Rc<Html>>>);

impl KeptDrawings {
    pub fn forget_all(&mut self) {
        self.0.get_mut().clear();
    }

    /// The region as it was last drawn if it `can_stay`, or else as `draw` makes it.
    pub fn draw(&self, region: Region, can_stay: bool, draw: &dyn Fn() -> Html) -> Html {
        let kept = self.0.borrow_mut().remove(&region).filter(|_| can_stay);
        let drawing = kept.unwrap_or_else(|| Rc::new(draw()));
        if can_stay {
            self.0.borrow_mut().insert(region, drawing.clone());
        }
        html! { <Drawing {drawing} /> }
    }
}

#[derive(Properties)]
struct Props {
    drawing: Rc<Html>,
}

/// Yew passes over a component whose properties are equal, without looking at what is in it.
impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.drawing, &other.drawing)
    }
}

struct Drawing;

impl Component for Drawing {
    type Message = ();
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self
    }

    fn view(&self, context: &Context<Self>) -> Html {
        Html::clone(&context.props().drawing)
    }
}
