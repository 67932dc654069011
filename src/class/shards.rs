//! Splits a class over machines that share no folder, and joins their results.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Problem;
use super::store::{Record, Store};
use crate::hash::Hash;
use crate::text::list;

/// Part `number` of `count`, from 1.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

impl Shard {
    /// Students are dealt out in turn, so that the parts are even.
    pub fn holds(self, student: usize) -> bool {
        student % self.count == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(k, n)| Some((k.trim().parse().ok()?, n.trim().parse().ok()?)));
        let shard = numbers.map(|(number, count)| Self { number, count });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or("write K/N with K from 1 to N, such as 2/8")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}

/// The folders of all the shards of one class.
pub struct Shards {
    parts: Vec<(Shard, Store)>,
    pub record: Record,
}

impl Shards {
    pub fn open(folders: &[PathBuf]) -> Result<Self, Problem> {
        let (mut parts, mut first): (Vec<(Shard, Store)>, Option<Record>) = (Vec::new(), None);
        for folder in folders {
            let (store, name) = (Store::at(folder), folder.display());
            let record = store.record()?.filter(|record| record.is_complete);
            let Some((shard, record)) = record.and_then(|record| Some((record.shard?, record)))
            else {
                return Err(format!(
                    "{name} holds no finished shard; run `gradelark grade --shard` for it"
                )
                .into());
            };
            let class = |record: &Record| {
                Hash::of(&(&record.entries, record.shard.map(|shard| shard.count)))
            };
            let first = first.get_or_insert_with(|| record.clone());
            let problem = if first.tests != record.tests {
                "was graded with another spec, Python or gradelark"
            } else if class(first) != class(&record) {
                "has other students, other options or another number of shards"
            } else {
                parts.push((shard, store));
                continue;
            };
            return Err(format!(
                "{name} {problem} than {}; grade every shard alike",
                folders[0].display()
            )
            .into());
        }
        let (Some(record), Some((shard, _))) = (first, parts.first()) else {
            return Err("name the folders of the shards".to_owned().into());
        };
        let present: BTreeSet<usize> = parts.iter().map(|(shard, _)| shard.number).collect();
        let absent = (1..=shard.count).filter(|number| !present.contains(number));
        let absent: Vec<String> =
            absent.take(20).map(|number| Shard { number, ..*shard }.to_string()).collect();
        if !absent.is_empty() {
            return Err(
                format!("no folder holds shard {}; name all of them", list(&absent, "or")).into()
            );
        }
        Ok(Self { parts, record: Record { shard: None, is_complete: false, ..record } })
    }

    pub fn copy_results(&self, to: &Store) -> Result<(), Problem> {
        for (index, entry) in
            self.record.entries.iter().enumerate().filter(|(_, entry)| entry.has_work)
        {
            let mut holders = self.parts.iter().filter(|(shard, _)| shard.holds(index));
            let id = &entry.student.id;
            let graded = holders.find_map(|(_, store)| store.graded(id));
            to.save_graded(&graded.ok_or(format!(
                "the result of {id} is missing from its shard; grade that again"
            ))?)?;
        }
        Ok(())
    }
}
