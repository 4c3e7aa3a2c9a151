//! The promises to one player or crate, in order.

use surefoot::{EventKind, ObstacleKind};

use crate::body::Body;
use crate::crush::{Inquest, READINGS};
use crate::geometry::{Bounds, Point, TOUCH};
use crate::reach::Reach;
use crate::stage::Stage;
use crate::through::Passage;
use crate::violation::Fault;

pub fn judge(body: &Body, everyone: &[Body], stage: &Stage) -> Result<(), Fault> {
    use EventKind::{CrateCrushed, CrateLeftWorld, Crushed, LeftWorld};
    let is_death = |kind: &_| matches!(kind, Crushed | CrateCrushed | LeftWorld | CrateLeftWorld);
    let mut deaths = body.events.iter().copied().filter(is_death);
    match (body.alive, deaths.next(), deaths.next()) {
        ([true, true], None, _) => judge_living(body, stage),
        ([true, false], Some(cause), None) => {
            let (reach, near) = Reach::find(body, stage);
            let needless = if matches!(cause, Crushed | CrateCrushed) {
                READINGS
                    .iter()
                    .all(|&way| Inquest::new(body, everyone, &near, stage, way).had_room())
            } else {
                let growth = (body.after.size() - body.before.size()).max(Point::ZERO);
                let widest = body.before + Bounds::within(growth.x, growth.y);
                // A crate's last step does not show, nor the speed of a jump in coyote time.
                let was_lost = |other: &Body| other.is_crate() && other.alive == [true, false];
                !everyone.iter().any(was_lost)
                    && !body.jumped()
                    && stage.range.contains(widest + reach.total())
            };
            if needless { Err(Fault::NeedlessDeath) } else { Ok(()) }
        }
        ([false, false], None, _) if body.before == body.after => Ok(()),
        ([false, false], None, _) => Err(Fault::TooFar),
        _ => Err(Fault::Misreported),
    }
}

fn judge_living(body: &Body, stage: &Stage) -> Result<(), Fault> {
    if !stage.range.contains(body.after) {
        return Err(Fault::OutOfRange);
    }
    for piece in stage.near(body, body.after.grown(-TOUCH)) {
        if piece.is_solid() && body.overlaps(body.after.shifted(-piece.step), piece) {
            return Err(Fault::Inside(piece.id));
        }
    }
    let (reach, near) = Reach::find(body, stage);
    let explains = |reach: Bounds| reach.grown(TOUCH).contains(Bounds::at(body.moved()));
    if !explains(reach.total()) && !explains(reach.total() + unseen_push(body, stage)) {
        return Err(Fault::TooFar);
    }
    Passage { body, reach, near: &near, stage }.judge()
}

/// A crate that was jostled may have pushed the body, and then been taken back out of its reach.
fn unseen_push(body: &Body, stage: &Stage) -> Bounds {
    let near = stage.near(body, stage.range);
    let crates = near.into_iter().filter(|piece| piece.is(ObstacleKind::Crate) && piece.moved());
    crates.fold(Bounds::ZERO, |push, piece| {
        let unseen = stage.unseen_motion(piece);
        if (piece.swept() + unseen).touches(body.before) { push.union(unseen) } else { push }
    })
}
