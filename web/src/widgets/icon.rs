use yew::prelude::*;

/// The outline of a drawing on a grid of 16.
#[derive(Clone, Copy)]
pub struct Icon(&'static str);

impl Icon {
    pub const ADD: Self = Self("M8 3v10M3 8h10");
    pub const APP: Self = Self("M8 1.8l5.5 3v6.4L8 14.2l-5.5-3V4.8zM2.5 4.8L8 8l5.5-3.2M8 8v6.2");
    pub const CHECK: Self = Self("M3 8.5l3.2 3L13 4.5");
    pub const CLOSE: Self = Self("M4 4l8 8M12 4l-8 8");
    pub const COPY: Self = Self("M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3");
    pub const DOWN: Self = Self("M4 6l4 4 4-4");
    pub const DOWNLOAD: Self = Self("M8 2v8M4.5 7L8 10.5 11.5 7M2.5 13.5h11");
    pub const ERROR: Self = Self("M8 2a6 6 0 100 12A6 6 0 008 2zM6 6l4 4M10 6l-4 4");
    pub const FOLDER: Self = Self("M2 3.5h4L7.5 5H14v7.5H2z");
    pub const IMPORT: Self = Self("M8 10.5v-8M4.5 5.5L8 2l3.5 3.5M2.5 10.5v3h11v-3");
    pub const JOB: Self = Self("M8 2a6 6 0 100 12A6 6 0 008 2zM8 5v3.3l2.2 1.3");
    pub const LINK: Self = Self("M6.5 9.5l3-3M7.5 4.5l1-1a2.8 2.8 0 014 4l-1 1M8.5 11.5l-1 1a2.8 2.8 0 01-4-4l1-1");
    pub const LOGO: Self = Self("M1.5 8.5h6v5h-6zM8.5 8.5h6v5h-6zM5 2.5h6v5H5z");
    pub const NOTE: Self = Self("M8 2a6 6 0 100 12A6 6 0 008 2zM8 7.5V11M8 5.2v.1");
    pub const REDO: Self = Self("M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 000 7h3");
    pub const REFERENCE: Self = Self("M6 3C3 3 6 8 2.5 8 6 8 3 13 6 13M10 3c3 0 0 5 3.5 5C10 8 13 13 10 13");
    pub const REVIEW: Self = Self("M8 2.5v7M4.5 6h7M4.5 13h7");
    pub const SAVE: Self = Self("M2.5 2.5h9l2 2v9h-11zM5 2.5v3h5v-3M5 13.5V9h6v4.5");
    pub const SEARCH: Self = Self("M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.3 10.3L14 14");
    pub const SERVICE: Self = Self("M3 4c0-2.7 10-2.7 10 0S3 6.7 3 4v8c0 2.7 10 2.7 10 0V4M3 8c0 2.7 10 2.7 10 0");
    pub const THEME: Self = Self("M13.5 9.5A5.8 5.8 0 016.5 2.5a5.8 5.8 0 107 7z");
    pub const TRASH: Self = Self("M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9");
    pub const UNDO: Self = Self("M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 010 7H7");
    pub const UP: Self = Self("M4 10l4-4 4 4");
    pub const WARNING: Self = Self("M8 2.2l6.3 11.3H1.7zM8 6.5v3M8 11.5v.1");

    pub fn view(self) -> Html {
        html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={self.0} /></svg> }
    }
}
