//! Editing a scene while it runs.
//!
//! The scene's text is the one truth. The [`Panel`] shows a [`Document`]'s settings through a [`form`], whose every
//! change is an edit of that text, and the text is then read again as any file is.

mod curves;
mod document;
mod form;
mod panel;
mod rewrite;
pub(super) mod text_form;
mod widgets;

pub(super) use document::Document;
pub(super) use panel::Panel;
