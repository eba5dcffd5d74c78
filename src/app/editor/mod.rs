//! Editing a scene while it runs.
//!
//! The scene's text is the one truth. The [`Inspector`] shows a [`Document`]'s settings through a [`form`]. Every change,
//! there or through [`layers`], [`spans`] and [`handles`], is an edit of that text, which is then read as any file is.
//! An edit that would leave a mistake is refused.

mod asset_pickers;
mod color;
mod companions;
mod curves;
mod document;
pub(super) mod files;
mod form;
pub(super) mod handles;
mod layers;
pub(super) mod number;
mod panel;
pub(super) mod paths;
pub(super) mod presets;
mod relevance;
mod rewrite;
mod saving;
pub(super) mod spans;
pub(super) mod text_form;
pub(super) mod widgets;
pub(super) mod workspace;
mod written;

pub(super) use asset_pickers::AssetKind;
pub(super) use color::paint_chequers;
pub(super) use document::{Document, Source};
pub(super) use form::AssetRequest;
pub(super) use layers::LayerEdit;
pub(super) use panel::{Inspector, InspectorTab};
pub(super) use rewrite::KeyEdit;
pub(super) use saving::{UnsavedWork, resolved};
