//! Bytes to text, for files as people save them and output as programs write it.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Bytes that are not UTF-8 are kept as the last private-use characters, so that they still compare.
const STRAY_BYTES: u32 = 0x10_FF00;

/// How a text file was saved, so that it can be written back the same way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SavedAs {
    pub encoding: &'static Encoding,
    bom: bool,
    crlf: bool,
}

impl Default for SavedAs {
    fn default() -> Self {
        Self { encoding: UTF_8, bom: false, crlf: false }
    }
}

/// The file's text with `\n` line ends and no byte order mark.
pub fn decode_file(bytes: &[u8]) -> (String, SavedAs) {
    let (encoding, bom) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess_encoding(bytes), 0));
    let (text, _) = encoding.decode_without_bom_handling(&bytes[bom..]);
    let saved = SavedAs { encoding, bom: bom > 0, crlf: text.contains("\r\n") };
    (text.replace("\r\n", "\n").replace('\r', "\n"), saved)
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let zeros = |parity| bytes.iter().skip(parity).step_by(2).filter(|byte| **byte == 0).count();
    if zeros(1) * 4 > bytes.len() {
        UTF_16LE
    } else if zeros(0) * 4 > bytes.len() {
        UTF_16BE
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}

impl SavedAs {
    /// Falls back to UTF-8 where the old encoding cannot hold the new text.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mut text = if self.crlf { text.replace('\n', "\r\n") } else { text.to_owned() };
        if self.bom {
            text.insert(0, '\u{feff}');
        }
        if self.encoding == UTF_16LE {
            return text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        }
        if self.encoding == UTF_16BE {
            return text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        }
        match self.encoding.encode(&text) {
            (bytes, _, false) => bytes.into_owned(),
            _ => text.into_bytes(),
        }
    }
}

/// A program's output, with nothing lost.
pub fn decode_output(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        let strays = chunk.invalid().iter();
        text.extend(strays.filter_map(|byte| char::from_u32(STRAY_BYTES + u32::from(*byte))));
    }
    text
}

/// The byte that `character` stands for, if `decode_output` made it up.
pub fn stray_byte(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(STRAY_BYTES)?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_written_back_as_they_were_saved() {
        let saved: [&[u8]; 6] = [
            b"caf\xc3\xa9\n",
            b"\xef\xbb\xbfcaf\xc3\xa9\r\n",
            b"caf\xe9\r\n",
            b"\xff\xfec\0a\0f\0\xe9\0\n\0",
            b"\xfe\xff\0c\0a\0f\0\xe9\0\n",
            b"c\0a\0f\0\xe9\0\n\0",
        ];
        for bytes in saved {
            let (text, saved_as) = decode_file(bytes);
            assert_eq!(text, "café\n");
            assert_eq!(saved_as.encode(&text), bytes);
        }
    }

    #[test]
    fn invalid_output_keeps_its_bytes() {
        let bytes: Vec<_> = decode_output(b"a\xff\xfe").chars().map(stray_byte).collect();
        assert_eq!(bytes, [None, Some(0xff), Some(0xfe)]);
    }
}
