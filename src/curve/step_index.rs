//! Finds which of many uneven intervals holds a value, without searching.

/// Equal steps over the whole range, each naming its interval. A step that meets more than two intervals
/// is divided again, so a few tiny intervals don't make the whole table fine.
#[derive(Clone, Debug)]
pub struct StepIndex {
    steps: Vec<Step>,
    steps_per_unit: f64,
    top_steps: usize,
}

/// The first interval that a step meets, of at most two. With `DIVIDED`, where in the table its own steps start.
/// An enum would be twice the size, and a long spline's lookups wait for the cache.
type Step = u32;

const DIVIDED: Step = 1 << 31;
const DIVISIONS: usize = 16;
/// Steps this deep are close to the precision of the values, and it bounds the time of a lookup.
const MAX_DEPTH: u32 = 10;

impl StepIndex {
    /// `ends` rise, are positive, and are not empty. The first interval starts at 0.
    pub fn new(ends: &[f64]) -> Self {
        let top_steps = 2 * ends.len();
        let step = ends[ends.len() - 1] / top_steps as f64;
        let last = ends.len() - 1;
        let mut index = Self { steps: Vec::new(), steps_per_unit: step.recip(), top_steps };
        index.add_steps(&ends[..last], 0.0, step, top_steps, 0);
        index
    }

    fn add_steps(&mut self, borders: &[f64], start: f64, step: f64, count: usize, depth: u32) -> Step {
        let (first, mut interval) = (self.steps.len(), borders.partition_point(|&border| border <= start));
        self.steps.resize(first + count, 0);
        for offset in 0..count {
            let from = start + step * offset as f64;
            interval += borders[interval..].iter().take_while(|&&border| border <= from).count();
            let is_crowded = borders.get(interval + 1).is_some_and(|&border| border < from + step);
            self.steps[first + offset] = if is_crowded && depth < MAX_DEPTH {
                DIVIDED | self.add_steps(borders, from, step / DIVISIONS as f64, DIVISIONS, depth + 1)
            } else {
                interval as Step
            };
        }
        first as Step
    }

    /// The value is in this interval or the next.
    #[inline]
    pub fn interval_near(&self, value: f64) -> usize {
        let (mut first, mut count, mut place) = (0, self.top_steps as u32, value * self.steps_per_unit);
        loop {
            let offset = (place as u32).min(count - 1);
            let step = self.steps[(first + offset) as usize];
            if step & DIVIDED == 0 {
                return step as usize;
            }
            (first, count, place) = (step & !DIVIDED, DIVISIONS as u32, (place - f64::from(offset)) * DIVISIONS as f64);
        }
    }
}
