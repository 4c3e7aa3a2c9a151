//! Bodies that have no velocity left.
//!
//! A few of a body's limits show it. Following each back through the bodies that passed it on gives
//! the witness: contacts that oppose each other. A one-way among them lets go. Failing that, a body
//! slips round one of them. Failing that, one of the bodies is crushed.

use super::body::Status;
use super::contact::Mode;
use super::island::Change;
use super::limits::{Cause, conflict};
use super::{RawWitness, SLACK, Solver};
use crate::api::CrushCause;
use crate::store::Key;

/// A body with no velocity left, and the limits that show it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conflict {
    body: usize,
    causes: [Cause; 3],
    /// The key of the body that its witness would crush.
    victim: Key,
}

/// One contact of a witness. They form a tree, with the conflict's own at the root.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub body: usize,
    /// Its index in the list of contacts.
    pub contact: usize,
    cause: Cause,
    /// The link through which it was reached.
    parent: usize,
}

impl Solver<'_> {
    /// Returns whether any member has no velocity left. Of a chain of crates that all have none,
    /// only those that a platform pushes are listed, so that a long chain is followed once.
    pub(super) fn find_conflicts(&mut self, players_too: bool) -> bool {
        self.conflicts.clear();
        let mut first = None;
        for member in 0..self.island.len() {
            let body = self.island[member];
            let is_player = !self.bodies[body].def.is_crate();
            self.load_limits(body, self.bodies[body].forced.limits);
            if let Some(causes) = conflict(self.limits).filter(|_| players_too || !is_player) {
                let conflict = Conflict { body, causes, victim: Key::NONE };
                let is_pushed = causes.iter().any(|&cause| self.push_speed(cause) > SLACK);
                self.conflicts.extend((is_player || is_pushed).then_some(conflict));
                first.get_or_insert(conflict);
            }
        }
        if self.conflicts.is_empty() {
            self.conflicts.extend(first);
        }
        first.is_some()
    }

    /// How fast the obstacle behind a limit comes toward its body.
    fn push_speed(&self, cause: Cause) -> f64 {
        let Cause::Obstacle(at) = cause else { return 0.0 };
        let contact = &self.contacts[at as usize];
        contact.normal.dot(self.velocity_of(&contact.pair))
    }

    /// Ends as many of the conflicts as can be ended independently.
    pub(super) fn relieve(&mut self) -> Change {
        let (pass, mut change) = (self.new_stamp(), Change::None);
        for at in 0..self.conflicts.len() {
            let conflict = self.conflicts[at];
            let was_traced = self.bodies[conflict.body].traced_in.iter().any(|&stamp| stamp > pass);
            if !was_traced && self.trace(&conflict, pass) {
                let victim = self.victim();
                self.conflicts[at].victim = self.bodies[victim].def.key;
                let relief = self.release_one_way(pass).unwrap_or_else(|| self.slip(pass));
                change = change.max(relief);
            }
        }
        if change != Change::None {
            return change;
        }

        self.conflicts.retain(|conflict| conflict.victim != Key::NONE);
        self.conflicts.sort_unstable_by_key(|it| (it.victim, self.bodies[it.body].def.key));
        let mut has_failed_slips = false;
        for at in 0..if self.jumps.is_empty() { 0 } else { self.conflicts.len() } {
            let conflict = self.conflicts[at];
            has_failed_slips |= self.trace(&conflict, pass) && self.rule_out_last_slip(pass);
        }
        if has_failed_slips {
            self.take_back_slips();
            return Change::Bodies;
        }

        for at in 0..self.conflicts.len() {
            let conflict = self.conflicts[at];
            if self.trace(&conflict, pass) {
                let victim = self.victim();
                if !self.bodies[victim].in_island {
                    return Change::Island;
                }
                self.crush(victim);
                self.bodies[victim].changed_in = pass;
            }
        }
        // The survivors' slips stand, and those that failed may succeed now.
        self.jumps.clear();
        self.island.iter().for_each(|&index| self.bodies[index].failed_slips = [false; 4]);
        Change::Bodies
    }

    /// Fills `self.witness`. Returns false if any of its bodies has changed in this pass.
    fn trace(&mut self, conflict: &Conflict, pass: u32) -> bool {
        let stamp = self.new_stamp();
        self.witness.clear();
        self.add_links(conflict.body, &conflict.causes, 0);
        let mut next = 0;
        while let Some(&Link { body, cause, .. }) = self.witness.get(next) {
            if self.bodies[body].changed_in == pass {
                return false;
            }
            if let Cause::Body(other, direction) = cause {
                let body = &mut self.bodies[other as usize];
                if std::mem::replace(&mut body.traced_in[direction as usize], stamp) != stamp {
                    let causes = body.forced.least[direction as usize].1;
                    self.add_links(other as usize, &causes, next);
                }
            }
            next += 1;
        }
        true
    }

    fn add_links(&mut self, body: usize, causes: &[Cause], parent: usize) {
        for &cause in causes {
            let contact = match cause {
                Cause::None => None,
                Cause::Obstacle(at) => Some(at as usize),
                Cause::Body(other, _) => self.contact_between(body, other as usize),
            };
            let link = |contact| Link { body, contact, cause, parent };
            self.witness.extend(contact.map(link));
        }
    }

    /// Of the witness's bodies: a player before any crate, then the nearest to the platform that
    /// pushes hardest, then the lower index.
    fn victim(&mut self) -> usize {
        let speeds = self.witness.iter().map(|link| self.push_speed(link.cause));
        let hardest = speeds.fold(2.0 * SLACK, f64::max);
        self.witness.iter().for_each(|link| self.bodies[link.body].depth = u32::MAX / 2);
        for link in self.witness.iter() {
            if self.push_speed(link.cause) > hardest - SLACK {
                self.bodies[link.body].depth = 0;
            }
        }
        // Toward the root and back settles a tree. Only a body that is in it twice needs more rounds.
        let (links, mut has_changed) = (&self.witness[..], true);
        while std::mem::take(&mut has_changed) {
            for link in links.iter().rev().chain(links) {
                let ends = [link.body, links[link.parent].body];
                for [near, far] in [ends, [ends[1], ends[0]]] {
                    let depth = self.bodies[near].depth + 1;
                    has_changed |= depth < self.bodies[far].depth;
                    self.bodies[far].depth = self.bodies[far].depth.min(depth);
                }
            }
        }
        let rank = |link: &&Link| {
            let body = &self.bodies[link.body];
            (body.def.is_crate(), body.depth, body.def.key)
        };
        links.iter().min_by_key(rank).map_or(self.island[0], |link| link.body)
    }

    fn release_one_way(&mut self, pass: u32) -> Option<Change> {
        let link = self.witness.iter().find(|link| self.contacts[link.contact].pair.one_way)?;
        let body = &mut self.bodies[link.body];
        if !body.in_island {
            return Some(Change::Island);
        }
        (self.contacts[link.contact].mode, body.changed_in) = (Mode::Released, pass);
        Some(Change::Contacts)
    }

    /// The event names the platform that pushes hardest, and what is most against it at the victim.
    fn crush(&mut self, victim: usize) {
        let contact = |link: &Link| &self.contacts[link.contact];
        let harder = |a: &&Link, b: &&Link| {
            let by_speed = self.push_speed(a.cause).total_cmp(&self.push_speed(b.cause));
            by_speed.then(contact(b).pair.key.cmp(&contact(a).pair.key))
        };
        let mut named = [Key::NONE; 2];
        if let Some(pusher) = self.witness.iter().max_by(harder).map(contact) {
            let own = self.witness.iter().filter(|link| link.body == victim).map(contact);
            let others =
                own.filter(|it| it.pair.key != pusher.pair.key && !it.pair.key.is_player());
            let against = others.min_by(|a, b| {
                let [a_way, b_way] = [a, b].map(|it| it.normal.dot(pusher.normal));
                a_way.total_cmp(&b_way).then(a.pair.key.cmp(&b.pair.key))
            });
            named = [pusher.pair.key, against.map_or(Key::NONE, |it| it.pair.key)];
        }
        let contacts = self.logs_witnesses().then(|| {
            let entry = |link: &Link| {
                (
                    self.bodies[link.body].def.key,
                    contact(link).pair.key,
                    contact(link).normal.into(),
                )
            };
            self.witness.iter().map(entry).collect()
        });
        self.kill(victim, named, CrushCause::Pressed, contacts.unwrap_or_default());
    }

    /// `contacts` are for the log: the body, what presses on it, and the normal.
    pub(super) fn kill(
        &mut self,
        index: usize,
        named: [Key; 2],
        cause: CrushCause,
        contacts: Vec<(Key, Key, [f64; 2])>,
    ) {
        self.bodies[index].is_involved = true;
        self.remove(index, Status::Crushed(named));
        if let Some(log) = self.log.as_mut().filter(|log| !log.is_legs_only) {
            let victim = self.bodies[index].def.key;
            log.witnesses.push(RawWitness { victim, time: self.time, cause, contacts });
        }
    }
}
