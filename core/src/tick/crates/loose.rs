//! Crates and players alike, while platforms' pushes pass between them: where each is, what is near
//! it, and what rides on it.

use super::Batch;
use crate::collide::CollisionFilter;
use crate::lanes::WIDTH;
use crate::store::{Key, Keys, Place, Record, Status};
use crate::tick::exact::{Shape, runs_into};
use crate::tick::{Shove, Shoved};
use crate::{ObstacleKind, Vec2, World};

/// A crate or a player, by its place.
pub(super) type Loose = Place;

pub(super) fn is_player(who: Loose) -> bool {
    who.is_player()
}

pub(super) fn index(who: Loose) -> usize {
    who.index()
}

/// A crate's riders are above it, whatever their supports say, so riding cannot go in a circle.
pub(super) fn rides(rider: &Record, support: Key, carrier: &Record) -> bool {
    support == carrier.key()
        && support.is(ObstacleKind::Crate)
        && (!rider.key().is(ObstacleKind::Crate) || rider.before().top < carrier.before().top)
}

impl World {
    pub(super) fn record_carriers(&mut self) {
        let [of_crates, of_players] = &mut self.scratch.crates.carriers;
        let crates = self.obstacles.crates.arena.entries.iter();
        of_crates.clear();
        of_crates
            .extend(crates.map(|entry| entry.value.as_ref().map_or(Key::NONE, |it| it.support)));
        of_players.clear();
        for block in &self.players.blocks {
            of_players.extend((0..WIDTH).map(|lane| block.support.get(lane)));
        }
    }

    pub(super) fn carrier(&self, who: Loose) -> Key {
        self.scratch.crates.carriers[usize::from(is_player(who))][index(who)]
    }

    /// `who` as lanes: where it started, where it is, its support, its lane, and what it can meet.
    pub(super) fn load(&self, who: Loose) -> (Shove, Shoved, Keys, usize, CollisionFilter) {
        if is_player(who) {
            let block = &self.players.blocks[index(who) / WIDTH];
            let start = block.body().at(block.previous);
            let shove = Shove::new(start, block.is(Status::GROUNDED), block.velocity.x);
            (
                shove,
                Shoved::at(block.position),
                block.support,
                index(who) % WIDTH,
                CollisionFilter::player(block.mask, &start, shove.grounded),
            )
        } else {
            let loaded = Batch::of(index(who)).load(&self.obstacles.crates);
            (loaded.shove, Shoved::at(loaded.position), loaded.support, 0, loaded.filter)
        }
    }

    pub(super) fn record(&self, who: Loose) -> Record {
        let table = if is_player(who) {
            &self.scratch.crates.bystanders.table
        } else {
            &self.obstacles.crates.table
        };
        table.records[index(who)]
    }

    pub(super) fn for_each_near(&self, who: Loose, mut visit: impl FnMut(Loose)) {
        let way = self.record(who).swept();
        let mut visit = |other| {
            if other != who {
                visit(other)
            }
        };
        self.obstacles.crate_grid.query(way, &mut visit);
        if !is_player(who) {
            self.scratch.crates.bystanders.grid.query(way, &mut visit);
        }
    }

    /// Collects the loose things near `who` that pass a test, in the order of their keys.
    pub(super) fn find_near(
        &self,
        who: Loose,
        found: &mut Vec<(Key, Loose)>,
        wanted: impl Fn(Loose, &Record) -> bool,
    ) {
        found.clear();
        self.for_each_near(who, |other| {
            let theirs = self.record(other);
            found.extend(wanted(other, &theirs).then_some((theirs.key(), other)));
        });
        found.sort_unstable();
    }

    pub(super) fn find_riders(&self, carrier: Loose, found: &mut Vec<(Key, Loose)>) {
        let ours = self.record(carrier);
        self.find_near(carrier, found, |other, theirs| {
            let (_, _, support, lane, _) = self.load(other);
            rides(theirs, support.get(lane), &ours)
        });
    }

    pub(super) fn have_met(&self, who: Loose, other: Loose) -> bool {
        let (ours, theirs) = (self.record(who), self.record(other));
        let collide = ours.layers & theirs.layers != 0 || !(is_player(who) || is_player(other));
        let shape = |record: &Record| Shape { bounds: record.before(), polygon: None };
        let closing = Vec2::from(ours.moved) - Vec2::from(theirs.moved);
        collide
            && closing != Vec2::ZERO
            && ours.key().max(theirs.key()).is_some()
            && runs_into(&shape(&ours), closing, &shape(&theirs))
    }
}
