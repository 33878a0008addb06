//! Follows the first road of an export at constant speed, and prints where it is each second.
//!
//! `cargo run --no-default-features --example follow_road -- roads.json`

use std::error::Error;

use serde::Deserialize;
use switchback::curve::Spline;

const SPEED_M_S: f64 = 12.0;

#[derive(Deserialize)]
struct Export {
    roads: Vec<Road>,
}

#[derive(Deserialize)]
struct Road {
    name: String,
    knots: Spline,
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name an exported roads.json")?;
    let export: Export = serde_json::from_slice(&std::fs::read(path)?)?;
    let Road { name, knots: spline } = export.roads.first().ok_or("the export has no roads")?;
    println!("{name}, {:.0} m", spline.length());
    for second in 0..=(spline.length() / SPEED_M_S).ceil() as u32 {
        let frame = spline.frame_at(SPEED_M_S * f64::from(second));
        println!("{second:4} s  at {:.2?}  facing {:.2?}", frame.position, frame.forward);
    }
    Ok(())
}
