//! Keeps text from being run as a formula, or turned into a number or a date, by a spreadsheet.

use std::borrow::Cow;

/// With a leading apostrophe, if it needs one.
pub fn guarded(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`guarded`].
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

/// Apostrophes of the text's own are looked past, so that they survive [`unguarded`].
fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'').trim();
    let is_formula = text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    // Such as 007, 3/4, 12:30 or 1E5.
    let is_figure = text.contains(|own: char| own.is_ascii_digit())
        && (!text.contains(char::is_alphabetic) || text.parse::<f64>().is_ok());
    is_formula || is_figure || ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_spreadsheet_would_change_is_guarded_and_all_comes_back() {
        let (changed, kept) = (["=1+1", " @x", "'=x", "007", "3/4", "1E5", "True"], ["A4", "'t Hoekje", "Road 2", ""]);
        assert!(changed.iter().all(|text| guarded(text) == format!("'{text}")));
        assert!(kept.iter().all(|text| guarded(text) == *text));
        assert!(changed.iter().chain(&kept).all(|text| unguarded(&guarded(text)) == *text));
    }
}
