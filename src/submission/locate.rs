//! Decides which folder of a submission holds the work.

use std::collections::BTreeSet;

use glob::{MatchOptions, Pattern};

use crate::diagnostic::Diagnostic;

pub fn is_pattern(wanted: &str) -> bool {
    wanted.contains(['*', '?', '['])
}

/// Whether `path` fits a name or pattern of the spec, in any letter case.
pub fn matches(wanted: &str, path: &str) -> bool {
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        ..MatchOptions::new()
    };
    Pattern::new(wanted).is_ok_and(|pattern| pattern.matches_with(path, options))
}

/// Whether `path` is the wanted file, in whatever folder.
pub fn holds(wanted: &str, path: &str) -> bool {
    matches(wanted, path)
        || path.match_indices('/').any(|(slash, _)| matches(wanted, &path[slash + 1..]))
}

/// Whether `path` has the extension of a wanted file.
pub fn is_source(wanted: &[String], path: &str) -> bool {
    extension(path).is_some_and(|own| {
        wanted.iter().filter_map(|wanted| extension(wanted)).any(|wanted| matches(wanted, own))
    })
}

fn extension(path: &str) -> Option<&str> {
    path.rsplit_once('.').map(|(_, end)| end).filter(|end| !end.contains('/'))
}

/// The shallowest folder that holds the first wanted file there is: empty, or ending in `/`.
pub fn root(listing: &[(String, u64)], wanted: &[String]) -> Result<String, Diagnostic> {
    for wanted in wanted {
        let mut folders = BTreeSet::new();
        for (path, _) in listing {
            let starts = [0].into_iter().chain(path.match_indices('/').map(|(slash, _)| slash + 1));
            let mut starts =
                starts.enumerate().filter(|(_, start)| matches(wanted, &path[*start..]));
            folders.extend(starts.next().map(|(depth, start)| (depth, &path[..start])));
        }
        let Some(&(depth, folder)) = folders.first() else { continue };
        return match folders.iter().nth(1).filter(|other| other.0 == depth) {
            None => Ok(folder.to_owned()),
            Some((_, other)) => Err(Diagnostic::new(format!(
                "both {folder} and {other} hold {wanted}, so it is not clear which to grade; name one of them, or remove the other"
            ))),
        };
    }
    Ok(String::new())
}
