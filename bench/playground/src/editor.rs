//! Edits a level. Each stroke is one step of undo, and one that leaves the level unplayable is
//! taken back.

use surefoot::{
    CrateDef, Motion, ObstacleId, ObstacleKind, OnBlocked, PathMode, PlatformDef, Rect, Rotation,
    Vec2, ZoneDef,
};
use surefoot_draw::{bounds, interpolate, start_bounds};
use surefoot_scene::{Error, Scene, Tile, Tiles};

use crate::playthrough::find_room;

const UNDO_STEPS: usize = 200;
/// The grid does not grow past this many cells.
const MOST_CELLS: usize = 1 << 24;
/// What successive clicks make a turning platform do.
const ROTATIONS: [Rotation; 3] =
    [Rotation::Spin(1.0), Rotation::Spin(-1.0), Rotation::Swing { degrees: 30.0, ticks: 240 }];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Paint(Tile),
    Erase,
    Crate,
    Ladder,
    Platform,
    Spawn,
    Turning,
}

impl Tool {
    /// In the order of their keys.
    pub const ALL: [(Self, &str); 10] = [
        (Self::Paint(Tile::Solid), "solid"),
        (Self::Paint(Tile::OneWay), "one-way"),
        (Self::Paint(Tile::Rising), "slope /"),
        (Self::Paint(Tile::Falling), "slope \\"),
        (Self::Erase, "erase"),
        (Self::Crate, "crate"),
        (Self::Platform, "platform"),
        (Self::Ladder, "ladder"),
        (Self::Spawn, "spawn"),
        (Self::Turning, "turning"),
    ];

    /// The key of the tool with this index.
    pub fn digit(index: usize) -> char {
        char::from(b"1234567890"[index])
    }
}

/// A level, with at least one player, and its history.
pub struct Editor {
    level: Scene,
    tool: Tool,
    undo: Vec<Scene>,
    redo: Vec<Scene>,
    /// The level before the stroke in progress, and where the pointer last was.
    stroke: Option<(Scene, Vec2)>,
    /// Whether further clicks extend the path of the last platform.
    is_laying_path: bool,
    saved: Scene,
}

impl Editor {
    pub fn new(level: Scene) -> Self {
        let (tool, saved) = (Tool::ALL[0].0, level.clone());
        Self {
            level,
            tool,
            undo: Vec::new(),
            redo: Vec::new(),
            stroke: None,
            is_laying_path: false,
            saved,
        }
    }

    pub fn level(&self) -> &Scene {
        &self.level
    }

    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn is_laying_path(&self) -> bool {
        self.is_laying_path
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.level != self.saved
    }

    pub fn mark_saved(&mut self) {
        self.saved.clone_from(&self.level);
    }

    /// Picks up a tool, which also ends a path.
    pub fn choose(&mut self, tool: Tool) {
        (self.tool, self.is_laying_path) = (tool, false);
    }

    /// The size of a cell, and the corner of one.
    pub fn grid(&self) -> (Vec2, Vec2) {
        let side = self.level.players[0].size.y;
        let own = self.level.tiles.as_ref().map(|tiles| (tiles.size, tiles.origin));
        own.unwrap_or((Vec2::new(side, side), Vec2::ZERO))
    }

    /// What the tool would cover with the pointer `at`.
    pub fn footprint(&self, at: Vec2) -> Rect {
        let (size, origin) = self.grid();
        let [column, row] = self.cell(at).map(|index| index as f32);
        let cell = Rect::new(origin.x + column * size.x, origin.y + row * size.y, size.x, size.y);
        match self.tool {
            Tool::Platform => Rect::new(cell.x - cell.w, cell.y, 3.0 * cell.w, cell.h / 2.0),
            Tool::Turning => {
                Rect::new(cell.x - 2.0 * cell.w, cell.y + cell.h / 4.0, 5.0 * cell.w, cell.h / 2.0)
            }
            Tool::Spawn => {
                let Vec2 { x: w, y: h } = self.level.players[0].size;
                Rect::new(cell.x + (cell.w - w) / 2.0, cell.y + cell.h - h, w, h)
            }
            _ => cell,
        }
    }

    /// Begins a stroke.
    pub fn press(&mut self, at: Vec2) {
        self.stroke.get_or_insert_with(|| (self.level.clone(), at));
        let place = self.footprint(at);
        let tool = self.tool;
        match tool {
            Tool::Crate => self.level.crates.push(CrateDef::new(place)),
            Tool::Platform => self.add_platform_stop(place),
            Tool::Turning => self.add_turning_platform(place),
            Tool::Erase if self.remove_thing(at) => {}
            _ => self.apply(at),
        }
    }

    /// Continues a stroke, over every cell on the way.
    pub fn drag(&mut self, to: Vec2) {
        let Some((_, last)) = &mut self.stroke else {
            return;
        };
        let from = std::mem::replace(last, to);
        let (start, end) = (self.cell(from), self.cell(to));
        let steps = start[0].abs_diff(end[0]).max(start[1].abs_diff(end[1]));
        (1..=steps).for_each(|step| self.apply(interpolate(from, to, step as f32 / steps as f32)));
    }

    /// Ends a stroke, if there is one, and returns whether it changed the level.
    pub fn release(&mut self) -> Result<bool, Error> {
        let Some((before, _)) = self.stroke.take() else {
            return Ok(false);
        };
        if self.level == before {
            return Ok(false);
        }
        if let Err(error) = self.settle() {
            self.is_laying_path &= before.platforms.len() == self.level.platforms.len();
            self.level = before;
            return Err(error);
        }
        self.undo.drain(..(self.undo.len() + 1).saturating_sub(UNDO_STEPS));
        self.undo.push(before);
        self.redo.clear();
        Ok(true)
    }

    /// Goes a step back in the history, or else forward; returns whether there was one.
    pub fn travel(&mut self, is_back: bool) -> bool {
        let (from, to) = if is_back {
            (&mut self.undo, &mut self.redo)
        } else {
            (&mut self.redo, &mut self.undo)
        };
        let Some(level) = from.pop_if(|_| self.stroke.is_none()) else {
            return false;
        };
        self.is_laying_path &= level.platforms.len() == self.level.platforms.len();
        to.push(std::mem::replace(&mut self.level, level));
        true
    }

    /// Makes room for players that an edit has buried. Expectations were about the old level.
    fn settle(&mut self) -> Result<(), Error> {
        self.level.expectations.clear();
        if self.level.check().is_err() {
            find_room(&mut self.level)?;
        }
        self.level.check()
    }

    fn cell(&self, at: Vec2) -> [i64; 2] {
        let (size, origin) = self.grid();
        [(at.x - origin.x) / size.x, (at.y - origin.y) / size.y].map(|cells| cells.floor() as i64)
    }

    /// What the tool does to each cell that it is dragged over.
    fn apply(&mut self, at: Vec2) {
        let place = self.footprint(at);
        match self.tool {
            Tool::Paint(tile) => self.paint(at, tile),
            Tool::Erase => self.paint(at, Tile::Empty),
            Tool::Ladder => self.add_rung(place),
            Tool::Spawn => self.level.players[0].position = place.position(),
            Tool::Crate | Tool::Platform | Tool::Turning => {}
        }
    }

    fn paint(&mut self, at: Vec2, tile: Tile) {
        if tile != Tile::Empty {
            self.grow_to(at);
        }
        let [column, row] = self.cell(at).map(|index| usize::try_from(index).unwrap_or(usize::MAX));
        self.level.tiles.iter_mut().for_each(|tiles| tiles.set(column, row, tile));
    }

    /// Extends the tile map to the cell `at`.
    fn grow_to(&mut self, at: Vec2) {
        let ([column, row], (size, _)) = (self.cell(at), self.grid());
        let Some(old) = &mut self.level.tiles else {
            let mut tiles = Tiles::new(size, 1, 1);
            tiles.origin = Vec2::new(column as f32 * size.x, row as f32 * size.y);
            return self.level.tiles = Some(tiles);
        };
        let (left, top) = ((-column).max(0) as usize, (-row).max(0) as usize);
        let columns = left + old.columns.max(column.max(0) as usize + 1);
        let rows = top + old.rows().max(row.max(0) as usize + 1);
        if (columns, rows) == (old.columns, old.rows()) || columns.saturating_mul(rows) > MOST_CELLS
        {
            return;
        }
        let mut grown = Tiles::new(size, columns, rows);
        grown.origin = old.origin - Vec2::new(left as f32 * size.x, top as f32 * size.y);
        for (index, &tile) in old.cells.iter().enumerate() {
            grown.set(left + index % old.columns, top + index / old.columns, tile);
        }
        *old = grown;
    }

    /// Adds a cell of ladder, joined to any ladder that it touches above or below.
    fn add_rung(&mut self, cell: Rect) {
        let mut joined = cell;
        self.level.ladders.retain(|&ZoneDef { rect, parent, .. }| {
            let in_line = parent.is_none() && (rect.x, rect.w) == (cell.x, cell.w);
            let touches = in_line && rect.y <= cell.y + cell.h && cell.y <= rect.y + rect.h;
            if touches {
                joined = surefoot_draw::union(joined, rect);
            }
            !touches
        });
        self.level.ladders.push(ZoneDef::new(joined));
    }

    fn add_platform_stop(&mut self, place: Rect) {
        let last = self.level.platforms.last_mut().filter(|_| self.is_laying_path);
        let Some(def) = last.map(|platform| &mut platform.def) else {
            let mut def = PlatformDef::new(place, Motion::STILL);
            def.on_blocked = OnBlocked::Reverse;
            self.level.platforms.push(def.into());
            return self.is_laying_path = true;
        };
        let mut stops = match &def.motion {
            Motion::Path { points, .. } => points.clone(),
            _ => Vec::new(),
        };
        // A second click on the last stop ends the path.
        self.is_laying_path =
            *stops.last().unwrap_or(&bounds(&def.outline).position()) != place.position();
        if self.is_laying_path {
            stops.push(place.position());
            def.motion = Motion::path(stops, place.h / 8.0, PathMode::PingPong);
        }
    }

    /// Adds one, or gives the one that is there the next rotation.
    fn add_turning_platform(&mut self, place: Rect) {
        for def in self.level.platforms.iter_mut().map(|platform| &mut platform.def) {
            if let Some(index) = ROTATIONS.iter().position(|&it| it == def.rotation)
                && start_bounds(def).contains(place.centre())
            {
                return def.rotation = ROTATIONS[(index + 1) % ROTATIONS.len()];
            }
        }
        let def = PlatformDef::new(place, Motion::STILL).with_rotation(ROTATIONS[0]);
        self.level.platforms.push(def.into());
    }

    /// Removes the frontmost thing `at` that is not a tile, and returns whether there was one.
    fn remove_thing(&mut self, at: Vec2) -> bool {
        fn remove<T>(list: &mut Vec<T>, at: Vec2, rect: impl Fn(&T) -> Rect) -> bool {
            let found = list.iter().rposition(|item| rect(item).contains(at));
            found.map(|index| list.remove(index)).is_some()
        }
        let level = &mut self.level;
        let platform = level.platforms.iter().rposition(|it| start_bounds(&it.def).contains(at));
        remove(&mut level.crates, at, |def| def.rect)
            || platform.map(|index| remove_platform(level, index)).is_some()
            || remove(&mut level.ladders, at, |zone| zone.rect)
            || remove(&mut level.solids, at, |solid| bounds(&solid.outline))
            || remove(&mut level.sensors, at, |zone| zone.rect)
    }
}

/// Removes a platform with its parts. The parts of others get their parents' new numbers.
fn remove_platform(level: &mut Scene, index: usize) {
    /// Returns whether the part stays.
    fn renumber(parent: &mut Option<ObstacleId>, new_ids: &[Option<ObstacleId>]) -> bool {
        let Some(old) = *parent else { return true };
        *parent = new_ids[old.index()];
        parent.is_some()
    }
    let (mut new_ids, mut kept) = (Vec::new(), 0);
    level.platforms.retain_mut(|platform| {
        let stays = new_ids.len() != index && renumber(&mut platform.def.parent, &new_ids);
        new_ids.push(stays.then(|| ObstacleId::nth(ObstacleKind::Platform, kept)));
        kept += u32::from(stays);
        stays
    });
    for zones in [&mut level.ladders, &mut level.sensors] {
        zones.retain_mut(|zone| renumber(&mut zone.parent, &new_ids));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn editor() -> Editor {
        let text =
            "tiles = { size = 16, rows = \"....\\n####\" }\nplayer = [{ position = [4, 0] }]";
        Editor::new(Scene::from_toml(text).unwrap())
    }

    fn stroke(editor: &mut Editor, points: &[[f32; 2]]) -> Result<bool, Error> {
        editor.press(points[0].into());
        points.iter().for_each(|&point| editor.drag(point.into()));
        editor.release()
    }

    #[test]
    fn a_quick_stroke_leaves_no_gap_grows_the_grid_and_is_one_step_of_undo() {
        let mut editor = editor();
        let before = editor.level().clone();
        stroke(&mut editor, &[[40.0, -20.0], [-30.0, -20.0]]).unwrap();
        let tiles = editor.level().tiles.as_ref().unwrap();
        let drawn: String = tiles.cells.iter().map(|tile| tile.symbol()).collect();
        assert_eq!(drawn, ["#####.", "......", "......", "..####"].concat());
        assert_eq!(tiles.origin, Vec2::new(-32.0, -32.0));

        let after = editor.level().clone();
        assert!(editor.travel(true) && *editor.level() == before && !editor.has_unsaved_edits());
        assert!(!editor.travel(true) && editor.travel(false) && *editor.level() == after);
    }

    #[test]
    fn a_buried_spawn_moves_and_a_buried_crate_is_refused() {
        let mut editor = editor();
        stroke(&mut editor, &[[8.0, 8.0]]).unwrap();
        assert_ne!(editor.level().players[0].position, Vec2::new(4.0, 0.0));
        let before = editor.level().clone();
        editor.choose(Tool::Crate);
        assert!(stroke(&mut editor, &[[40.0, 24.0]]).unwrap_err().to_string().contains("inside"));
        assert_eq!(*editor.level(), before);
    }

    #[test]
    fn clicks_lay_a_path_until_one_repeats() {
        let mut editor = editor();
        editor.choose(Tool::Platform);
        for at in [[40.0, -40.0], [104.0, -40.0], [104.0, -88.0], [104.0, -88.0], [200.0, 0.0]] {
            stroke(&mut editor, &[at]).unwrap();
        }
        let motions: Vec<_> =
            editor.level().platforms.iter().map(|p| p.def.motion.clone()).collect();
        let path = Motion::path([[80.0, -48.0], [80.0, -96.0]], 1.0, PathMode::PingPong);
        assert_eq!(motions, [path, Motion::STILL]);
    }

    #[test]
    fn a_turning_platform_is_placed_and_further_clicks_change_its_turn() {
        let mut editor = editor();
        editor.choose(Tool::Turning);
        for rotation in ROTATIONS {
            stroke(&mut editor, &[[40.0, -90.0]]).unwrap();
            let placed: Vec<_> =
                editor.level().platforms.iter().map(|it| it.def.rotation).collect();
            assert_eq!(placed, [rotation]);
        }
    }

    #[test]
    fn erasing_a_platform_takes_its_parts_and_leaves_those_of_others() {
        let scene = |platforms: &str, ladders: &str| {
            let player = "player = [{ position = [0, -99] }]";
            Scene::from_toml(&format!("platform = [{platforms}]\nladder = [{ladders}]\n{player}"))
        };
        let before = scene(
            "{ rect = [0, 0, 9, 9] }, { rect = [10, 0, 9, 9], parent = 0 },
            { rect = [40, 0, 9, 9] }, { rect = [50, 0, 9, 9], parent = 2 }",
            "{ rect = [10, 20, 9, 9], parent = 1 }, { rect = [40, 20, 9, 9], parent = 2 }",
        );
        let after = scene(
            "{ rect = [40, 0, 9, 9] }, { rect = [50, 0, 9, 9], parent = 0 }",
            "{ rect = [40, 20, 9, 9], parent = 0 }",
        );
        let mut editor = Editor::new(before.unwrap());
        editor.choose(Tool::Erase);
        stroke(&mut editor, &[[4.0, 4.0]]).unwrap();
        assert_eq!(*editor.level(), after.unwrap());
    }

    #[test]
    fn a_dragged_ladder_is_one_zone_and_erases_without_the_tile_behind() {
        let mut editor = editor();
        let before = editor.level().clone();
        editor.choose(Tool::Ladder);
        stroke(&mut editor, &[[40.0, 24.0], [40.0, -24.0]]).unwrap();
        assert_eq!(editor.level().ladders, [ZoneDef::new([32.0, -32.0, 16.0, 64.0])]);
        editor.choose(Tool::Erase);
        stroke(&mut editor, &[[40.0, 24.0]]).unwrap();
        assert_eq!(*editor.level(), before);
    }
}
