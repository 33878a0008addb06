//! Symmetric positive definite systems with a narrow band, solved by Cholesky in linear time.

/// Row `i` holds the entries in columns `i` to `i + BAND - 1`. Spare rows at the end let every pivot reach a whole band.
#[derive(Clone)]
pub struct Banded<const BAND: usize>(Vec<[f64; BAND]>);

impl<const BAND: usize> Banded<BAND> {
    pub fn zeros(size: usize) -> Self {
        Self(vec![[0.0; BAND]; size + BAND])
    }

    /// `col` is from `row` to `row + BAND - 1`.
    #[inline]
    pub fn add(&mut self, row: usize, col: usize, value: f64) {
        self.0[row][col - row] += value;
    }

    /// `values` start on the diagonal.
    #[inline(always)]
    pub fn add_row(&mut self, row: usize, values: &[f64]) {
        self.0[row].iter_mut().zip(values).for_each(|(entry, value)| *entry += value);
    }

    /// Replaces the right-hand side with the solution. Its entries can be vectors, to solve several systems at once.
    pub fn solve<T>(mut self, values: &mut [T])
    where
        T: Copy + std::ops::SubAssign + std::ops::Mul<f64, Output = T>,
    {
        for pivot in 0..values.len() {
            let rows = &mut self.0[pivot..][..BAND];
            let (row, per_pivot) = (rows[0], rows[0][0].recip());
            let factors = row.map(|entry| entry * per_pivot);
            for below in 1..BAND {
                for col in 0..BAND - below {
                    rows[below][col] -= factors[below] * row[below + col];
                }
            }
            rows[0] = factors;
            let value = values[pivot];
            for (below, &factor) in values[pivot + 1..].iter_mut().zip(&factors[1..]) {
                *below -= value * factor;
            }
            values[pivot] = value * per_pivot;
        }
        for (pivot, factors) in self.0[..values.len()].iter().enumerate().rev() {
            let mut value = values[pivot];
            // The nearest comes last, since it has only just been found.
            for (&known, &factor) in values[pivot + 1..].iter().zip(&factors[1..]).rev() {
                value -= known * factor;
            }
            values[pivot] = value;
        }
    }
}
