//! The manual of this very build, as web pages.

use std::io;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

struct Page {
    name: &'static str,
    markdown: &'static str,
}

macro_rules! pages {
    ($($name:literal),*) => { [$(Page { name: $name, markdown: include_str!(concat!("../../docs/", $name, ".md")) }),*] };
}

const PAGES: [Page; 13] = pages![
    "first-road",
    "editor",
    "roads",
    "networks",
    "heightmaps",
    "traffic",
    "exports",
    "engines",
    "command-line",
    "project-file",
    "method",
    "performance",
    "architecture"
];
const STYLE: &str = "body{font:16px/1.5 system-ui,sans-serif;max-width:52em;margin:2em auto;padding:0 1em;color-scheme:light dark}\
    nav a{margin-right:1em;white-space:nowrap}table{border-collapse:collapse}\
    td,th{border:1px solid #8884;padding:.3em .6em;text-align:left;vertical-align:top}pre{overflow:auto}";

/// Returns the first page.
pub fn write(folder: &Path) -> io::Result<PathBuf> {
    std::fs::create_dir_all(folder)?;
    let link = |page: &Page| {
        let title = page.markdown.lines().next().unwrap_or_default().trim_start_matches("# ");
        format!("<a href=\"{}.html\">{title}</a> ", page.name)
    };
    let contents: String = PAGES.iter().map(link).collect();
    for Page { name, markdown } in PAGES {
        let mut text = format!(
            "<!doctype html><meta charset=\"utf-8\"><title>Switchback</title><style>{STYLE}</style><nav>{contents}</nav>"
        );
        let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).map(|mut event| {
            if let Event::Start(Tag::Link { dest_url, .. }) = &mut event
                && !dest_url.contains("://")
            {
                *dest_url = dest_url.replace(".md", ".html").into();
            }
            event
        });
        // The pictures are not built in, so each leaves its description.
        let is_picture = |event: &Event| matches!(event, Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image));
        html::push_html(&mut text, events.filter(|event| !is_picture(event)));
        std::fs::write(folder.join(name).with_extension("html"), text)?;
    }
    Ok(folder.join(PAGES[0].name).with_extension("html"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_link_between_its_pages_leads_to_one() {
        let folder = tempfile::tempdir().unwrap();
        assert!(super::write(folder.path()).unwrap().is_file());
        for page in folder.path().read_dir().unwrap() {
            let text = std::fs::read_to_string(page.unwrap().path()).unwrap();
            let targets = text.split("href=\"").skip(1).map(|rest| rest.split(['"', '#']).next().unwrap());
            for target in targets.filter(|target| target.ends_with(".html") && !target.contains('/')) {
                assert!(folder.path().join(target).is_file(), "{target}");
            }
        }
    }
}
