//! What the name of a file says about it.

const ARCHIVES: [&str; 4] = [".zip", ".tar.gz", ".tgz", ".tar"];
/// Archives that gradelark cannot open.
const SEALED: [&str; 7] = [".7z", ".rar", ".tar.bz2", ".tar.xz", ".bz2", ".xz", ".gz"];
/// Files in which a person may find code, or a picture of it.
const DOCUMENTS: [&str; 13] = [
    ".pdf", ".docx", ".doc", ".odt", ".rtf", ".pages", ".pptx", ".ipynb", ".png", ".jpg", ".jpeg",
    ".heic", ".webp",
];

fn without_ending<'a>(path: &'a str, endings: &[&str]) -> Option<&'a str> {
    endings.iter().find_map(|ending| {
        let (stem, end) = path.split_at_checked(path.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then_some(stem)
    })
}

pub fn is_zip(path: &str) -> bool {
    without_ending(path, &[".zip"]).is_some()
}

pub fn can_unpack(path: &str) -> bool {
    without_ending(path, &ARCHIVES).is_some()
}

/// Its name without its ending, if it is an archive of any kind.
pub fn archive_stem(path: &str) -> Option<&str> {
    without_ending(path, &ARCHIVES).or_else(|| without_ending(path, &SEALED))
}

pub fn is_archive(path: &str) -> bool {
    archive_stem(path).is_some()
}

pub fn is_document(path: &str) -> bool {
    without_ending(path, &DOCUMENTS).is_some()
}

/// Whether `name` is what a browser, a file manager or an editor makes of the name `original`:
/// `a (1).py`, `a - Copy.py`, `Copy of a.py` or `a.py.txt`.
pub fn is_copy_of(name: &str, original: &str) -> bool {
    let (name, original) = (name.to_lowercase(), original.to_lowercase());
    let (stem, extension) = original.split_at(original.rfind('.').unwrap_or(original.len()));
    let Some(rest) = name.trim_start_matches("copy of ").strip_prefix(stem) else { return false };
    let rest = rest.strip_suffix(".txt").filter(|rest| rest.contains(extension)).unwrap_or(rest);
    let Some(added) = rest.strip_suffix(extension) else { return false };
    let added = added.strip_prefix(extension).unwrap_or(added);
    let mut words = added.split([' ', '(', ')', '-']);
    // Without a space or a bracket, a number is part of the name, as in `lab2.py` and `lab-2.py`.
    let is_set_apart = added.is_empty() || added.contains([' ', '(']);
    name != original
        && is_set_apart
        && !added.starts_with(char::is_alphanumeric)
        && words.all(|word| {
            ["copy", "kopie", "copie", "copia"].contains(&word)
                || word.bytes().all(|byte| byte.is_ascii_digit())
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_told_from_another_file() {
        for name in [
            "a (1).py",
            "a(2).py",
            "A - Copy (3).py",
            "a copy 2.py",
            "Copy of a.py",
            "a.py.txt",
            "a.py.py",
            "a (1).py.txt",
        ] {
            assert!(is_copy_of(name, "a.py"), "{name}");
        }
        for name in [
            "a.py",
            "A.py",
            "a2.py",
            "a-2.py",
            "ab (1).py",
            "a1 (1).py",
            "a test.py",
            "a.txt",
            "a (1).pyc",
        ] {
            assert!(!is_copy_of(name, "a.py"), "{name}");
        }
    }
}
