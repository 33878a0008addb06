//! Minimises a sum of convex terms, each of one linear form, by a primal-dual interior point method.

use clarabel::algebra::CscMatrix;
use clarabel::qdldl::QDLDLFactorisation;

use crate::task::{Cancelled, Task};

const MAX_ITERATIONS: usize = 80;
const FIRST_GAP: f64 = 100.0;
/// For each bounded force. It leaves heights within a fraction of a millimetre of the best.
const LAST_GAP: f64 = 1e-4;
/// A step goes this share of the way to the nearest bound.
const STEP_SHARE: f64 = 0.99;
/// Holds an unknown that no term does.
const DAMPING: f64 = 1e-7;

/// A weighted sum of four consecutive unknowns.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub first: usize,
    pub weights: [f64; 4],
}

/// How a term pushes back: in proportion to how far its form is above the target, within a range.
#[derive(Clone, Copy, Debug)]
pub struct Pull {
    stiffness: f64,
    least: f64,
    most: f64,
}

#[derive(Clone, Copy, Debug)]
struct Term {
    row: Row,
    /// The index of a second row, which is taken from the first.
    minus: Option<usize>,
    target: f64,
    pull: Pull,
}

#[derive(Default)]
pub struct Program {
    terms: Vec<Term>,
    second_rows: Vec<Row>,
}

/// A term's force, and the multipliers of the two ends of its range.
#[derive(Clone, Copy, Default)]
struct Dual {
    force: f64,
    low: f64,
    high: f64,
}

impl Row {
    pub fn of(&self, unknowns: &[f64]) -> f64 {
        self.weights.iter().zip(&unknowns[self.first..self.first + 4]).map(|(weight, value)| weight * value).sum()
    }

    pub fn times(self, factor: f64) -> Self {
        Self { weights: self.weights.map(|weight| weight * factor), ..self }
    }

    fn add_to(&self, sums: &mut [f64], factor: f64) {
        sums[self.first..self.first + 4].iter_mut().zip(self.weights).for_each(|(sum, weight)| *sum += factor * weight);
    }
}

impl Pull {
    /// It costs half of `stiffness` times the square of the miss.
    pub fn spring(stiffness: f64) -> Self {
        Self { stiffness, least: f64::NEG_INFINITY, most: f64::INFINITY }
    }

    /// It costs `force` for each unit of the miss, rounded off within `give` of the target.
    pub fn towards(force: f64, give: f64) -> Self {
        Self { stiffness: force / give, least: -force, most: force }
    }

    /// The same, but only above the target.
    pub fn ceiling(force: f64, give: f64) -> Self {
        Self { least: 0.0, ..Self::towards(force, give) }
    }

    pub fn floor(force: f64, give: f64) -> Self {
        Self { most: 0.0, ..Self::towards(force, give) }
    }

    fn is_bounded(&self) -> bool {
        self.most.is_finite()
    }

    fn first_dual(&self, miss: f64) -> Dual {
        if !self.is_bounded() {
            return Dual::default();
        }
        let inset = (FIRST_GAP * self.stiffness).sqrt().min((self.most - self.least) / 2.0);
        let force = 0.0_f64.max(self.least + inset).min(self.most - inset);
        let rest = miss - force / self.stiffness;
        Dual {
            force,
            low: FIRST_GAP / (force - self.least) + (-rest).max(0.0),
            high: FIRST_GAP / (self.most - force) + rest.max(0.0),
        }
    }
}

/// A term as one Newton step sees it.
#[derive(Clone, Copy)]
struct Linearised {
    /// The miss that its force doesn't account for.
    rest: f64,
    per_low_room: f64,
    per_high_room: f64,
    stiffness: f64,
}

impl Program {
    pub fn add(&mut self, row: Row, target: f64, pull: Pull) {
        self.terms.push(Term { row, minus: None, target, pull });
    }

    /// For the first row less the second.
    pub fn add_difference(&mut self, [row, second]: [Row; 2], target: f64, pull: Pull) {
        self.terms.push(Term { row, minus: Some(self.second_rows.len()), target, pull });
        self.second_rows.push(second);
    }

    fn form(&self, term: &Term, unknowns: &[f64]) -> f64 {
        term.row.of(unknowns) - term.minus.map_or(0.0, |second| self.second_rows[second].of(unknowns))
    }

    /// Mehrotra's predictor and corrector, from `unknowns`, which may be anything.
    pub fn minimise(&self, unknowns: &mut [f64], task: &Task) -> Result<(), Cancelled> {
        let mut duals: Vec<Dual> =
            self.terms.iter().map(|term| term.pull.first_dual(self.form(term, unknowns) - term.target)).collect();
        let (mut normal, mut unbalanced) = (NormalMatrix::new(self, unknowns.len()), 1.0);
        let (mut steps, mut linearised) = (vec![Dual::default(); duals.len()], Vec::with_capacity(duals.len()));
        for _ in 0..MAX_ITERATIONS {
            task.check()?;
            let gap = self.mean_gap(&duals, &steps, 0.0);
            if gap <= LAST_GAP && unbalanced < 1e-9 {
                break;
            }
            linearised.clear();
            linearised.extend(self.terms.iter().zip(&duals).map(|(term, dual)| {
                let (per_low_room, per_high_room) =
                    ((dual.force - term.pull.least).recip(), (term.pull.most - dual.force).recip());
                let give = term.pull.stiffness.recip();
                let stiffness = (give + dual.low * per_low_room + dual.high * per_high_room).recip();
                Linearised {
                    rest: self.form(term, unknowns) - term.target - dual.force * give,
                    per_low_room,
                    per_high_room,
                    stiffness,
                }
            }));
            let Some(factors) = normal.factorised(self, &linearised) else { break };
            steps.fill(Dual::default());
            let (_, reach) = self.step(factors, &linearised, &duals, &mut steps, 0.0);
            let shrinking = self.mean_gap(&duals, &steps, reach.min(1.0)) / gap.max(1e-300);
            let wanted_gap = (gap * shrinking * shrinking * shrinking).max(0.3 * LAST_GAP);
            let (moves, reach) = self.step(factors, &linearised, &duals, &mut steps, wanted_gap);
            let share = (STEP_SHARE * reach).min(1.0);
            if !moves.iter().all(|own| own.is_finite()) {
                break;
            }
            unknowns.iter_mut().zip(moves).for_each(|(unknown, own)| *unknown += share * own);
            duals.iter_mut().zip(&steps).for_each(|(dual, step)| *dual = dual.moved(step, share));
            unbalanced *= 1.0 - share;
        }
        Ok(())
    }

    fn mean_gap(&self, duals: &[Dual], steps: &[Dual], share: f64) -> f64 {
        let (mut sum, mut count) = (0.0, 0.0_f64);
        for ((Term { pull, .. }, dual), step) in self.terms.iter().zip(duals).zip(steps) {
            if pull.is_bounded() {
                let Dual { force, low, high } = dual.moved(step, share);
                (sum, count) = (sum + low * (force - pull.least) + high * (pull.most - force), count + 2.0);
            }
        }
        sum / count.max(1.0)
    }

    /// Replaces `steps`, which hold the predictor's, and gives the unknowns' step and how many of them reach a bound.
    fn step(
        &self,
        factors: &mut QDLDLFactorisation,
        linearised: &[Linearised],
        duals: &[Dual],
        steps: &mut [Dual],
        gap: f64,
    ) -> (Vec<f64>, f64) {
        let aims = |own: &Linearised, step: &Dual| {
            [(gap - step.low * step.force) * own.per_low_room, (gap + step.high * step.force) * own.per_high_room]
        };
        let mut moves = vec![0.0; factors.D.len()];
        for (((term, own), dual), step) in self.terms.iter().zip(linearised).zip(duals).zip(&*steps) {
            let [low, high] = aims(own, step);
            let force = dual.force + own.stiffness * (own.rest + low - high);
            term.row.add_to(&mut moves, -force);
            term.minus.iter().for_each(|&second| self.second_rows[second].add_to(&mut moves, force));
        }
        factors.solve(&mut moves);
        let mut per_reach = 0.0_f64;
        for (((term, own), dual), step) in self.terms.iter().zip(linearised).zip(duals).zip(steps) {
            let [low, high] = aims(own, step);
            step.force = own.stiffness * (self.form(term, &moves) + own.rest + low - high);
            if term.pull.is_bounded() {
                let [low_share, high_share] = [step.force * own.per_low_room, -step.force * own.per_high_room];
                (step.low, step.high) = (low - dual.low * (1.0 + low_share), high - dual.high * (1.0 + high_share));
                per_reach =
                    per_reach.max(-low_share).max(-high_share).max(-step.low / dual.low).max(-step.high / dual.high);
            }
        }
        (moves, per_reach.recip())
    }
}

impl Dual {
    fn moved(&self, step: &Self, share: f64) -> Self {
        Self {
            force: self.force + share * step.force,
            low: self.low + share * step.low,
            high: self.high + share * step.high,
        }
    }
}

/// A band along each road, and a block for each difference of two rows.
struct NormalMatrix {
    matrix: CscMatrix,
    factors: Option<QDLDLFactorisation>,
}

impl NormalMatrix {
    fn new(program: &Program, size: usize) -> Self {
        // A row starts at a knot's height, so the band is only as wide as the first of a knot's two unknowns needs.
        let band = (0..size).flat_map(|col| ((col & !1).saturating_sub(2)..=col).map(move |row| [row, col]));
        let block = |term: &Term| Some([term.row.first, program.second_rows[term.minus?].first]);
        let blocks = program
            .terms
            .iter()
            .filter_map(block)
            .flat_map(|[a, b]| (0..16).map(move |index| [a + index / 4, b + index % 4]));
        let (rows, cols): (Vec<usize>, Vec<usize>) = band.chain(blocks).map(|[a, b]| (a.min(b), a.max(b))).unzip();
        let ones = vec![1.0; rows.len()];
        Self { matrix: CscMatrix::new_from_triplets(size, size, rows, cols, ones), factors: None }
    }

    fn add(&mut self, row: usize, col: usize, value: f64) {
        let CscMatrix { colptr, rowval, nzval, .. } = &mut self.matrix;
        nzval[colptr[col] + rowval[colptr[col]..colptr[col + 1]].partition_point(|&own| own < row)] += value;
    }

    fn factorised(&mut self, program: &Program, linearised: &[Linearised]) -> Option<&mut QDLDLFactorisation> {
        self.matrix.nzval.fill(0.0);
        let mut band = vec![[DAMPING, 0.0, 0.0, 0.0]; self.matrix.n];
        let mut add_square = |Row { first, weights }: &Row, stiffness: f64| {
            for (row, sums) in band[*first..first + 4].iter_mut().enumerate() {
                sums.iter_mut()
                    .zip(&weights[row..])
                    .for_each(|(sum, weight)| *sum += stiffness * weights[row] * weight);
            }
        };
        for (term, own) in program.terms.iter().zip(linearised) {
            add_square(&term.row, own.stiffness);
            let Some(second) = term.minus.map(|second| &program.second_rows[second]) else { continue };
            add_square(second, own.stiffness);
            for (a, a_weight) in (term.row.first..).zip(term.row.weights) {
                for (b, b_weight) in (second.first..).zip(second.weights) {
                    self.add(a.min(b), a.max(b), -own.stiffness * a_weight * b_weight * if a == b { 2.0 } else { 1.0 });
                }
            }
        }
        for (row, sums) in band.into_iter().enumerate() {
            (row..).zip(sums).filter(|(_, sum)| *sum != 0.0).for_each(|(col, sum)| self.add(row, col, sum));
        }
        match &mut self.factors {
            Some(factors) => {
                factors.update_values(&Vec::from_iter(0..self.matrix.nzval.len()), &self.matrix.nzval);
                factors.refactor().ok()?;
            }
            None => self.factors = Some(QDLDLFactorisation::new(&self.matrix, None).ok()?),
        }
        self.factors.as_mut()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cost(program: &Program, unknowns: &[f64]) -> f64 {
        let of = |term: &Term| {
            let miss = program.form(term, unknowns) - term.target;
            let force = (term.pull.stiffness * miss).clamp(term.pull.least, term.pull.most);
            force * miss - force * force / term.pull.stiffness / 2.0
        };
        program.terms.iter().map(of).sum()
    }

    #[test]
    fn absolute_misses_are_least_at_the_median_and_a_ceiling_holds() {
        let (mut program, mut unknowns) = (Program::default(), [50.0; 4]);
        let only = |index: usize| Row { first: 0, weights: std::array::from_fn(|own| f64::from(own == index)) };
        for target in [1.0, 2.0, 7.0, 30.0, 400.0] {
            (0..4).for_each(|index| program.add(only(index), target, Pull::towards(1.0, 1e-4)));
        }
        program.add(only(1), 3.0, Pull::ceiling(1e4, 1e-3));
        program.add_difference([only(2), only(3)], 10.0, Pull::floor(1e4, 1e-3));
        program.minimise(&mut unknowns, &Task::default()).unwrap();
        assert!((unknowns[0] - 7.0).abs() < 1e-3 && (unknowns[1] - 3.0).abs() < 1e-3, "{unknowns:?}");
        assert!((unknowns[2] - unknowns[3] - 10.0).abs() < 1e-3, "{unknowns:?}");
    }

    /// A convex function is least wherever no small step lowers it.
    #[test]
    fn no_step_from_the_result_costs_less() {
        for seed in 0..20 {
            let (mut random, mut program, mut unknowns) =
                (fastrand::Rng::with_seed(seed), Program::default(), [0.0; 24]);
            for index in 0..150 {
                let mut row = || Row { first: 2 * random.usize(..11), weights: [(); 4].map(|_| random.f64() - 0.5) };
                let (rows, force) = ([row(), row()], 10_f64.powi(random.i32(0..5)));
                let pull = [
                    Pull::towards(force, 0.01),
                    Pull::ceiling(force, 0.01),
                    Pull::floor(force, 0.01),
                    Pull::spring(force),
                ][index % 4];
                match index % 9 {
                    0 => program.add_difference(rows, random.f64(), pull),
                    _ => program.add(rows[0], random.f64(), pull),
                }
            }
            program.minimise(&mut unknowns, &Task::default()).unwrap();
            for _ in 0..200 {
                let near = unknowns.map(|own| own + 1e-3 * (random.f64() - 0.5));
                assert!(cost(&program, &near) > cost(&program, &unknowns) - 0.01, "seed {seed}");
            }
        }
    }
}
