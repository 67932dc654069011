//! Keeps what a student handed in for the marker: text within the result, and other files beside it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::hash::Hash;
use crate::submission::Submission;
use crate::text::decode_file;

/// How much text a result holds.
const MAX_TEXT_BYTES: usize = 2 << 20;
/// By where its first bytes stand, and what they are. A name may be wrong, so it does not count.
const MEDIA: [(usize, &[u8], &str); 5] = [
    (0, b"%PDF-", "application/pdf"),
    (0, b"\x89PNG", "image/png"),
    (0, b"\xff\xd8\xff", "image/jpeg"),
    (0, b"GIF8", "image/gif"),
    (8, b"WEBPVP8", "image/webp"),
];

#[derive(Deserialize, Serialize)]
pub struct Attachment {
    pub contents: Hash,
    /// Set if it is a PDF or a picture that a browser shows.
    pub media_type: Option<String>,
}

#[derive(Default)]
pub struct KeptFiles<'a> {
    /// Every file. One that is not kept as text is `None`.
    pub texts: BTreeMap<String, Option<String>>,
    pub others: Vec<(String, Attachment, &'a [u8])>,
}

pub fn keep(submission: &Submission) -> KeptFiles<'_> {
    let own = submission.own_files().map(|path| (path.to_owned(), &submission.files[path]));
    let outside = submission
        .documents_outside
        .iter()
        .map(|(path, contents)| (format!("../{path}"), contents));
    let mut files: Vec<_> = own.chain(outside).collect();
    // The smallest come first, so that one large file does not crowd out the others.
    files.sort_by_key(|(_, contents)| contents.len());
    let (mut kept, mut room) = (KeptFiles::default(), MAX_TEXT_BYTES);
    for (path, contents) in files {
        let starts =
            |at: usize, magic| contents.get(at..).is_some_and(|rest| rest.starts_with(magic));
        let media_type =
            MEDIA.iter().find(|(at, magic, _)| starts(*at, magic)).map(|media| media.2.to_owned());
        let notebook = submission.notebook(&path);
        let text = match notebook {
            Some(notebook) => Some(notebook.listing()).filter(|listing| listing.len() <= room),
            None => (media_type.is_none() && contents.len() <= room)
                .then(|| submission.source(&path).unwrap_or_else(|| decode_file(contents).0))
                .filter(|text| !text.contains('\0')),
        };
        room -= text
            .as_ref()
            .map_or(0, |text| if notebook.is_some() { text.len() } else { contents.len() });
        // A later regrade needs the very bytes, and the page a notebook's saved outputs.
        if text.as_ref().is_none_or(|text| text.as_bytes() != &contents[..]) {
            let attachment = Attachment { contents: blake3::hash(contents).into(), media_type };
            kept.others.push((path.clone(), attachment, contents));
        }
        kept.texts.insert(path, text);
    }
    kept
}

/// Release 1's marks are tied to the hash of the work alone, so that stays where it can.
pub fn hash_of(submission: &Result<Submission, Diagnostic>) -> Hash {
    match submission {
        Ok(work) if work.documents_outside.is_empty() => work.hash(),
        Ok(work) => work.hash().with(Hash::of_files(&work.documents_outside)),
        // Marks on unreadable work are tied to this hash, so new words would flag them.
        Err(problem) => Hash::of(&problem.message),
    }
}
