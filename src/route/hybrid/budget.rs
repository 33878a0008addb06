//! How far and how finely a search looks.

use crate::road::Limits;

/// A road whose cost is less than this share above a straight one's has less to gain from a search, and gets less of it.
const HARD_EXCESS: f64 = 0.8;
/// Beyond this excess, the best way is too intricate for the heuristic to show, and a short road gets more states.
const RUGGED_EXCESS: f64 = 1.2;
/// Times the usual states, for a road that has nothing to fall back on.
const VITAL_EFFORT: f64 = 5.0;
/// The heights read in growing one state, on a fine map and with spans to try.
const DEAR_STATE_SAMPLES: f64 = 100.0;
/// For each tightest radius of the length that a road may have.
const OPTIONAL_STATES_PER_RADIUS: f64 = 20.0;
const MIN_OPTIONAL_STATES: f64 = 1000.0;
/// Times the planned states.
const TENTATIVE_PATIENCE: f64 = 4.0;
const MIN_TENTATIVE_STATES: f64 = 5000.0;

/// What hangs on a search.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// Without a track there is no road.
    Vital,
    /// There is something to fall back on, so the search gives up once it is far behind its pace.
    Tentative,
    /// The road is wanted only if it is this short and easy to find.
    Optional { longest_m: f64 },
}

#[derive(Clone, Copy)]
pub struct SearchBudget {
    pub(super) lattice_nodes: usize,
    /// The nodes of a finer lattice, for when a scout has ruled out most of the ground. `None` sends no scout.
    pub(super) scouted_nodes: Option<usize>,
    /// The search keeps to ground where the heuristic finds a way within this many times its best.
    pub(super) slack: f32,
    /// The ground looked at reaches this share of the leg's least length beyond its ends.
    pub(super) margin: f64,
    /// A very long road gets longer steps, so as to need no more than this many.
    pub(super) max_steps: f64,
    /// A shorter road is allowed as many states as one of this many steps.
    pub(super) min_steps: f64,
    /// The pace: how many states may be grown for each step of a hard road.
    pub(super) states_per_step: f64,
    /// Even a vital search gives up after growing this many.
    pub(super) max_states: usize,
    /// However intricate or vital a road is, it gets no more than this many times the states for its first `min_steps`.
    pub(super) max_effort: f64,
    /// The most that [`Self::fineness`] may be.
    pub(super) max_fineness: f64,
    pub(super) need: Need,
    /// When the search from one end has run out of options, that from the other may grow this many more.
    pub(super) states_after_dead_end: usize,
    pub(super) first_heuristic_weight: f32,
    /// How much of each limit is kept back for smoothing, relative to the usual.
    pub(super) reserve: f64,
    /// The most tracks that it comes back with.
    pub(super) corridors: usize,
}

impl SearchBudget {
    pub const QUICK: Self = Self {
        lattice_nodes: 16_000,
        scouted_nodes: None,
        slack: 1.25,
        margin: 0.45,
        max_steps: 240.0,
        min_steps: 60.0,
        states_per_step: 5.0,
        max_states: 40_000,
        states_after_dead_end: 300,
        max_effort: 0.0,
        max_fineness: 1.0,
        need: Need::Vital,
        first_heuristic_weight: 1.7,
        corridors: 1,
        reserve: 1.0,
    };
    pub const THOROUGH: Self = Self {
        lattice_nodes: 80_000,
        scouted_nodes: Some(320_000),
        slack: 1.5,
        margin: 0.6,
        max_steps: 900.0,
        min_steps: 250.0,
        states_per_step: 12.0,
        max_states: 300_000,
        states_after_dead_end: 2_000,
        max_effort: 9.0,
        max_fineness: 2.5,
        need: Need::Vital,
        first_heuristic_weight: 0.85,
        corridors: 4,
        reserve: 1.0,
    };
    /// For a road that has to go a long way round.
    pub const WIDE: Self = Self {
        scouted_nodes: None,
        max_effort: 0.0,
        max_fineness: 1.0,
        states_per_step: 60.0,
        slack: 4.0,
        max_states: 200_000,
        states_after_dead_end: 25_000,
        margin: 2.5,
        max_steps: 250.0,
        first_heuristic_weight: 1.5,
        corridors: 2,
        ..Self::THOROUGH
    };
    /// For when a track was found but could not be smoothed within the limits.
    pub const CAUTIOUS: Self = Self { reserve: 2.0, corridors: 2, ..Self::THOROUGH };

    /// For choosing where to branch off, which need not be quite the best place.
    pub const BRANCHING: Self = Self {
        lattice_nodes: 20_000,
        slack: 1.6,
        max_steps: 300.0,
        states_per_step: 18.0,
        max_states: 20_000,
        first_heuristic_weight: 1.1,
        ..Self::QUICK
    };

    pub fn for_need(self, need: Need) -> Self {
        Self { need, ..self }
    }

    /// No longer road is of any use.
    pub(super) fn longest_m(&self) -> Option<f64> {
        if let Need::Optional { longest_m } = self.need { Some(longest_m) } else { None }
    }

    /// The search gives up after growing this many states. `planned` is from [`Self::planned_states`].
    pub(super) fn patience(&self, planned: f64, limits: &Limits) -> f64 {
        match self.need {
            Need::Vital => f64::INFINITY,
            Need::Tentative => (TENTATIVE_PATIENCE * planned).max(MIN_TENTATIVE_STATES),
            Need::Optional { longest_m } => {
                (OPTIONAL_STATES_PER_RADIUS * longest_m / limits.min_radius_m).max(MIN_OPTIONAL_STATES)
            }
        }
    }

    /// For each leg of a road. Many legs share the nodes that four would get, which bounds the memory.
    pub(super) fn per_leg(self, legs: usize) -> Self {
        let shared = |nodes: usize| (4 * nodes / legs).clamp(1000, nodes);
        Self { lattice_nodes: shared(self.lattice_nodes), scouted_nodes: self.scouted_nodes.map(shared), ..self }
    }

    /// How many times the usual states a search gets, with finer bins to hold them. A vital one spends what cheap
    /// states save, since coarse bins can lose the one way out of a tight spot.
    pub(super) fn fineness(&self, samples_per_state: f64) -> f64 {
        if self.need == Need::Vital {
            (DEAR_STATE_SAMPLES / samples_per_state).clamp(1.0, self.max_fineness)
        } else {
            1.0
        }
    }

    /// `excess` is what the road is likely to cost beyond a straight and level one, as a share.
    pub(super) fn planned_states(&self, steps: f64, excess: f64) -> f64 {
        // A longer road can stray further to the side, so each of its steps has more ground to try.
        let breadth = (steps / Self::THOROUGH.min_steps).max(1.0).sqrt();
        let states_per_step = self.states_per_step * (excess / HARD_EXCESS).min(1.0);
        let usual_steps = (steps * breadth).max(self.min_steps);
        let paced_steps = usual_steps.max(self.intricate_steps(steps, usual_steps, excess));
        paced_steps * states_per_step.max(Self::QUICK.states_per_step)
    }

    /// A short road can afford to look for what the heuristic can't show, such as a bridge that only just reaches.
    fn intricate_steps(&self, steps: f64, usual_steps: f64, excess: f64) -> f64 {
        let rugged_steps = steps.min(self.min_steps) * (excess / RUGGED_EXCESS).powi(2);
        let vital_steps = if self.need == Need::Vital { VITAL_EFFORT * usual_steps } else { 0.0 };
        rugged_steps.max(vital_steps).min(self.max_effort * steps.min(self.min_steps))
    }

    pub fn is_cautious(&self) -> bool {
        self.reserve > 1.0
    }
}
