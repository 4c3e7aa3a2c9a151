//! A crate's own motion: its fall, players' pushes, conveyors, and riding a crate that does those.

use super::{Batch, CrateScratch, SortKey, sort};
use crate::collide::{Body, Candidates, CastFilter, Ground, SlideOptions};
use crate::lanes::{Bounds, Lanes, Mask, Vector, WIDTH};
use crate::moves::{Tunings, material_under};
use crate::store::{
    Aabb, Crate, Crates, Flags, Key, Keys, Place, Players, RawEvent, Status, Table,
};
use crate::{ObstacleKind, Vec2, World, limits};

/// Like pushes do not add up: the fastest each way counts.
pub(in crate::tick) fn record_push(
    raw: &RawEvent,
    players: &Players,
    tunings: &Tunings,
    crates: &mut Crates,
) {
    let (block, lane) = players.locate(raw.player as usize);
    let block = &players.blocks[block];
    if raw.obstacle.is(ObstacleKind::Crate) {
        let speed = tunings[block.tuning.get(lane) as usize].tuning.push_speed.unwrap_or(0.0);
        let side = usize::from(!block.is(Status::FACES_LEFT).get(lane));
        let push = &mut crates.arena[raw.obstacle.index()].pushes[side];
        *push = push.max(speed);
    }
}

impl Crate {
    fn sideways_speed(&self) -> f32 {
        self.pushes[1] - self.pushes[0] + self.conveyor
    }
}

/// Crates whose moves cannot meet, so that making them at once is the same as in turn.
#[derive(Default)]
struct Pending {
    batch: Batch,
    motion: Vector,
    reach: Bounds,
    /// Their loads are out of their way already.
    unloaded: bool,
}

impl World {
    pub(in crate::tick) fn move_crates(&mut self) {
        self.spread_pushes();
        let mut order = std::mem::take(&mut self.scratch.crates.order);
        order.clear();
        let crates = &self.obstacles.crates;
        for (index, _, state) in crates.arena.iter().filter(|entry| entry.2.destroyed.is_none()) {
            if state.support.is(ObstacleKind::Crate) || !self.is_at_rest(index) {
                let bounds = crates.table.records[index].bounds;
                let behind = if state.sideways_speed() < 0.0 { bounds.right } else { -bounds.left };
                let level = self.scratch.crates.levels[index];
                order.push(SortKey { level, behind, bottom: bounds.bottom, index: index as u32 });
            }
        }
        sort(&mut order);

        let mut pending = Pending::default();
        for &SortKey { index, .. } in &order {
            if pending.batch.holds(self.obstacles.crates.arena[index as usize].support) {
                self.move_batch(std::mem::take(&mut pending));
            }
            if self.is_at_rest(index as usize) {
                continue;
            }
            let (motion, reach) = self.plan_move(index as usize);
            self.scratch.crates.bystanders.cover(&self.players, index as usize, reach);
            let meets = pending.reach.touches(&reach.splat()) & Mask::first(pending.batch.len);
            if meets.any() || pending.batch.len == WIDTH {
                self.move_batch(std::mem::take(&mut pending));
            }
            let lane = pending.batch.len;
            pending.batch.push(index);
            pending.motion.set(lane, motion);
            pending.reach.min.set(lane, reach.position());
            pending.reach.max.set(lane, reach.far_corner());
        }
        self.move_batch(pending);
        self.scratch.crates.order = order;
    }

    /// A push goes on through every crate that is flush with the pushed one. Each takes its turn no
    /// later than the one behind it, or a row going uphill would stop at its own front.
    fn spread_pushes(&mut self) {
        let (Crates { arena, table }, grid) =
            (&mut self.obstacles.crates, &self.obstacles.crate_grid);
        let (CrateScratch { to_visit, levels, .. }, step) =
            (&mut self.scratch.crates, self.rules.config.step_height);
        levels.clear();
        levels.extend(table.records.iter().map(|record| record.bounds.bottom));
        to_visit.reserve(arena.len());
        let is_pushed = |entry: &(usize, u32, &Crate)| {
            entry.2.pushes != [0.0; 2] && entry.2.destroyed.is_none()
        };
        to_visit.extend(arena.iter().filter(is_pushed).map(|entry| Place::of_crate(entry.0)));
        while let Some(place) = to_visit.pop() {
            let index = place.index();
            let (ours, pushes, level) =
                (table.records[index].bounds, arena[index].pushes, levels[index]);
            grid.query(ours, |place| {
                let other = place.index();
                let theirs = table.records[other].bounds;
                let in_the_way = theirs.top < ours.bottom - step && theirs.bottom > ours.top;
                let side = usize::from(theirs.left == ours.right);
                if in_the_way && (side == 1 || theirs.right == ours.left) && pushes[side] > 0.0 {
                    let push = &mut arena[other].pushes[side];
                    if *push < pushes[side] || levels[other] < level {
                        (*push, levels[other]) = (push.max(pushes[side]), levels[other].max(level));
                        to_visit.push(place);
                    }
                }
            });
        }
    }

    /// Nothing drives it, and it has kept its place on its support.
    fn is_at_rest(&self, index: usize) -> bool {
        let Crates { arena, table } = &self.obstacles.crates;
        let state = &arena[index];
        let of_support = |table: &Table| {
            let record = &table.records[state.support.index()];
            (record.key() == state.support).then_some(record.moved)
        };
        let carry = match state.support {
            Key::NONE => None,
            key if key.is(ObstacleKind::Platform) => of_support(&self.obstacles.platforms.table),
            key if key.is(ObstacleKind::Crate) => of_support(table),
            _ => Some([0.0; 2]),
        };
        let undriven = state.pushes == [0.0; 2] && state.conveyor == 0.0 && !state.unsettled;
        undriven && carry == Some(table.records[index].moved) && self.obstacles.edited.is_empty()
    }

    /// A crate's motion, and all that it is likely to come near.
    fn plan_move(&mut self, index: usize) -> (Vec2, Aabb) {
        let support = self.obstacles.crates.arena[index].support;
        let ride = self.obstacles.crates.ride(support);
        let (Crates { arena, table }, config) = (&mut self.obstacles.crates, &self.rules.config);
        let state = &mut arena[index];
        if support.is_none() {
            state.fall_speed = (state.fall_speed + config.crate_gravity).min(limits::SPEED);
        }
        let limit = |speed: f32| speed.clamp(-limits::SPEED, limits::SPEED);
        // Like pushes do not add up, so a ride the same way counts toward the push.
        let push = state.pushes[1] - state.pushes[0];
        let shared = ride.x.clamp(push.min(0.0), push.max(0.0));
        let run = ride.x - shared + state.sideways_speed();
        let motion = Vec2::new(limit(run), limit(ride.y + state.fall_speed));
        state.pushes = [0.0; 2];

        let bounds = table.records[index].bounds;
        let margin =
            motion.x.abs() * config.max_slope + config.step_height + config.snap_distance + 1.0;
        (motion, bounds.union(bounds.shifted(motion)).grown(margin))
    }

    fn move_batch(&mut self, Pending { batch, motion, reach, unloaded }: Pending) {
        if batch.len == 0 {
            return;
        }
        let (rules, loaded) = (&self.rules, batch.load(&self.obstacles.crates));
        let players = &self.scratch.crates.bystanders;
        let view = self.obstacles.view().with_grid(&players.grid).with_players(&players.table);
        let mut candidates = Candidates::new(
            rules,
            &view,
            &mut self.scratch.workers.first().caches[0],
            loaded.filter,
        );
        candidates.expect(reach, loaded.active);

        let grounded = loaded.shove.grounded & !motion.y.is_negative();
        let options = SlideOptions {
            grounded,
            ..SlideOptions::new(CastFilter { walking: grounded, ..CastFilter::ALL }, rules)
        };
        let body = loaded.shove.start.at(loaded.position);
        let slid = candidates.slide(&body, motion, options, loaded.active);
        let footing =
            Footing::find(&mut candidates, &body.at(slid.position), loaded.support, loaded.active);
        let end = body.at(slid.position + Vector::vertical(footing.ground.rest));

        // Stairs can take a crate beyond its reach, where it might meet another of the batch, or a
        // player that was not thought to be near. It goes again, alone and with more reach.
        let way = body.bounds().union(end.bounds());
        let strays = loaded.active & !reach.contains(&way);
        // One that was stopped short may have been held down by its load.
        let held_down =
            grounded & !(slid.position.x - body.position.x).eq(motion.x) & Mask::splat(!unloaded);
        let finish = |world: &mut Self, lane: usize, index: usize| {
            let state = &mut world.obstacles.crates.arena[index];
            state.own_motion = (end.position - body.position).get(lane);
            if slid.kept.y.get(lane) == 0.0 {
                state.fall_speed = 0.0;
            }
            footing.apply(state, lane);
            world.relist_crate(index, |world| world.place_crate(index, end.position.get(lane)));
        };
        for (lane, index) in batch.iter().filter(|&(lane, _)| !(strays | held_down).get(lane)) {
            finish(self, lane, index);
        }

        for (lane, index) in batch.iter().filter(|&(lane, _)| (strays | held_down).get(lane)) {
            let (motion, reach) = (motion.get(lane), Aabb::of(&reach.union(way), lane));
            self.scratch.crates.bystanders.cover(&self.players, index, reach);
            let again = |world: &mut Self, unloaded| {
                let (batch, motion) = (Batch::of(index), Vector::splat(motion));
                world.move_batch(Pending { batch, motion, reach: reach.splat(), unloaded });
            };
            let config = &self.rules.config;
            let height =
                self.check().snap(config.step_height + motion.x.abs() * config.max_slope + 1.0);
            if strays.get(lane) {
                again(self, unloaded);
            } else {
                self.with_load_raised(index, height, |world| again(world, true));
            }
        }
    }

    /// Keeps the grid in step with a change to a crate.
    pub(super) fn relist_crate(&mut self, index: usize, change: impl FnOnce(&mut Self)) {
        let old = self.obstacles.crates.table.records[index].swept();
        change(self);
        let new = self.obstacles.crates.table.records[index].swept();
        if new != old {
            self.obstacles.crate_grid.relist(old, new, Place::of_crate(index));
        }
    }
}

/// The result of the ground check, for crates.
struct Footing {
    ground: Ground,
    conveyor: Lanes,
}

impl Footing {
    fn find(candidates: &mut Candidates, body: &Body, support: Keys, active: Mask) -> Self {
        let ground =
            candidates.ground_at_rest(body, candidates.rules.snap_distance, support, active);
        let has_material = ground.word.has(Flags::HAS_MATERIAL);
        let mut conveyor = Lanes::ZERO;
        if has_material.any() {
            conveyor = material_under(
                candidates,
                &body.shifted(Vector::vertical(ground.rest)),
                ground.key(),
                has_material,
            )
            .0;
        }
        Self { ground, conveyor }
    }

    /// A head stops a crate's fall, but is no support: it carries nothing.
    fn apply(&self, state: &mut Crate, lane: usize) {
        let key = self.ground.key().get(lane);
        state.support = if key.is_player() { Key::NONE } else { key };
        (state.conveyor, state.unsettled) = (self.conveyor.get(lane), false);
        if self.ground.holds.get(lane) {
            state.fall_speed = 0.0;
        }
    }
}

/// The ground check for a crate that has just been put at `body`. Returns where it comes to stand.
pub(crate) fn stand_crate(candidates: &mut Candidates, body: &Body, state: &mut Crate) -> Vec2 {
    let footing = Footing::find(candidates, body, Keys::NONE, Mask::first(1));
    footing.apply(state, 0);
    (body.position + Vector::vertical(footing.ground.rest)).get(0)
}
