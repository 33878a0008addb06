//! A grid of heights in the map frame: metres, x east, y north, origin at the south-west sample.

use glam::DVec2;

/// At least 2×2 height samples, with bilinear ground between them. A void is NaN.
#[derive(Clone, Debug)]
pub struct Heightmap {
    cols: usize,
    rows: usize,
    cell_m: DVec2,
    cells_per_m: DVec2,
    /// South row first, so that the row index grows with y.
    heights_m: Vec<f32>,
}

impl Heightmap {
    /// Takes whole rows, the southernmost first. Readers validate sizes before they call this.
    pub fn new(cols: usize, cell_m: DVec2, heights_m: Vec<f32>) -> Self {
        let rows = heights_m.len() / cols;
        assert!(cols >= 2 && rows >= 2 && rows * cols == heights_m.len());
        assert!(cell_m.is_finite() && cell_m.min_element() > 0.0);
        Self { cols, rows, cell_m, cells_per_m: cell_m.recip(), heights_m }
    }

    /// Samples a function of the position in metres.
    #[cfg(any(test, feature = "unstable"))]
    pub fn from_fn(cols: usize, rows: usize, cell_m: DVec2, height_m: impl Fn(DVec2) -> f64) -> Self {
        let position = |index: usize| DVec2::new((index % cols) as f64, (index / cols) as f64) * cell_m;
        Self::new(cols, cell_m, (0..cols * rows).map(|index| height_m(position(index)) as f32).collect())
    }

    pub fn cols(&self) -> usize {
        self.cols
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn cell_m(&self) -> DVec2 {
        self.cell_m
    }

    /// The position of the north-east sample.
    pub fn extent_m(&self) -> DVec2 {
        DVec2::new((self.cols - 1) as f64, (self.rows - 1) as f64) * self.cell_m
    }

    pub fn contains(&self, point: DVec2) -> bool {
        point.cmpge(DVec2::ZERO).all() && point.cmple(self.extent_m()).all()
    }

    /// A row of samples, counted from the south.
    pub fn row(&self, row: usize) -> &[f32] {
        &self.heights_m[row * self.cols..][..self.cols]
    }

    pub fn sample(&self, col: usize, row: usize) -> f32 {
        self.heights_m[row * self.cols + col]
    }

    pub fn cells_from_map(&self, point: DVec2) -> DVec2 {
        point * self.cells_per_m
    }

    /// The ground's height: NaN in a cell with a void corner, and the edge's height off the map.
    #[inline]
    pub fn height_at(&self, point: DVec2) -> f64 {
        let (corners, within) = self.cell_under(point);
        let south = corners[0] + (corners[1] - corners[0]) * within.x;
        let north = corners[2] + (corners[3] - corners[2]) * within.x;
        south + (north - south) * within.y
    }

    /// The ground's rise per metre to the east and to the north.
    pub fn gradient_at(&self, point: DVec2) -> DVec2 {
        let ([sw, se, nw, ne], within) = self.cell_under(point);
        let twist = ne - nw - se + sw;
        DVec2::new(se - sw + twist * within.y, nw - sw + twist * within.x) * self.cells_per_m
    }

    /// The heights at the cell's SW, SE, NW and NE corners, and the point's place in it from 0 to 1.
    #[inline]
    fn cell_under(&self, point: DVec2) -> ([f64; 4], DVec2) {
        let cells = self.cells_from_map(point);
        let col = (cells.x as i32).clamp(0, self.cols as i32 - 2);
        let row = (cells.y as i32).clamp(0, self.rows as i32 - 2);
        let within = (cells - DVec2::new(col.into(), row.into())).clamp(DVec2::ZERO, DVec2::ONE);
        let rows = &self.heights_m[row as usize * self.cols + col as usize..][..self.cols + 2];
        ([rows[0], rows[1], rows[self.cols], rows[self.cols + 1]].map(f64::from), within)
    }
}
