//! Why a coordinate system can't be used.

#[derive(Debug, thiserror::Error)]
pub enum CrsError {
    #[error("the coordinate system EPSG:{0} is not known")]
    UnknownCode(u32),
    #[error("it does not describe a coordinate system in well-known text")]
    NotWkt,
    #[error("the coordinate system {name:.80?} is not supported ({cause:.120})")]
    Unsupported { name: String, cause: String },
}
