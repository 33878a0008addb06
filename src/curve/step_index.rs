//! Finds which of many uneven intervals holds a value, without searching.

/// Equal steps over the whole range, each naming its interval. A step that meets more than two intervals
/// is divided again, so a few tiny intervals don't make the whole table fine.
#[derive(Clone, Debug)]
pub struct StepIndex {
    steps: Vec<Step>,
    steps_per_unit: f64,
    top_steps: usize,
    /// The end of each interval; the last is infinite.
    ends: Vec<f64>,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    /// The step lies in this interval and at most the next.
    Interval(u32),
    /// The step is divided into `DIVISIONS` more, from this place in the table.
    Divided(u32),
}

const DIVISIONS: usize = 16;
/// Steps this deep are close to the precision of the values, and it bounds the time of a lookup.
const MAX_DEPTH: u32 = 10;

impl StepIndex {
    /// `ends` rise, are positive, and are not empty. The first interval starts at 0.
    pub fn new(mut ends: Vec<f64>) -> Self {
        let top_steps = 2 * ends.len();
        let step = ends[ends.len() - 1] / top_steps as f64;
        ends.pop();
        ends.push(f64::INFINITY);
        let mut index = Self { steps: Vec::new(), steps_per_unit: step.recip(), top_steps, ends };
        index.add_steps(0.0, step, top_steps, 0);
        index
    }

    fn add_steps(&mut self, start: f64, step: f64, count: usize, depth: u32) -> u32 {
        let first = self.steps.len();
        self.steps.resize(first + count, Step::Interval(0));
        for offset in 0..count {
            let from = start + step * offset as f64;
            let interval = self.ends.partition_point(|&end| end <= from);
            let is_crowded = self.ends.get(interval + 1).is_some_and(|&end| end < from + step);
            self.steps[first + offset] = if is_crowded && depth < MAX_DEPTH {
                Step::Divided(self.add_steps(from, step / DIVISIONS as f64, DIVISIONS, depth + 1))
            } else {
                Step::Interval(interval as u32)
            };
        }
        first as u32
    }

    #[inline]
    pub fn interval_at(&self, value: f64) -> usize {
        let (mut first, mut count, mut place) = (0, self.top_steps, value * self.steps_per_unit);
        loop {
            let offset = (place as usize).min(count - 1);
            match self.steps[first + offset] {
                Step::Interval(interval) => {
                    return interval as usize + usize::from(value >= self.ends[interval as usize]);
                }
                Step::Divided(finer) => {
                    (first, count, place) = (finer as usize, DIVISIONS, (place - offset as f64) * DIVISIONS as f64);
                }
            }
        }
    }
}
