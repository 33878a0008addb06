//! A* on the grid graph, carried on past the goal so that near misses are known too.

use glam::{DVec3, Vec3Swizzles};

use super::grid::{Ceilings, EdgeVisitor, GridEdge, GridGraph, Node, NodeMap};
use super::queue::Queue;
use crate::task::{Cancelled, Task, Visits};

/// How many nodes are settled between looks at the task, and at the search from the other end.
/// Rounds grow, since each wakes a thread.
const ROUND_NODES: [usize; 2] = [1024, 4096];
/// No edge fits a negative budget, so rounding can't reopen a node with this for its cost.
const SETTLED: f32 = -1.0;

/// One end of a leg.
pub struct SearchEnd {
    position: DVec3,
    links: Vec<GridEdge>,
}

/// The cheapest ways from one end of a leg.
pub struct ShortestPathTree {
    costs: NodeMap<f32>,
    parents: NodeMap<Option<Node>>,
    /// In the order they were settled, so a node comes after its parent.
    settled: Vec<Node>,
    /// The last node of the cheapest way to the other end, and that way's whole cost.
    pub arrival: GridEdge,
}

/// A tree that is still growing.
struct Search<'a> {
    graph: &'a GridGraph<'a>,
    goal: &'a SearchEnd,
    /// The least offered to each node so far, or `SETTLED`.
    offers: NodeMap<f32>,
    costs: NodeMap<f32>,
    parents: NodeMap<Option<Node>>,
    settled: Vec<Node>,
    queue: Queue,
    /// No node that is yet to be settled has a lower priority.
    floor: f32,
    arrival: Option<GridEdge>,
}

/// Takes the edges of one node.
struct EdgeOffer<'s, 'a, E> {
    search: &'s mut Search<'a>,
    estimate: &'s E,
    from: Option<Node>,
    spent: f32,
}

impl SearchEnd {
    pub fn new(graph: &GridGraph, position: DVec3) -> Self {
        Self { position, links: graph.links(position.xy()) }
    }

    /// By the stretched 3D distance, which no way over the ground can beat.
    #[inline]
    fn least_cost_from(&self, graph: &GridGraph, point: DVec3) -> f32 {
        let way = self.position - point;
        (graph.lambda().step_cost(way.xy(), way.z) * graph.least_cost_factor()) as f32
    }
}

impl ShortestPathTree {
    /// From the first end until it reaches the second. `None` if it never does.
    pub fn between(graph: &GridGraph, [start, goal]: &[SearchEnd; 2], task: &Task) -> Result<Option<Self>, Cancelled> {
        let estimate = |node| goal.least_cost_from(graph, graph.position(node));
        Search::new(graph, start, goal, &estimate).finish(&estimate, 0.0, task)
    }

    /// One from each end. Both hold every node on a way that costs up to `slack` more than the best, as a share.
    pub fn from_both_ends(
        graph: &GridGraph,
        [start, goal]: &[SearchEnd; 2],
        slack: f32,
        task: &Task,
    ) -> Result<Option<[Self; 2]>, Cancelled> {
        // Until they meet, each takes half of the pull to its goal and half of the push from its start.
        let half_chord = goal.least_cost_from(graph, start.position) / 2.0;
        let lean = graph.cached(|node| {
            let position = graph.position(node);
            (goal.least_cost_from(graph, position) - start.least_cost_from(graph, position)) / 2.0
        });
        let leaning = |sign: f32| {
            let lean = &lean;
            move |node| (half_chord + sign * lean(node)).max(0.0)
        };
        let (onward, backward) = (leaning(1.0), leaning(-1.0));
        let (mut first, mut second) =
            (Search::new(graph, start, goal, &onward), Search::new(graph, goal, start, &backward));
        loop {
            task.check()?;
            let first_new = first.settled.len();
            let growing = rayon::join(|| first.grow(&onward, f32::INFINITY), || second.grow(&backward, f32::INFINITY));
            let have_met = first.settled[first_new..].iter().any(|&node| second.costs.get(node).is_finite());
            if have_met || growing != (true, true) {
                break;
            }
        }
        // From there on each has the other's exact costs to go by, and so visits little beyond the slack.
        let (onward, backward) = (second.costs_so_far(backward), first.costs_so_far(onward));
        let (first, second) = rayon::join(
            || first.guided_by(&onward).finish(&onward, slack, task),
            || second.guided_by(&backward).finish(&backward, slack, task),
        );
        Ok(first?.zip(second?).map(Into::into))
    }

    /// Infinite for a node that was not settled.
    #[inline]
    pub fn cost(&self, node: Node) -> f32 {
        self.costs.get(node)
    }

    pub fn parent(&self, node: Node) -> Option<Node> {
        self.parents.get(node)
    }

    pub fn settled(&self) -> &[Node] {
        &self.settled
    }

    /// From `node` back to the tree's start.
    pub fn ancestry(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), |&node| self.parent(node))
    }
}

/// Every `estimate` must be consistent. Where it is infinite, the search doesn't go.
impl<'a> Search<'a> {
    fn new(graph: &'a GridGraph, start: &SearchEnd, goal: &'a SearchEnd, estimate: &impl Fn(Node) -> f32) -> Self {
        let mut search = Self {
            graph,
            goal,
            offers: graph.node_map(f32::INFINITY),
            costs: graph.node_map(f32::INFINITY),
            parents: graph.node_map(None),
            settled: Vec::new(),
            queue: Queue::default(),
            floor: 0.0,
            arrival: None,
        };
        let mut offer = EdgeOffer { search: &mut search, estimate, from: None, spent: 0.0 };
        start.links.iter().for_each(|link| offer.visit(link.node, link.cost));
        search
    }

    /// Settles one round of nodes. False once there are no more within the slack.
    fn grow(&mut self, estimate: &impl Fn(Node) -> f32, slack: f32) -> bool {
        let round_end = self.settled.len() + (self.settled.len() / 2).clamp(ROUND_NODES[0], ROUND_NODES[1]);
        while self.settled.len() < round_end {
            let Some((priority, node)) = self.queue.pop(|node| self.offers.get(Node(node)) == SETTLED) else {
                self.floor = f32::INFINITY;
                return false;
            };
            if self.arrival.is_some_and(|best| priority > best.cost * (1.0 + slack)) {
                return false;
            }
            self.floor = priority;
            self.settle(Node(node), estimate);
        }
        true
    }

    #[inline]
    fn settle(&mut self, node: Node, estimate: &impl Fn(Node) -> f32) {
        let cost = self.offers.get(node);
        if cost == SETTLED {
            return;
        }
        self.offers.set(node, SETTLED);
        self.costs.set(node, cost);
        self.settled.push(node);
        if let Ok(index) = self.goal.links.binary_search_by_key(&node, |link| link.node) {
            let cost = cost + self.goal.links[index].cost;
            self.arrival = self.arrival.filter(|best| best.cost <= cost).or(Some(GridEdge { node, cost }));
        }
        self.graph.visit_edges(node, &mut EdgeOffer { search: self, estimate, from: Some(node), spent: cost });
    }

    /// The least that the way to each node can cost, given the estimate that it has been searching by.
    fn costs_so_far<E: Fn(Node) -> f32>(&self, estimate: E) -> impl Fn(Node) -> f32 + use<E> {
        let (costs, floor) = (self.costs.clone(), self.floor);
        move |node| match costs.get(node) {
            f32::INFINITY => (floor - estimate(node)).max(0.0),
            exact => exact,
        }
    }

    fn guided_by(mut self, estimate: &impl Fn(Node) -> f32) -> Self {
        for node in std::mem::take(&mut self.queue).into_nodes().map(Node) {
            let (cost, to_go) = (self.offers.get(node), estimate(node));
            if cost != SETTLED && to_go.is_finite() {
                self.queue.push(cost + to_go, node.0);
            }
        }
        self
    }

    fn finish(
        mut self,
        estimate: &impl Fn(Node) -> f32,
        slack: f32,
        task: &Task,
    ) -> Result<Option<ShortestPathTree>, Cancelled> {
        while self.grow(estimate, slack) {
            task.check()?;
        }
        let Self { graph, costs, parents, settled, arrival, .. } = self;
        task.record(|| Visits {
            is_detailed: false,
            spacing_m: graph.step_m(),
            points: settled.iter().map(|&node| graph.plan_position(node)).collect(),
        });
        Ok(arrival.map(|arrival| ShortestPathTree { costs, parents, settled, arrival }))
    }
}

impl<E: Fn(Node) -> f32> EdgeVisitor for EdgeOffer<'_, '_, E> {
    #[inline]
    fn ceilings(&self) -> Option<Ceilings<'_>> {
        Some(Ceilings { known: &self.search.offers, spent: self.spent })
    }

    #[inline]
    fn visit(&mut self, target: Node, cost: f32) {
        let cost = self.spent + cost;
        let priority = cost + (self.estimate)(target);
        if priority.is_finite() {
            self.search.offers.set(target, cost);
            self.search.parents.set(target, self.from);
            self.search.queue.push(priority, target.0);
        }
    }
}
