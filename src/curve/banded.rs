//! Symmetric positive definite systems with a narrow band, solved by Cholesky in linear time.

/// Row `i` holds the entries in columns `i` to `i + BAND - 1`.
#[derive(Clone)]
pub struct Banded<const BAND: usize>(Vec<[f64; BAND]>);

impl<const BAND: usize> Banded<BAND> {
    pub fn zeros(size: usize) -> Self {
        Self(vec![[0.0; BAND]; size])
    }

    /// `col` is from `row` to `row + BAND - 1`.
    #[inline]
    pub fn add(&mut self, row: usize, col: usize, value: f64) {
        self.0[row][col - row] += value;
    }

    /// Replaces the right-hand side with the solution. Its entries can be vectors, to solve several systems at once.
    pub fn solve<T>(mut self, values: &mut [T])
    where
        T: Copy + std::ops::SubAssign + std::ops::Mul<f64, Output = T>,
    {
        let size = self.0.len();
        for pivot in 0..size {
            let (row, value) = (self.0[pivot], values[pivot]);
            for below in 1..BAND.min(size - pivot) {
                let factor = row[below] / row[0];
                for (entry, above) in self.0[pivot + below].iter_mut().zip(&row[below..]) {
                    *entry -= factor * above;
                }
                values[pivot + below] -= value * factor;
            }
        }
        for (pivot, row) in self.0.iter().enumerate().rev() {
            let mut value = values[pivot];
            for (&known, &entry) in values[pivot + 1..].iter().zip(&row[1..]) {
                value -= known * entry;
            }
            values[pivot] = value * row[0].recip();
        }
    }
}
