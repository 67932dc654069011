//! The text file that Blackboard adds for each attempt.

use std::collections::HashMap;

/// Its labels are in the course's language, so it is read by its shape.
#[derive(Default)]
pub struct Receipt {
    pub name: Option<String>,
    pub username: Option<String>,
    /// The name that the student gave each file, by its name in the download.
    pub original_names: HashMap<String, String>,
}

impl Receipt {
    pub fn parse(text: &str) -> Self {
        let value = |line: &str| line.split_once(':').map(|(_, value)| value.trim().to_owned());
        let lines: Vec<&str> = text.lines().collect();
        let mut receipt =
            Self { name: lines.first().and_then(|line| value(line)), ..Self::default() };
        if let Some(whole) = receipt.name.clone()
            && let Some((name, username)) =
                whole.strip_suffix(')').and_then(|rest| rest.rsplit_once('('))
        {
            receipt.name = Some(name.trim().to_owned());
            receipt.username = Some(username.to_owned());
        }
        // Each file has two indented lines: its original name, and its name in the download.
        for pair in
            lines.windows(2).filter(|pair| pair.iter().all(|line| line.starts_with(['\t', ' '])))
        {
            if let (Some(original), Some(stored)) = (value(pair[0]), value(pair[1])) {
                // Old browsers sent the whole path.
                let original = original.rsplit(['/', '\\']).next().unwrap_or_default();
                if !original.is_empty() {
                    receipt.original_names.insert(stored, original.to_owned());
                }
            }
        }
        receipt
    }
}
