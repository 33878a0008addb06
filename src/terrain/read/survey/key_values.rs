//! Lines of a key and its value, as in Esri's `.hdr` files and ArcInfo's `.prj` files.

pub struct KeyValues(String);

impl KeyValues {
    pub fn new(text: &str) -> Self {
        Self(text.to_lowercase())
    }

    /// Both are in lower case.
    pub fn get(&self, key: &str) -> Option<&str> {
        let is_padding = |own: char| own.is_whitespace() || own == '=';
        let mut entries = self.0.split(['\n', '\r']).filter_map(|line| line.trim().split_once(is_padding));
        entries.find(|(own, _)| *own == key).map(|(_, value)| value.trim_matches(is_padding))
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.get(key)?.split_whitespace().next()?.replace(',', ".").parse().ok()
    }
}
