//! Picking a file from this machine's folders.

use std::path::Path;

use super::prompt::{Choice, Prompt};
use super::state::Context;
use crate::model::{limits, text};
use crate::tui::errand::{Errand, Found};

pub trait Purpose: Clone + Send + 'static {
    const EXTENSIONS: &'static [&'static str];

    fn title(&self) -> String;

    /// The choices that need no file. They follow the folder's own files.
    fn built_in(&self) -> Vec<Choice>;

    /// Whether to list a file of this name first.
    fn is_likely(&self, _name: &str) -> bool {
        false
    }

    fn take(&self, path: String, cx: &mut Context);
}

pub fn pick(purpose: impl Purpose, cx: &mut Context) {
    browse(".".to_owned(), purpose, cx);
}

/// Lists `path` if it is a folder, and otherwise takes it as the file.
fn browse<P: Purpose>(path: String, purpose: P, cx: &mut Context) {
    cx.state.requests.run(Errand::List(path.clone(), P::EXTENSIONS), move |found, cx| {
        let Ok(Found::Entries(folder, entries)) = found else { return purpose.take(path, cx) };
        let choice = |(name, is_folder): (String, bool)| {
            let (path, purpose) =
                (folder.join(&name).to_string_lossy().into_owned(), purpose.clone());
            let shown =
                text::clean(&name, limits::TITLE_COLUMNS) + if is_folder { "/" } else { "" };
            Choice::new(shown, "", move |cx| browse(path, purpose, cx))
        };
        let (folders, mut files): (Vec<_>, Vec<_>) = entries.into_iter().partition(|it| it.1);
        files.sort_by_key(|it| !purpose.is_likely(&it.0));
        let folders = folders.into_iter().chain([("..".to_owned(), true)]).map(choice);
        let choices =
            files.into_iter().map(choice).chain(purpose.built_in()).chain(folders).collect();
        let name = text::clean(&folder.file_name().unwrap_or_default().to_string_lossy(), 20);
        cx.open(Prompt::pick(format!("{} · {name}/", purpose.title()), choices).or_typed(
            move |typed, cx| {
                // What starts with a letter is within the folder. A dragged path may start with a quote.
                let is_within =
                    typed.starts_with(char::is_alphanumeric) && Path::new(typed).is_relative();
                browse(
                    if is_within {
                        folder.join(typed).to_string_lossy().into_owned()
                    } else {
                        typed.to_owned()
                    },
                    purpose.clone(),
                    cx,
                );
                Ok(())
            },
        ));
    });
}
