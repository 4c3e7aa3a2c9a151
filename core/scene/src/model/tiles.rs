//! A scene's tile map.

use surefoot::{Outline, Surface, TileKind, TileMapDef, Vec2};

/// What fills a cell of [`Tiles`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tile {
    /// `.` or a space.
    #[default]
    Empty,
    /// `#`.
    Solid,
    /// `-`: holds only from above.
    OneWay,
    /// `/`: a floor that rises to the right.
    Rising,
    /// `\`: a floor that falls to the right.
    Falling,
    /// The entry of [`Tiles::legend`] with this index.
    Legend(u8),
}

impl Tile {
    /// Every tile that needs no legend. Its place here is its number in [`Tiles::to_def`].
    pub const ALL: &'static [Self] =
        &[Self::Empty, Self::Solid, Self::OneWay, Self::Rising, Self::Falling];

    /// Its character in a file; for one of a legend, see [`Tiles::symbol`].
    pub const fn symbol(self) -> char {
        match self {
            Self::Empty => '.',
            Self::Solid => '#',
            Self::OneWay => '-',
            Self::Rising => '/',
            Self::Falling => '\\',
            Self::Legend(_) => '?',
        }
    }

    /// The tile that `symbol` stands for.
    pub fn from_symbol(symbol: char) -> Option<Self> {
        let symbol = if symbol == ' ' { '.' } else { symbol };
        Self::ALL.iter().copied().find(|tile| tile.symbol() == symbol)
    }

    /// What it fills of a cell of `size`, if anything; for one of a legend, see [`Tiles::kind`].
    pub fn kind(self, size: Vec2) -> Option<TileKind> {
        let slope = |peak: f32| {
            let corners = [[peak, 0.0], [size.x, size.y], [0.0, size.y]];
            TileKind::shaped(Outline::polygon(corners), Surface::SOLID)
        };
        match self {
            Self::Empty | Self::Legend(_) => None,
            Self::Solid => Some(TileKind::full(Surface::SOLID)),
            Self::OneWay => Some(TileKind::full(Surface::ONE_WAY)),
            Self::Rising => Some(slope(size.x)),
            Self::Falling => Some(slope(0.0)),
        }
    }

    /// One that is past the end of any legend gets a number that the engine refuses.
    fn number(self) -> u8 {
        match self {
            Self::Empty => 0,
            Self::Solid => 1,
            Self::OneWay => 2,
            Self::Rising => 3,
            Self::Falling => 4,
            Self::Legend(index) => index.saturating_add(Self::ALL.len() as u8),
        }
    }
}

/// A grid of tiles.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tiles {
    /// The size of each tile.
    pub size: Vec2,
    /// The top-left corner of the first tile.
    pub origin: Vec2,
    /// Tiles in each row.
    pub columns: usize,
    /// Row after row, from the top.
    pub cells: Vec<Tile>,
    /// More kinds of tile, each with its character. A file gives them in the order of those.
    pub legend: Vec<(char, TileKind)>,
}

impl Tiles {
    /// An empty grid at the origin.
    pub fn new(size: impl Into<Vec2>, columns: usize, rows: usize) -> Self {
        let cells = vec![Tile::Empty; columns * rows];
        Self { size: size.into(), origin: Vec2::ZERO, columns, cells, legend: Vec::new() }
    }

    /// The tile that `symbol` stands for in this grid.
    pub fn tile_of(&self, symbol: char) -> Option<Tile> {
        let index = || self.legend.iter().position(|entry| entry.0 == symbol);
        Tile::from_symbol(symbol).or_else(|| u8::try_from(index()?).ok().map(Tile::Legend))
    }

    /// The character of any of its tiles.
    pub fn symbol(&self, tile: Tile) -> char {
        self.entry(tile).map_or(tile.symbol(), |entry| entry.0)
    }

    /// What any of its tiles is, unless it is empty.
    pub fn kind(&self, tile: Tile) -> Option<TileKind> {
        self.entry(tile).map(|entry| entry.1.clone()).or_else(|| tile.kind(self.size))
    }

    fn entry(&self, tile: Tile) -> Option<&(char, TileKind)> {
        let Tile::Legend(index) = tile else { return None };
        self.legend.get(usize::from(index))
    }

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.cells.len().checked_div(self.columns).unwrap_or(0)
    }

    /// The tile in a cell. Outside the grid all is empty.
    pub fn get(&self, column: usize, row: usize) -> Tile {
        self.index(column, row).map_or(Tile::Empty, |index| self.cells[index])
    }

    /// Changes a cell. Outside the grid it does nothing.
    pub fn set(&mut self, column: usize, row: usize, tile: Tile) {
        if let Some(index) = self.index(column, row) {
            self.cells[index] = tile;
        }
    }

    /// The engine's definition of this grid. Its palette has slopes only if the grid has them or
    /// a legend, whose kinds come after them.
    pub fn to_def(&self) -> TileMapDef {
        let numbers: Vec<u8> = self.cells.iter().map(|tile| tile.number()).collect();
        let highest = numbers.iter().copied().fold(Tile::OneWay.number(), u8::max);
        let is_plain = self.legend.is_empty();
        let palette =
            Tile::ALL.get(..=usize::from(highest)).filter(|_| is_plain).unwrap_or(Tile::ALL);
        let columns = u32::try_from(self.columns).unwrap_or(u32::MAX);
        let mut def = TileMapDef::new(self.size, columns, numbers);
        def.origin = self.origin;
        def.kinds = palette.iter().filter_map(|tile| tile.kind(self.size)).collect();
        def.kinds.extend(self.legend.iter().map(|entry| entry.1.clone()));
        def
    }

    fn index(&self, column: usize, row: usize) -> Option<usize> {
        (column < self.columns && row < self.rows()).then(|| row * self.columns + column)
    }
}
