//! The files and folders that lie side by side in one folder of a download.

use std::ops::Range;

use crate::submission::{Bulk, Part, is_archive, is_source};

pub struct Level<'a> {
    pub bulk: &'a Bulk,
    /// The spec's `files`.
    pub wanted: &'a [String],
    /// Empty, or ending in `/`.
    pub prefix: &'a str,
    pub items: Vec<Item<'a>>,
}

pub struct Item<'a> {
    pub name: &'a str,
    pub is_folder: bool,
    /// The file, or all that is in the folder.
    pub entries: Range<usize>,
}

impl<'a> Level<'a> {
    pub fn top(bulk: &'a Bulk, wanted: &'a [String]) -> Self {
        Self::new(bulk, wanted, "", 0..bulk.entries.len())
    }

    fn new(bulk: &'a Bulk, wanted: &'a [String], prefix: &'a str, entries: Range<usize>) -> Self {
        let mut items: Vec<Item> = Vec::new();
        for index in entries {
            let path = &bulk.entries[index].path[prefix.len()..];
            let (name, is_folder) =
                path.split_once('/').map_or((path, false), |(name, _)| (name, true));
            match items.last_mut() {
                _ if ["", ".", ".."].contains(&name) => {}
                Some(last) if is_folder && last.is_folder && last.name == name => {
                    last.entries.end = index + 1;
                }
                _ => items.push(Item { name, is_folder, entries: index..index + 1 }),
            }
        }
        Self { bulk, wanted, prefix, items }
    }

    /// The inside of the one folder here, if there is just one.
    pub fn only_folder(&self) -> Option<Self> {
        let mut folders = self.items.iter().filter(|item| item.is_folder);
        let (Some(only), None) = (folders.next(), folders.next()) else { return None };
        let path = &self.bulk.entries[only.entries.start].path;
        let prefix = &path[..=self.prefix.len() + only.name.len()];
        Some(Self::new(self.bulk, self.wanted, prefix, only.entries.clone()))
    }

    pub fn may_be_work(&self, item: &Item) -> bool {
        item.is_folder || is_archive(item.name) || is_source(self.wanted, item.name)
    }

    /// The items whose names fit a layout, unless more of the work has names that do not.
    pub fn recognise<T>(
        &self,
        parse: impl Fn(&'a str) -> Option<T>,
    ) -> Option<Vec<(T, &Item<'a>)>> {
        let mut fitting = Vec::new();
        let mut others = 0;
        for item in &self.items {
            match parse(item.name) {
                Some(parsed) => fitting.push((parsed, item)),
                None if self.may_be_work(item) => others += 1,
                None => {}
            }
        }
        (!fitting.is_empty() && fitting.len() >= others).then_some(fitting)
    }

    /// The files of an item, which is called `name` in the submission. A folder without a name is its top.
    pub fn parts(&self, item: &Item, name: &str) -> Vec<Part> {
        let part = |entry: usize| {
            let below = &self.bulk.entries[entry].path[self.prefix.len() + item.name.len()..];
            let name = format!("{name}{below}").trim_start_matches('/').to_owned();
            Part { entry, name, earlier_names: Vec::new() }
        };
        item.entries.clone().map(part).collect()
    }
}
