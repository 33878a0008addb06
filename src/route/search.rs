//! A* on the grid graph, carried on past the goal so that near misses are known too.

use glam::{DVec3, Vec3Swizzles};

use super::grid::{Ceilings, EdgeVisitor, GridGraph, Link, Node, NodeMap};
use super::queue::Queue;
use crate::task::{Cancelled, Task, Visits};

const NODES_PER_CANCEL_CHECK: usize = 1024;

/// The cheapest ways from one end of a leg.
pub struct Tree {
    costs: NodeMap<f32>,
    parents: NodeMap<Option<Node>>,
    /// In the order they were settled, so a node comes after its parent.
    settled: Vec<Node>,
    /// The last node of the cheapest way to the other end, and that way's whole cost.
    pub arrival: Link,
}

/// Where a search starts and stops.
pub struct Ends<'a> {
    pub starts: &'a [Link],
    pub goals: &'a [Link],
    /// Every node on a way that costs up to this share more than the best is settled.
    pub slack: f32,
}

/// The stretched 3D distance to a point, which no way over the ground can beat.
pub fn distance_estimate<'a>(graph: &'a GridGraph, goal: DVec3) -> impl Fn(Node) -> f32 + 'a {
    move |node| {
        let to_goal = goal - graph.position(node);
        (graph.lambda().step_cost(to_goal.xy(), to_goal.z) * graph.least_toll()) as f32
    }
}

struct Frontier<E> {
    costs: NodeMap<f32>,
    parents: NodeMap<Option<Node>>,
    queue: Queue,
    estimate: E,
    current: Option<Node>,
    current_cost: f32,
}

impl<E: Fn(Node) -> f32> EdgeVisitor for Frontier<E> {
    #[inline]
    fn ceilings(&self) -> Option<Ceilings<'_>> {
        Some(Ceilings { known: &self.costs, spent: self.current_cost })
    }

    #[inline]
    fn visit(&mut self, target: Node, cost: f32) {
        let cost = self.current_cost + cost;
        let priority = cost + (self.estimate)(target);
        if priority.is_finite() {
            self.costs.set(target, cost);
            self.parents.set(target, self.current);
            self.queue.push(priority, target.0);
        }
    }
}

impl Tree {
    /// `estimate` must be consistent; where it is infinite, the search doesn't go. `None` if no goal is reached.
    pub fn grow(
        graph: &GridGraph,
        ends: &Ends,
        estimate: impl Fn(Node) -> f32,
        task: &Task,
    ) -> Result<Option<Self>, Cancelled> {
        let mut frontier = Frontier {
            costs: graph.node_map(f32::INFINITY),
            parents: graph.node_map(None),
            queue: Queue::default(),
            estimate,
            current: None,
            current_cost: 0.0,
        };
        for start in ends.starts {
            frontier.visit(start.node, start.cost);
        }
        let mut costs = graph.node_map(f32::INFINITY);
        let mut settled = Vec::new();
        let mut arrival: Option<Link> = None;
        while let Some((priority, node)) = frontier.queue.pop(|node| frontier.costs.get(Node(node)) < 0.0) {
            let node = Node(node);
            if arrival.is_some_and(|best| priority > best.cost * (1.0 + ends.slack)) {
                break;
            }
            let cost = frontier.costs.get(node);
            if cost < 0.0 {
                continue;
            }
            if settled.len() % NODES_PER_CANCEL_CHECK == 0 {
                task.check()?;
            }
            // No edge fits a negative budget, so rounding can't reopen the node.
            frontier.costs.set(node, -1.0);
            costs.set(node, cost);
            settled.push(node);
            if let Ok(index) = ends.goals.binary_search_by_key(&node, |goal| goal.node) {
                let cost = cost + ends.goals[index].cost;
                arrival = arrival.filter(|best| best.cost <= cost).or(Some(Link { node, cost }));
            }
            (frontier.current, frontier.current_cost) = (Some(node), cost);
            graph.visit_edges(node, &mut frontier);
        }
        task.record(|| Visits {
            is_detailed: false,
            spacing_m: graph.step_m(),
            points: settled.iter().map(|&node| graph.plan_position(node)).collect(),
        });
        Ok(arrival.map(|arrival| Self { costs, parents: frontier.parents, settled, arrival }))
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
