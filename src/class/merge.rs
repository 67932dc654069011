//! Joins the results of shards, which were graded on machines that share no folder.

use std::path::{Path, PathBuf};

use super::attachments::Attachment;
use super::attempts::Ledger;
use super::locked_folder::LockedFolder;
use super::moves::Changes;
use super::record::Record;
use super::shard::Shard;
use super::store::Store;
use super::{Class, lists};
use crate::diagnostic::Diagnostic;
use crate::fault::{OrFault, Problem};
use crate::hash::Hash;
use crate::text::list;

/// How many absent shards a message names.
const MOST_NAMED: usize = 20;

/// Publishes the whole class in `out`. `on_wait` is called if another run is at work there.
pub fn merge(
    folders: &[PathBuf],
    out: &Path,
    on_wait: impl FnOnce(),
) -> Result<(Class, Changes), Problem> {
    let (shards, mut record) = open_all(folders)?;
    let folder = LockedFolder::lock(out, on_wait)?;
    folder.begin(&record)?;
    copy_results(&shards, &record, folder.store())?;
    let mut ledger = Ledger::read(folder.store(), None)?;
    ledger.take_in_record(&record);
    ledger.save(folder.store())?;
    let with_work = record.entries.iter().filter(|entry| entry.has_work);
    record.left_out = ledger.left_out_of(with_work.map(|entry| &entry.student));
    lists::copy_all(&shards[0].store, folder.store())?;
    shards[0].store.starter().map(|texts| folder.store().save_starter(&texts)).transpose()?;
    folder.publish(record)
}

/// What one `grade --shard` wrote.
struct ShardFolder {
    shard: Shard,
    store: Store,
}

/// The shards, if they make up one class, and the record of that class.
fn open_all(folders: &[PathBuf]) -> Result<(Vec<ShardFolder>, Record), Diagnostic> {
    let (first_folder, others) = folders.split_first().ok_or("name the folders of the shards")?;
    let (first, record) = open(first_folder)?;
    let count = first.shard.count;
    let mut shards = vec![first];
    for folder in others {
        let (other, other_record) = open(folder)?;
        if let Some(difference) = difference(&record, &other_record) {
            return Err(Diagnostic::new(format!(
                "{} {difference} than {}; grade every shard alike",
                folder.display(),
                first_folder.display()
            )));
        }
        shards.push(other);
    }
    let absent: Vec<String> = (1..=count)
        .map(|number| Shard { number, count })
        .filter(|shard| shards.iter().all(|folder| folder.shard != *shard))
        .take(MOST_NAMED)
        .map(|shard| shard.to_string())
        .collect();
    if !absent.is_empty() {
        let problem = format!("no folder holds shard {}; name all of them", list(&absent, "or"));
        return Err(Diagnostic::new(problem));
    }
    Ok((shards, Record { shard: None, is_complete: false, ..record }))
}

fn open(folder: &Path) -> Result<(ShardFolder, Record), Diagnostic> {
    let store = Store::at(folder);
    match store.record()? {
        Some(record @ Record { is_complete: true, shard: Some(shard), .. }) => {
            Ok((ShardFolder { shard, store }, record))
        }
        _ => Err(Diagnostic::new(format!(
            "{} holds no finished shard; run `gradelark grade --shard` for it",
            folder.display()
        ))),
    }
}

/// What keeps two shards from being parts of one class.
fn difference(one: &Record, other: &Record) -> Option<&'static str> {
    let class = |record: &Record| {
        let mut entries = record.entries.clone();
        entries.iter_mut().flat_map(|entry| &mut entry.attempts).for_each(|it| it.added = None);
        Hash::of(&(entries, record.shard.map(|shard| shard.count)))
    };
    if one.tests != other.tests {
        Some("was graded with another spec, Python or gradelark")
    } else if class(one) != class(other) {
        Some("has other students, other options or another number of shards")
    } else {
        None
    }
}

fn copy_results(shards: &[ShardFolder], record: &Record, to: &Store) -> Result<(), Problem> {
    for (index, entry) in record.entries.iter().enumerate().filter(|(_, entry)| entry.has_work) {
        let id = &entry.student.id;
        let mut holders = shards.iter().filter(|folder| folder.shard.holds(index));
        let (from, graded) = holders
            .find_map(|folder| Some((&folder.store, folder.store.graded(id)?)))
            .ok_or_else(|| {
                Diagnostic::new(format!(
                    "the result of {id} is missing from its shard; grade that again"
                ))
            })?;
        let others = entry.attempts.iter().filter(|attempt| attempt.work != graded.submission);
        let others = Vec::from_iter(others.filter_map(|attempt| from.attempt(id, attempt.work)));
        let attachments = others.iter().chain([&graded]).flat_map(|it| it.attachments.values());
        for Attachment { contents, .. } in attachments {
            let path = from.attachment_path(*contents);
            let read = std::fs::read(&path).or_setup(&format!("read {}", path.display()))?;
            to.save_attachment(*contents, &read)?;
        }
        to.save_graded(&graded)?;
        others.iter().try_for_each(|other| to.save_earlier(other))?;
    }
    Ok(())
}
