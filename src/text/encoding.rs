//! Bytes to text, for files as people save them and output as programs write it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The detector favours the encodings of one country, which it takes as a top-level domain. With
/// none, it misreads short Western texts such as `5 £`.
const WESTERN_HINT: &[u8] = b"uk";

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
    // `decode` lets a byte order mark overrule the guess.
    let (text, encoding, _) = guess_encoding(bytes).decode(bytes);
    let bom = Encoding::for_bom(bytes).is_some();
    let saved = SavedAs { encoding, bom, crlf: text.contains("\r\n") };
    (text.replace("\r\n", "\n").replace('\r', "\n"), saved)
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // The detector would say the same, but only after slowly scoring every other encoding.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(WESTERN_HINT), Utf8Detection::Allow)
}

/// What is wrong with a file that begins as UTF-16 does without its byte order mark. No editor
/// saves it so, and it is refused.
pub fn unmarked_utf16(bytes: &[u8]) -> Option<&'static str> {
    matches!(bytes, [0, 1..=255, ..] | [1..=255, 0, ..])
        .then_some("it looks like UTF-16 without a byte order mark; save it as UTF-8")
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
        let saved: [&[u8]; 5] = [
            b"caf\xc3\xa9\n",
            b"\xef\xbb\xbfcaf\xc3\xa9\r\n",
            b"caf\xe9\r\n",
            b"\xff\xfec\0a\0f\0\xe9\0\n\0",
            b"\xfe\xff\0c\0a\0f\0\xe9\0\n",
        ];
        for bytes in saved {
            let (text, saved_as) = decode_file(bytes);
            assert_eq!(text, "café\n");
            assert_eq!(saved_as.encode(&text), bytes);
        }
    }

    #[test]
    fn short_western_texts_in_windows_1252_are_read() {
        for text in [
            "5 £",
            "naïve",
            "café",
            "END = '€'\n",
            "print(“it’s”)  # 1–2…\n",
            "print('Größe: 20 °C')\n",
            "print('¿Cuántos años tienes?')\n",
            "id,name\n1,Jürgen Müller\n2,Weiß\n",
            "id,name\n1,José Muñoz\n2,Íñigo\n",
            "id,name\n1,Søren Kjær\n2,Åsa Lindström\n",
        ] {
            let (bytes, _, _) = encoding_rs::WINDOWS_1252.encode(text);
            let (read, saved_as) = decode_file(&bytes);
            assert_eq!(read, text);
            assert_eq!(saved_as.encode(&read), *bytes);
        }
    }

    #[test]
    fn utf16_is_noticed_only_where_it_lacks_its_mark() {
        for (bytes, lacks_mark) in [
            (&b"c\0a\0f\0\xe9\0\n\0"[..], true),
            (b"\0a\0\n", true),
            (b"\xff\xfea\0\n\0", false),
            (b"a\n", false),
        ] {
            assert_eq!(unmarked_utf16(bytes).is_some(), lacks_mark, "{bytes:?}");
        }
    }

    #[test]
    fn invalid_output_keeps_its_bytes() {
        let bytes: Vec<_> = decode_output(b"a\xff\xfe").chars().map(stray_byte).collect();
        assert_eq!(bytes, [None, Some(0xff), Some(0xfe)]);
    }
}
