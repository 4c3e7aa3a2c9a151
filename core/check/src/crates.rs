//! Crates as bodies, and the chains that they may be links of.

use std::collections::HashSet;

use surefoot::ObstacleKind;

use crate::body::{Body, Reports};
use crate::geometry::{Bounds, point};
use crate::piece::Piece;
use crate::reach::Reach;
use crate::stage::Stage;
use crate::tree::Tree;
use crate::violation::Subject;

/// The crates' ticks. A crate shows no velocity, so any fall is taken as its own; and so is any
/// other motion with a player or crate at hand, through which a push may have come from afar.
pub fn bodies(players: &[Body], reports: &Reports, stage: &Stage) -> Vec<Body> {
    let crates: Vec<_> = stage.movers.iter().filter(|m| m.is(ObstacleKind::Crate)).collect();
    if crates.is_empty() {
        return Vec::new();
    }
    let links = players.iter().map(|player| {
        player.before.union(player.after).union(player.before + Reach::find(player, stage).0.forced)
            + player.own
    });
    let links = crates.iter().map(|loose| loose.swept()).chain(links);
    let links = Tree::new(links.enumerate().collect(), |link| link.1);
    let pressed = pressed_links(&links, stage);
    let body = |(index, piece): (usize, &Piece)| {
        let mut at_hand = 0;
        links.touching(piece.swept().grown(stage.skin), &mut |_| at_hand += 1);
        let in_chain = at_hand > 1;
        // A player may have pushed it back some of the way that a platform did.
        let pushed = if in_chain {
            Bounds::up_to(piece.step) + Bounds::within(stage.push_speed, 0.0)
        } else {
            Bounds::ZERO
        };
        let fall = point(0.0, piece.step.length());
        let subject = Subject::Obstacle(piece.id);
        Body {
            subject,
            before: piece.bounds,
            after: piece.end(),
            alive: piece.alive,
            round: false,
            mask: piece.mask,
            support: None,
            events: reports.of(subject),
            own: pushed.union(Bounds::up_to(fall)),
            hops: Bounds::ZERO,
            drops: false,
            in_chain,
            pressed: in_chain && pressed.contains(&index),
        }
    };
    crates.into_iter().enumerate().map(body).collect()
}

/// The numbers of the links that touch a platform that moved, or touch others that do.
fn pressed_links(links: &Tree<(usize, Bounds)>, stage: &Stage) -> HashSet<usize> {
    let presses = |piece: &&Piece| piece.is(ObstacleKind::Platform) && piece.moved();
    let mut open: Vec<Bounds> = stage.movers.iter().filter(presses).map(Piece::swept).collect();
    // The dead are left where they began, which may be a whole push short of the next link.
    let push = stage.movers.iter().filter(presses).map(|it| it.step.length()).fold(0.0, f64::max);
    let mut pressed = HashSet::new();
    while let Some(area) = open.pop() {
        links.touching(area.grown(push + stage.skin), &mut |&(number, link)| {
            open.extend(pressed.insert(number).then_some(link));
        });
    }
    pressed
}
