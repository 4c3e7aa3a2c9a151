//! Loose things that platforms have run into each other. This is rare, so it is done one pair at a
//! time; but each trial is the same push kernel that everything else uses.
//!
//! Of two that have met, each is tried as the one that gives way. If both can, it was a carry, and
//! the one that was heading for the other stops. If only one can, the other is being pushed, and
//! the push passes on: the one that gave way is *pinned* by the other from then on. If neither can,
//! the pins lead back through the whole chain. It is tried once more with its last resorts, and
//! then one of it dies: a player before any crate.

use std::collections::VecDeque;

use super::Batch;
use crate::collide::{Scope, Viewer};
use crate::lanes::{Mask, Select, WIDTH, Words};
use crate::store::{Record, Records, key, place, status};
use crate::tick::carry::carry_of;
use crate::tick::exact::{Shape, runs_into};
use crate::tick::players::accept;
use crate::tick::push::push;
use crate::tick::{Log, Shove, Shoved, crush, shove};
use crate::{ObstacleKind, Vec2, World};

/// Giving way this often in one tick means going round in circles, which counts as having no room.
const MAX_YIELDS: u8 = 32;

/// A crate or a player, by its place.
pub(super) type Loose = u32;

#[derive(Clone, Copy, Debug, Default)]
struct Standing {
    yields: u8,
    /// It may use its last resorts.
    squeezed: bool,
    queued: bool,
    /// By what, along x and along y.
    pins: [Option<Loose>; 2],
}

#[derive(Debug, Default)]
pub(super) struct Chains {
    /// Of crates, then of players. All are the default between ticks.
    standings: [Vec<Standing>; 2],
    touched: Vec<Loose>,
    queue: VecDeque<Loose>,
    /// The keys and places of what is near the one being looked at.
    neighbours: Vec<(u32, Loose)>,
    members: Vec<Loose>,
}

impl Chains {
    fn standing(&mut self, who: Loose) -> &mut Standing {
        &mut self.standings[usize::from(is_player(who))][index(who)]
    }

    fn enqueue(&mut self, who: Loose) {
        if !std::mem::replace(&mut self.standing(who).queued, true) {
            self.queue.push_back(who);
            self.touched.push(who);
        }
    }
}

pub(super) fn is_player(who: Loose) -> bool {
    who >= place::PLAYER
}

pub(super) fn index(who: Loose) -> usize {
    (who & place::INDEX) as usize
}

/// Where one loose thing would go.
struct Trial {
    who: Loose,
    shoved: Shoved,
    lane: usize,
}

impl Trial {
    fn has_room(&self) -> bool {
        !self.shoved.stuck.get(self.lane)
    }

    /// 0 if it was pushed along x, 1 along y.
    fn axis(&self) -> usize {
        let push = self.shoved.owed.get(self.lane);
        usize::from(push.y.abs() > push.x.abs())
    }
}

impl World {
    pub(in crate::tick) fn pass_pushes_on(&mut self) {
        self.scratch.crates.bystanders.gather(&self.players, &self.scenery, &self.rules.config);
        let counts = [self.scenery.crates.table.records.len(), self.players.blocks.len() * WIDTH];
        let chains = &mut self.scratch.crates.chains;
        for (standings, count) in chains.standings.iter_mut().zip(counts) {
            standings.resize(count, Standing::default());
        }
        chains.touched.reserve(counts[0]);
        chains.queue.reserve(counts[0]);
        chains.neighbours.reserve(64);
        chains.members.reserve(64);
        self.scratch.crates.riders.reserve(64);
        self.scratch.crates.tops.reserve(64);

        for block in 0..counts[0] / WIDTH {
            for lane in self.have_company(block).lanes() {
                let (who, mut met) = (place::CRATE | (block * WIDTH + lane) as u32, false);
                self.for_each_near(who, |other| met |= self.have_met(who, other));
                if met {
                    self.scratch.crates.chains.enqueue(who);
                }
            }
        }
        while let Some(who) = self.scratch.crates.chains.queue.pop_front() {
            self.scratch.crates.chains.standing(who).queued = false;
            self.separate(who);
        }
        let chains = &mut self.scratch.crates.chains;
        while let Some(who) = chains.touched.pop() {
            *chains.standing(who) = Standing::default();
        }
    }

    /// Of a block of crates, those that may have met something: they have moved, or a player is
    /// near.
    fn have_company(&self, block: usize) -> Mask {
        let records = Records::from_rows(self.scenery.crates.table.records.as_chunks().0[block]);
        let near_player = self.scratch.crates.bystanders.grid.may_touch(&records.bounds);
        records.exists() & (near_player | !records.moved.is_zero())
    }

    pub(super) fn record(&self, who: Loose) -> Record {
        let table = if is_player(who) {
            &self.scratch.crates.bystanders.table
        } else {
            &self.scenery.crates.table
        };
        table.records[index(who)]
    }

    fn for_each_near(&self, who: Loose, mut visit: impl FnMut(Loose)) {
        let way = self.record(who).swept();
        let mut visit = |other| {
            if other != who {
                visit(other)
            }
        };
        self.scenery.crate_grid.query(way, &mut visit);
        if !is_player(who) {
            self.scratch.crates.bystanders.grid.query(way, &mut visit);
        }
    }

    /// Collects the loose things near `who` that pass a test, in the order of their keys.
    fn find_near(
        &self,
        who: Loose,
        found: &mut Vec<(u32, Loose)>,
        wanted: impl Fn(Loose, &Record) -> bool,
    ) {
        found.clear();
        self.for_each_near(who, |other| {
            let theirs = self.record(other);
            found.extend(wanted(other, &theirs).then_some((theirs.key(), other)));
        });
        found.sort_unstable();
    }

    /// A crate's riders are above it, whatever their supports say, so riding cannot go in a circle.
    pub(super) fn find_riders(&self, carrier: Loose, found: &mut Vec<(u32, Loose)>) {
        let ours = self.record(carrier);
        self.find_near(carrier, found, |other, theirs| {
            let (_, _, support, lane, _) = self.load(other);
            support.get(lane) == ours.key()
                && (is_player(other) || theirs.before().top < ours.before().top)
        });
    }

    fn have_met(&self, who: Loose, other: Loose) -> bool {
        let (ours, theirs) = (self.record(who), self.record(other));
        let collide = ours.layers & theirs.layers != 0 || !(is_player(who) || is_player(other));
        let shape = |record: &Record| Shape { bounds: record.before(), polygon: None };
        let closing = Vec2::from(ours.moved) - Vec2::from(theirs.moved);
        collide
            && closing != Vec2::ZERO
            && ours.key().max(theirs.key()) != key::NONE
            && runs_into(&shape(&ours), closing, &shape(&theirs))
    }

    fn separate(&mut self, who: Loose) {
        if self.record(who).key() == key::NONE {
            return;
        }
        let mut neighbours = std::mem::take(&mut self.scratch.crates.chains.neighbours);
        self.find_near(who, &mut neighbours, |other, _| self.have_met(who, other));
        for &(_, other) in &neighbours {
            if self.have_met(who, other) {
                self.settle_pair(who, other);
            }
        }
        self.scratch.crates.chains.neighbours = neighbours;
    }

    fn settle_pair(&mut self, first: Loose, second: Loose) {
        let trials = [self.try_giving_way(first, second), self.try_giving_way(second, first)];
        // How much of its own motion the trial would take back; infinite if it need not move.
        let retreat = |trial: &Trial| {
            let record = self.record(trial.who);
            let shift = trial.shoved.position.get(trial.lane) - record.bounds.position();
            let (axis, along) = (trial.axis(), <[f32; 2]>::from(shift));
            let back = -record.moved[axis] * along[axis].signum();
            (if shift == Vec2::ZERO { f32::INFINITY } else { back }, record.key())
        };
        let chosen = match trials.each_ref().map(Trial::has_room) {
            [false, false] => return self.break_chain(&trials),
            [true, true] => usize::from(retreat(&trials[1]) > retreat(&trials[0])),
            [_, second_can] => usize::from(second_can),
        };
        let (trial, other) = (&trials[chosen], &trials[1 - chosen]);
        if retreat(trial).0 == f32::INFINITY {
            return;
        }
        let standing = self.scratch.crates.chains.standing(trial.who);
        standing.yields += 1;
        if !other.has_room() {
            standing.pins[trial.axis()] = Some(other.who);
        }
        self.commit(trial);
    }

    /// `who` as lanes: where it started, where it is, its support, its lane, and what it can meet.
    pub(super) fn load(&self, who: Loose) -> (Shove, Shoved, Words, usize, Viewer) {
        if is_player(who) {
            let block = &self.players.blocks[index(who) / WIDTH];
            let start = block.body().at(block.previous);
            let shove = Shove::new(start, block.is(status::GROUNDED), block.velocity.x);
            (
                shove,
                Shoved::at(block.position),
                block.support,
                index(who) % WIDTH,
                Viewer::player(block.mask, &start, shove.grounded),
            )
        } else {
            let loaded = Batch::of(index(who)).load(&self.scenery.crates);
            (loaded.shove, Shoved::at(loaded.position), loaded.support, 0, loaded.viewer)
        }
    }

    fn try_giving_way(&mut self, who: Loose, to: Loose) -> Trial {
        let (start, mut shoved, mut support, lane, viewer) = self.load(who);
        let standing = *self.scratch.crates.chains.standing(who);
        let extra = [to, standing.pins[0].unwrap_or(to), standing.pins[1].unwrap_or(to)];
        let mut view =
            self.scenery.view_without_crates().with_players(&self.scratch.crates.bystanders.table);
        view.extra = &extra;

        let active = Mask::from_fn(|other| other == lane);
        let mut scope =
            Scope::new(&self.rules, &view, &mut self.scratch.crew.foreman().nearby[0], viewer);
        push(&mut scope, &start, &mut shoved, Mask::NONE, active);
        if shoved.stuck.any() {
            // It may have been carried up a step or a slope, to where it cannot be pushed back.
            let carry = carry_of(&self.rules, &view, &viewer, &start.start, &mut support);
            if (shoved.stuck & !carry.is_zero()).any() {
                crush::refuse_carry(&mut scope, &start, carry, &mut shoved);
            }
        }
        if standing.squeezed && shoved.stuck.any() {
            crush::find_room(&mut scope, &start, &mut shoved);
        }
        // A platform that appeared on it has no side to push from, but is no room either.
        let inside = scope.overlap(&start.start.at(shoved.position), active);
        shoved.stuck |= inside.lt(Words::splat(key::new(ObstacleKind::Crate, 0)));
        shoved.stuck |= active & Mask::splat(standing.yields >= MAX_YIELDS);
        Trial { who, shoved, lane }
    }

    /// Where `who` goes if nothing loose is in its way.
    fn try_alone(&mut self, who: Loose) -> Trial {
        let (start, mut shoved, support, lane, viewer) = self.load(who);
        let (view, active) =
            (self.scenery.view_without_crates(), Mask::from_fn(|other| other == lane));
        let mut scope = Scope::new(&self.rules, &view, self.scratch.nearby(), viewer);
        let carry = carry_of(&self.rules, &view, &viewer, &start.start, &mut { support });
        shoved.update(active, shove(&mut scope, &start, carry, active));
        Trial { who, shoved, lane }
    }

    /// Moves or kills one loose thing, and then carries whatever rides on it.
    fn commit(&mut self, trial: &Trial) {
        self.commit_alone(trial);
        let mut riders = std::mem::take(&mut self.scratch.crates.riders);
        let mut carriers = std::mem::take(&mut self.scratch.crates.to_visit);
        carriers.push(trial.who);
        while let Some(carrier) = carriers.pop().filter(|&who| !is_player(who)) {
            self.find_riders(carrier, &mut riders);
            for &(_, rider) in &riders {
                let ride = self.try_alone(rider);
                if ride.has_room() {
                    self.scratch.crates.chains.standing(rider).pins = [None; 2];
                    self.commit_alone(&ride);
                    carriers.extend((!is_player(rider)).then_some(rider));
                }
            }
        }
        (self.scratch.crates.riders, self.scratch.crates.to_visit) = (riders, carriers);
    }

    fn commit_alone(&mut self, Trial { who, shoved, lane }: &Trial) {
        let at = index(*who);
        if is_player(*who) {
            let block = &mut self.players.blocks[at / WIDTH];
            let mut log = Log { notes: &mut self.scratch.notes, players: block.index };
            accept(block, shoved, self.rules.range, &mut log);
            self.scratch.crates.bystanders.update(block, at);
        } else {
            self.relist_crate(at, |world| world.accept_for_crate(at, shoved, *lane));
            let swept = self.record(*who).swept();
            self.scratch.crates.bystanders.cover(&self.players, at, swept);
        }
        self.scratch.crates.chains.enqueue(*who);
    }

    /// Neither of a pair can give way.
    fn break_chain(&mut self, trials: &[Trial; 2]) {
        let chains = &mut self.scratch.crates.chains;
        let mut members = std::mem::take(&mut chains.members);
        members.clear();
        for trial in trials {
            let mut next = Some(trial.who);
            while let Some(who) = next.filter(|who| !members.contains(who)) {
                members.push(who);
                next = chains.standing(who).pins[trial.axis()];
            }
        }
        let hopeless = members.iter().all(|&who| chains.standing(who).squeezed);
        members.retain(|&who| self.record(who).key() != key::NONE);
        members.sort_unstable_by_key(|&who| (!is_player(who), self.record(who).key()));

        if hopeless {
            let victim = members.remove(0);
            let ours = trials.iter().find(|trial| trial.who == victim).unwrap_or(&trials[0]);
            let (_, mut shoved, _, lane, _) = self.load(victim);
            shoved.stuck = Mask::from_fn(|other| other == lane);
            [shoved.by, shoved.against] = self.crushers(ours, trials).map(Words::splat);
            self.commit_alone(&Trial { who: victim, shoved, lane });
        }
        for &who in &members {
            let standing = self.scratch.crates.chains.standing(who);
            *standing =
                Standing { squeezed: !hopeless, queued: standing.queued, ..Standing::default() };
            if self.record(who).key() != key::NONE {
                let alone = self.try_alone(who);
                if alone.has_room() {
                    self.commit(&alone);
                }
                self.scratch.crates.chains.enqueue(who);
            }
        }
        self.scratch.crates.chains.members = members;
    }

    /// Two obstacles to name in the event: a platform first, if the trials met one.
    fn crushers(&self, victim: &Trial, trials: &[Trial; 2]) -> [u32; 2] {
        let own_key = self.record(victim.who).key();
        let met = |trial: &Trial| {
            [trial.shoved.by, trial.shoved.against].map(|keys| keys.get(trial.lane))
        };
        let mut keys = [met(victim), met(&trials[0]), met(&trials[1])]
            .into_iter()
            .flatten()
            .filter(|&key| key < key::PLAYER && key != own_key);
        let platform = keys.clone().find(|&key| key::is(key, ObstacleKind::Platform));
        let by = platform.or(keys.clone().next()).unwrap_or(key::NONE);
        [by, keys.find(|&key| key != by).unwrap_or(key::NONE)]
    }
}
