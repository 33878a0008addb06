//! Numbers as people and spreadsheets write them.

/// Which mark comes before the decimals. The other may group thousands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notation {
    Point,
    Comma,
}

#[derive(Debug, thiserror::Error)]
pub enum Doubt {
    #[error(
        "{0:?} could have decimals or a thousands separator; save the numbers without separators, or with another number of decimals"
    )]
    Ambiguous(String),
    #[error("{0:?} has a decimal point, but {1:?} has a decimal comma; write all numbers one way")]
    Mixed(String, String),
}

fn is_grouped(whole: &str, mark: char) -> bool {
    let mut groups = whole.trim_start_matches(['-', '+', '\u{2212}']).split(mark);
    groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'))
        && groups.all(|group| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit()))
}

impl Notation {
    /// One notation for all of a file's numbers. "1,234" alone settles nothing, and with `doubts_points`, nor does "1.234".
    pub fn of<'a>(words: impl Iterator<Item = &'a str>, doubts_points: bool) -> Result<Self, Doubt> {
        // For each notation, a word that proves it, one that makes it likely, and one that might be in it.
        let [mut proof, mut hint, mut open] = [[None::<&str>; 2]; 3];
        for word in words {
            let Some(at) = word.rfind(['.', ',']) else { continue };
            let (mark, last) = if word[at..].starts_with('.') { ('.', Self::Point) } else { (',', Self::Comma) };
            let evidence = match (word.matches(mark).count(), is_grouped(word, mark)) {
                (1, false) => &mut proof[last as usize],
                // As thousands it would be over 100 km.
                (1, true) if word.trim_start_matches('-').len() >= 7 => &mut hint[last as usize],
                (1, true) => &mut open[last as usize],
                (_, true) => &mut proof[1 - last as usize],
                (_, false) => continue,
            };
            evidence.get_or_insert(word);
        }
        match (if proof == [None; 2] { hint } else { proof }, open) {
            ([Some(point), Some(comma)], _) => Err(Doubt::Mixed(point.into(), comma.into())),
            ([None, Some(_)], _) => Ok(Self::Comma),
            ([None, None], [_, Some(word)]) => Err(Doubt::Ambiguous(word.into())),
            ([None, None], [Some(word), _]) if doubts_points => Err(Doubt::Ambiguous(word.into())),
            _ => Ok(Self::Point),
        }
    }

    /// `None` unless it is a finite number.
    #[inline]
    pub fn parse(self, word: &str) -> Option<f64> {
        let plain = word.parse::<f64>().ok().filter(|_| self == Self::Point || !word.contains('.'));
        plain.or_else(|| self.respelt(word)?.parse().ok()).filter(|number| number.is_finite())
    }

    fn respelt(self, word: &str) -> Option<String> {
        let [decimal, thousands] = if self == Self::Point { ['.', ','] } else { [',', '.'] };
        let word = word.replace([' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}'], thousands.encode_utf8(&mut [0]));
        let (whole, decimals) = word.split_at(word.find(decimal).unwrap_or(word.len()));
        if !(!decimals.contains(thousands) && (!whole.contains(thousands) || is_grouped(whole, thousands))) {
            return None;
        }
        let respell = |character: char| match character {
            '\u{2212}' => '-',
            // Fortran's exponent.
            'D' | 'd' => 'e',
            _ if character == decimal => '.',
            _ => character,
        };
        Some(word.chars().filter(|&character| character != thousands).map(respell).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(words: &[&str]) -> Result<Vec<Option<f64>>, String> {
        let notation = Notation::of(words.iter().copied(), false).map_err(|doubt| doubt.to_string())?;
        Ok(words.iter().map(|word| notation.parse(word)).collect())
    }

    #[test]
    fn one_clear_number_settles_the_notation_of_all() {
        assert_eq!(read(&["1,234", "0,5", "1.234", "1 234,5"]).unwrap(), [1.234, 0.5, 1234.0, 1234.5].map(Some));
        assert_eq!(read(&["1,234", "1'200.5", "\u{2212}2", "1D2"]).unwrap(), [1234.0, 1200.5, -2.0, 100.0].map(Some));
        assert_eq!(read(&["543,340", "1,200"]).unwrap(), [543.34, 1.2].map(Some));
        assert_eq!(read(&["1.234", "12 34", "1,2,3", "inf"]).unwrap(), [Some(1.234), None, None, None]);
        assert!(read(&["1,234", "900"]).unwrap_err().contains("thousands separator"));
        assert!(read(&["1,5", "2.5"]).unwrap_err().contains("one way"));
    }
}
