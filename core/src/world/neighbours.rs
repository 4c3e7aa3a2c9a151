//! What each of many players can see, worked out on the host's threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::search::Search;
use crate::api::validate::{count, within};
use crate::api::{Inline, share_out};
use crate::{Collider, Error, Filter, Jobs, ObstacleId, PlayerId, Rect, Vec2, World, limits};

/// A job takes this many players at a time: long enough to hide the cost of taking them.
const PLAYERS_PER_SHARE: usize = 256;

/// More jobs than this would only wait for shares.
const MAX_JOBS: usize = 256;

/// What [`World::neighbours`] found for each player. One that is reused keeps its memory.
#[derive(Clone, Debug, Default)]
pub struct Neighbours {
    len: usize,
    shares: Vec<Share>,
}

#[derive(Clone, Debug, Default)]
struct Share {
    players: Vec<PlayerId>,
    obstacles: Vec<ObstacleId>,
    /// Where each player's two lists start, and then where the last ones end.
    starts: Vec<[usize; 2]>,
}

impl Neighbours {
    /// How many players were asked about.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether none was.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The other players that `ids[at]` sees, by index. It is empty if `at` is past the end.
    pub fn players(&self, at: usize) -> &[PlayerId] {
        self.find(at).map_or(&[], |(share, from, to)| &share.players[from[0]..to[0]])
    }

    /// The obstacles that `ids[at]` sees, by kind and index. It is empty if `at` is past the end.
    pub fn obstacles(&self, at: usize) -> &[ObstacleId] {
        self.find(at).map_or(&[], |(share, from, to)| &share.obstacles[from[1]..to[1]])
    }

    fn find(&self, at: usize) -> Option<(&Share, [usize; 2], [usize; 2])> {
        let share = self.shares.get(at / PLAYERS_PER_SHARE).filter(|_| at < self.len)?;
        let at = at % PLAYERS_PER_SHARE;
        Some((share, share.starts[at], share.starts[at + 1]))
    }
}

impl World {
    /// For each of `ids`, living or dead, finds what overlaps a box of size `view` about its centre.
    /// Other players are among that only if `filter` has [`players`](Filter::players).
    ///
    /// If more than [`limits::NEIGHBOURS`] are found in all, it fails and leaves `out` empty.
    ///
    /// ```
    /// use surefoot::{Filter, Neighbours, PlayerDef, World};
    ///
    /// let mut world = World::default();
    /// let ids = [0.0, 100.0, 900.0].map(|x| world.add_player(&PlayerDef::new([x, 0.0])).unwrap());
    /// let mut seen = Neighbours::default();
    /// world.neighbours(&ids, [800.0, 600.0], &Filter::PLAYERS, &mut seen)?;
    /// assert_eq!(seen.players(0), [ids[1]]);
    /// # Ok::<(), surefoot::Error>(())
    /// ```
    pub fn neighbours(
        &self,
        ids: &[PlayerId],
        view: impl Into<Vec2>,
        filter: &Filter,
        out: &mut Neighbours,
    ) -> Result<(), Error> {
        self.neighbours_on(&Inline, ids, view, filter, out)
    }

    /// The same on the host's threads, to the same result.
    pub fn neighbours_on(
        &self,
        jobs: &dyn Jobs,
        ids: &[PlayerId],
        view: impl Into<Vec2>,
        filter: &Filter,
        out: &mut Neighbours,
    ) -> Result<(), Error> {
        self.find_neighbours(jobs, ids, view.into(), filter, out)
    }

    fn find_neighbours(
        &self,
        jobs: &dyn Jobs,
        ids: &[PlayerId],
        view: Vec2,
        filter: &Filter,
        out: &mut Neighbours,
    ) -> Result<(), Error> {
        let widest = 4.0 * self.check().range;
        within("view.x", view.x, 0.0, widest)?;
        within("view.y", view.y, 0.0, widest)?;
        ids.iter().try_for_each(|&id| self.locate(id).map(drop))?;

        let share_count = ids.len().div_ceil(PLAYERS_PER_SHARE);
        out.shares.resize_with(out.shares.len().max(share_count), Share::default);
        let (search, found) = (Search::new(self, filter), AtomicUsize::new(0));
        let shares = ids.chunks(PLAYERS_PER_SHARE).zip(&mut out.shares);
        share_out(
            jobs,
            jobs.threads().min(share_count).min(MAX_JOBS),
            shares,
            |_, (ids, share)| {
                if found.load(Ordering::Relaxed) <= limits::NEIGHBOURS {
                    found.fetch_add(self.fill_share(&search, ids, view, share), Ordering::Relaxed);
                }
            },
        );

        // How far past the limit the jobs got depends on their timing, which must not show.
        let found = found.into_inner().min(limits::NEIGHBOURS + 1);
        out.len = ids.len();
        count("the number of neighbours so far", found, 0, limits::NEIGHBOURS)
            .inspect_err(|_| *out = Neighbours::default())
    }

    /// Returns how many it found. It stops once that is past the limit.
    fn fill_share(
        &self,
        search: &Search,
        ids: &[PlayerId],
        view: Vec2,
        share: &mut Share,
    ) -> usize {
        let Share { players, obstacles, starts } = share;
        players.clear();
        obstacles.clear();
        starts.clear();
        starts.push([0, 0]);
        for &id in ids {
            let (block, lane) = self.players.locate(id.index());
            let own = self.players.blocks[block].collider(lane).rect;
            let corner = own.position() + (own.size() - view) * 0.5;
            let seen = Collider::from(Rect::new(corner.x, corner.y, view.x, view.y));
            search.list_players(&seen, Some(id), players);
            search.list_obstacles(&seen, obstacles);
            starts.push([players.len(), obstacles.len()]);
            if players.len() + obstacles.len() > limits::NEIGHBOURS {
                break;
            }
        }
        players.len() + obstacles.len()
    }
}
