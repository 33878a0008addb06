//! The least length of crests and sags, from the distance that a driver needs to stop.

/// At a speed in km/h: the tightest radius, and the metres of crest and of sag for each 1% of change in grade.
struct DesignRow {
    speed: f64,
    radius_m: f64,
    crest_k: f64,
    sag_k: f64,
}

/// AASHTO's design values, with the radius at 8% of bank.
const ROWS: [DesignRow; 6] = [
    DesignRow { speed: 20.0, radius_m: 7.0, crest_k: 1.0, sag_k: 3.0 },
    DesignRow { speed: 30.0, radius_m: 20.0, crest_k: 2.0, sag_k: 6.0 },
    DesignRow { speed: 40.0, radius_m: 41.0, crest_k: 4.0, sag_k: 9.0 },
    DesignRow { speed: 60.0, radius_m: 113.0, crest_k: 11.0, sag_k: 18.0 },
    DesignRow { speed: 80.0, radius_m: 229.0, crest_k: 26.0, sag_k: 30.0 },
    DesignRow { speed: 100.0, radius_m: 394.0, crest_k: 52.0, sag_k: 45.0 },
];

/// The most that the grade may change in a metre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VerticalCurves {
    pub crest_per_m: f64,
    pub sag_per_m: f64,
}

impl VerticalCurves {
    pub const UNLIMITED: Self = Self { crest_per_m: f64::INFINITY, sag_per_m: f64::INFINITY };

    pub fn at_speed(speed_kmh: f64) -> Self {
        let per_m = |k: fn(&DesignRow) -> f64| 0.01 / look_up(speed_kmh * speed_kmh, |row| row.speed * row.speed, k);
        Self { crest_per_m: per_m(|row| row.crest_k), sag_per_m: per_m(|row| row.sag_k) }
    }

    pub fn times(self, factor: f64) -> Self {
        Self { crest_per_m: self.crest_per_m * factor, sag_per_m: self.sag_per_m * factor }
    }
}

/// In km/h, for which a bend of this radius is designed.
pub fn speed_in_bend(radius_m: f64) -> f64 {
    look_up(radius_m, |row| row.radius_m, |row| row.speed * row.speed).sqrt()
}

/// Linear between rows, and in proportion beyond them.
fn look_up(value: f64, from: fn(&DesignRow) -> f64, to: fn(&DesignRow) -> f64) -> f64 {
    match ROWS.partition_point(|row| from(row) < value) {
        0 => to(&ROWS[0]) * value / from(&ROWS[0]),
        next if next == ROWS.len() => to(&ROWS[next - 1]) * value / from(&ROWS[next - 1]),
        next => {
            let [low, high] = [&ROWS[next - 1], &ROWS[next]];
            to(low) + (to(high) - to(low)) * (value - from(low)) / (from(high) - from(low))
        }
    }
}
