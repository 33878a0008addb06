use std::sync::LazyLock;
use std::time::Duration;

use super::*;
use crate::export::{Export, ExportOptions, Format};
use crate::project;
use crate::route::Lambda;

static DEMO_TERRAIN: LazyLock<Arc<LoadedTerrain>> =
    LazyLock::new(|| LoadedTerrain::load(&project::demo().terrain, None, &Task::default()).unwrap());

fn solved(document: &Document, previous: Option<&Solution>, effort: Effort) -> Solution {
    solve(document, &DEMO_TERRAIN, previous, effort, &Task::default()).unwrap()
}

fn laid(solution: &Solution, index: usize) -> &Arc<LaidRoad> {
    solution.roads[index].outcome.as_ref().unwrap()
}

#[test]
fn an_edit_redoes_only_what_it_touches_and_ends_where_a_fresh_solve_does() {
    let mut document = project::demo();
    document.roads[0].class = None;
    document.roads[0].via = vec![glam::DVec2::new(2100.0, 1700.0).into()];
    let before = solved(&document, None, Effort::Full);
    document.roads[0].to = glam::DVec2::new(3100.0, 1500.0).into();
    let draft = solved(&document, Some(&before), Effort::Draft);
    let after = solved(&document, Some(&draft), Effort::Full);
    assert!(!draft.is_final() && after.is_final());
    assert!(Arc::ptr_eq(&laid(&before, 0).legs[0], &laid(&after, 0).legs[0]));
    assert!((1..document.roads.len()).all(|index| Arc::ptr_eq(laid(&before, index), laid(&after, index))));
    assert_eq!(laid(&after, 0).spline, laid(&solved(&document, None, Effort::Full), 0).spline);
}

#[test]
fn the_worker_settles_on_the_newest_job_only() {
    let mut worker = Worker::start(|| {});
    let mut document = project::demo();
    document.roads.truncate(1);
    for lambda in 1..=30 {
        document.roads[0].lambda = Lambda::new(lambda.into()).unwrap();
        worker.submit(Job {
            document: Arc::new(document.clone()),
            terrain: Some(Arc::clone(&DEMO_TERRAIN)),
            wants_draft: true,
        });
    }
    loop {
        let report = worker.next_report(Duration::from_secs(300)).unwrap();
        let solution = report.result.unwrap();
        assert_eq!(report.is_settled, solution.is_final(), "a full result for an outdated job got through");
        if report.is_settled {
            break assert_eq!(laid(&solution, 0).spline, laid(&solved(&document, None, Effort::Full), 0).spline);
        }
    }
}

#[test]
fn a_name_stays_text_in_csv() {
    let mut document = project::demo();
    document.roads.truncate(1);
    document.roads[0].name = Some("=1+1,\"x\"\ny".into());
    let folder = tempfile::TempDir::new().unwrap();
    let options = ExportOptions { format: Format::KnotsCsv, spacing_m: 2.0, has_details: false };
    Export::new(&solved(&document, None, Effort::Draft), options).unwrap().write(&folder.path().join("a.csv")).unwrap();
    let first = csv::Reader::from_path(folder.path().join("a.csv")).unwrap().records().next().unwrap().unwrap();
    assert_eq!(&first[1], "'=1+1,\"x\"\ny");
}
