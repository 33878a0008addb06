//! JSON that people can read and diff: indented, but with each point on one line.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter};

/// It writes in many small pieces, so a file needs a buffer.
pub fn write(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, Layout::default()))?;
    out.write_all(b"\n")
}

/// The fields of two structs as one object. Each is turned into text on a thread of its own.
pub fn write_joined(
    out: &mut impl Write,
    first: &(impl Serialize + Sync),
    second: &(impl Serialize + Sync),
) -> io::Result<()> {
    let [mut head, mut tail] = [Vec::new(), Vec::new()];
    let written = rayon::join(|| write(&mut head, first), || write(&mut tail, second));
    written.0.and(written.1)?;
    let parts = head.strip_suffix(b"\n}\n").zip(tail.strip_prefix(b"{"));
    let (head, tail) = parts.ok_or(io::ErrorKind::InvalidInput)?;
    [head, b",", tail].into_iter().try_for_each(|part| out.write_all(part))
}

/// An array stays on one line unless it holds arrays or objects.
#[derive(Default)]
struct Layout {
    /// For each open array or object, whether it has been broken into lines.
    is_broken: Vec<bool>,
    /// An array's next item is due, and what goes before it depends on its kind.
    is_item_due: bool,
    is_first_item: bool,
}

impl Layout {
    fn new_line<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b"\n")?;
        self.is_broken.iter().try_for_each(|_| out.write_all(b"  "))
    }

    fn break_line<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        if let Some(is_broken) = self.is_broken.last_mut() {
            *is_broken = true;
        }
        self.new_line(out)
    }

    fn open<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        if std::mem::take(&mut self.is_item_due) {
            self.break_line(out)?;
        }
        self.is_broken.push(false);
        out.write_all(bracket)
    }

    fn close<W: Write + ?Sized>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        if self.is_broken.pop() == Some(true) {
            self.new_line(out)?;
        }
        out.write_all(bracket)
    }

    fn scalar<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        if std::mem::take(&mut self.is_item_due) && !self.is_first_item { out.write_all(b" ") } else { Ok(()) }
    }
}

impl Formatter for Layout {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"[")
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"]")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        (self.is_item_due, self.is_first_item) = (true, first);
        if first { Ok(()) } else { out.write_all(b",") }
    }

    fn end_array_value<W: Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        self.is_item_due = false;
        Ok(())
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"{")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        if !first {
            out.write_all(b",")?;
        }
        self.break_line(out)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn write_f64<W: Write + ?Sized>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        self.scalar(out)?;
        // Whole numbers are written as people write them.
        if value.fract() == 0.0 && value.abs() < 1e15 {
            CompactFormatter.write_i64(out, value as i64)
        } else {
            CompactFormatter.write_f64(out, value)
        }
    }

    fn begin_string<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.scalar(out)?;
        out.write_all(b"\"")
    }

    fn write_u32<W: Write + ?Sized>(&mut self, out: &mut W, value: u32) -> io::Result<()> {
        self.write_u64(out, value.into())
    }

    fn write_u64<W: Write + ?Sized>(&mut self, out: &mut W, value: u64) -> io::Result<()> {
        self.scalar(out)?;
        CompactFormatter.write_u64(out, value)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn two_joined_objects_read_as_the_one_with_all_their_fields() {
        let (mut joined, mut whole) = (Vec::new(), Vec::new());
        super::write_joined(&mut joined, &serde_json::json!({"a": [[1]]}), &serde_json::json!({"b": {}})).unwrap();
        super::write(&mut whole, &serde_json::json!({"a": [[1]], "b": {}})).unwrap();
        assert_eq!(joined, whole);
    }

    #[test]
    fn points_and_ids_are_each_on_one_line() {
        let mut text = Vec::new();
        super::write(&mut text, &([1.0, 2.5], [3_u32, 4])).unwrap();
        assert_eq!(String::from_utf8(text).unwrap(), "[\n  [1, 2.5],\n  [3, 4]\n]\n");
    }
}
