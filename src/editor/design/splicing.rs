//! Splits, joins, reverses and closes the selected roads. Each gives the reason if it can't.

use glam::DVec2;

use super::Design;
use crate::editor::selection::Selection;
use crate::project::RoadId;
use crate::solve::Splice;

type Outcome = Result<(), &'static str>;

impl Design {
    /// Where it is nearest to a point, unless one of its via points is selected.
    pub fn split_road(&mut self, near: DVec2) -> Outcome {
        let [id] = self.laid_roads("select one road to split")?;
        let via = match self.selection {
            Selection::Road { via: Some(index), .. } => {
                self.selected_road().and_then(|road| self.session.document().locate(&road.via.get(index)?.anchor))
            }
            _ => None,
        };
        let (document, solution) = (self.session.document(), &self.session.solution);
        let parts = solution.road(id).into_iter().flat_map(|road| solution.parts(road.source));
        let nearest = parts
            .filter_map(|part| Some((part.id, part.laid()?.centreline().project_exactly(via.unwrap_or(near)))))
            .min_by(|a, b| a.1.apart_m.total_cmp(&b.1.apart_m));
        let splice = nearest.and_then(|(id, at)| solution.split(document, id, at.distance_m));
        self.take(splice.ok_or("point at the road where it is to be split, away from its ends")?);
        Ok(())
    }

    pub fn join_roads(&mut self) -> Outcome {
        let ids = self.laid_roads("select two roads to join")?;
        self.take(
            self.session
                .solution
                .join(self.session.document(), ids)
                .ok_or("a circuit has no end to join; open it first")?,
        );
        Ok(())
    }

    pub fn reverse_road(&mut self) -> Outcome {
        let [id] = self.laid_roads("select one road to reverse")?;
        self.take(
            self.session.solution.reverse(self.session.document(), id).ok_or("this road has no length to reverse")?,
        );
        Ok(())
    }

    pub fn close_or_open_road(&mut self) -> Outcome {
        let road = self.selected_road().ok_or("select one road to close or open")?;
        let too_few = if road.is_circuit() {
            "split this circuit instead, since it has no via point"
        } else {
            "a circuit needs a via point; drag the road to add one"
        };
        self.put_road(road.closed_or_opened().ok_or(too_few)?);
        Ok(())
    }

    fn laid_roads<const COUNT: usize>(&self, otherwise: &'static str) -> Result<[RoadId; COUNT], &'static str> {
        let ids: [RoadId; COUNT] = Vec::from_iter(self.selected_whole_roads()).try_into().map_err(|_| otherwise)?;
        let are_laid = self.session.is_settled() && ids.iter().all(|&id| self.session.solution.laid(id).is_some());
        are_laid.then_some(ids).ok_or("wait until the road is laid, or mend what stops it")
    }

    fn take(&mut self, Splice { edit, cache, road }: Splice) {
        self.apply(edit);
        self.session.expect(cache);
        self.selection = Selection::road(road);
    }
}
