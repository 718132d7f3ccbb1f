use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub title: AttrValue,
    /// It opens when this turns true, and closes only when the user closes it.
    pub is_needed: bool,
    pub children: Html,
}

pub struct Fold {
    is_open: bool,
}

impl Component for Fold {
    type Message = ();
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        Self { is_open: context.props().is_needed }
    }

    fn update(&mut self, _: &Context<Self>, (): ()) -> bool {
        self.is_open = !self.is_open;
        true
    }

    fn changed(&mut self, context: &Context<Self>, before: &Props) -> bool {
        self.is_open |= context.props().is_needed && !before.is_needed;
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let onclick = context.link().callback(|event: MouseEvent| event.prevent_default());
        html! {
            <details class="fold" open={self.is_open}>
                <summary {onclick}>{ context.props().title.clone() }</summary>
                if self.is_open { { context.props().children.clone() } }
            </details>
        }
    }
}
