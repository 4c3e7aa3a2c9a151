//! Calls and their arguments: mostly sensible, so that a world builds up, and now and then not.

use surefoot::{
    Buttons, Cast, Collider, CrateDef, Filter, Input, Motion, ObstacleId, ObstacleKind, Outline,
    PathMode, PlatformDef, PlayerDef, PlayerId, Rect, Rotation, Shape, Side, SolidDef, Surface,
    TileKind, TileMapDef, TileRole, Tuning, TuningId, Vec2, World, ZoneDef,
};

use super::Call;
use crate::Dice;
use crate::generate::polygon;

/// Every handle of one type that a world has given out, and whether it is still good.
struct Handles<T>(Vec<(T, bool)>);

impl<T: Copy + PartialEq> Handles<T> {
    fn update(&mut self, live: impl Iterator<Item = T>) {
        self.0.iter_mut().for_each(|handle| handle.1 = false);
        for id in live {
            match self.0.iter_mut().find(|handle| handle.0 == id) {
                Some(known) => known.1 = true,
                None => self.0.push((id, true)),
            }
        }
    }

    /// One of them that `suits`, or a forged one; and whether it is stale.
    fn pick(&self, dice: &mut Dice, forge: fn(u64) -> T, suits: impl Fn(T) -> bool) -> (T, bool) {
        let suited: Vec<T> = self.0.iter().map(|handle| handle.0).filter(|&id| suits(id)).collect();
        let id = if suited.is_empty() || dice.one_in(24) {
            forge(dice.bits())
        } else {
            dice.pick(&suited)
        };
        (id, !self.0.contains(&(id, true)))
    }
}

pub struct Caller<'a, 'b> {
    dice: &'a mut Dice<'b>,
    players: Handles<PlayerId>,
    obstacles: Handles<ObstacleId>,
    tunings: Handles<TuningId>,
    /// Whether the call being made has a bad argument so far.
    is_bad: bool,
}

/// A [`Call`] of a method. Each argument is bound to a name, and then passed as in the list;
/// `=> answer` gives what the method leaves in an argument.
macro_rules! call {
    ($caller:ident, $($name:ident = $value:expr),*; $method:ident($($pass:expr),*) $(=> $out:ident)?) => {{
        $(let $name = $value;)*
        let arguments: &[String] = &[$(format!("{:?}", $name)),*];
        let text = format!("{}({})", stringify!($method), arguments.join(", "));
        let action = move |world: &mut World| {
            $(let mut $out = $out.clone();)?
            let answer = format!("{:?}", world.$method($($pass),*)?);
            $(let answer = format!("{answer} {:?}", $out);)?
            Ok(answer)
        };
        Call { text, action: Some(Box::new(action)), is_bad: std::mem::take(&mut $caller.is_bad) }
    }};
}

impl<'a, 'b> Caller<'a, 'b> {
    pub fn new(dice: &'a mut Dice<'b>) -> Self {
        let (players, obstacles) = (Handles(Vec::new()), Handles(Vec::new()));
        let tunings = Handles(vec![(TuningId::DEFAULT, true)]);
        Self { dice, players, obstacles, tunings, is_bad: false }
    }

    pub fn is_spent(&self) -> bool {
        self.dice.is_spent()
    }

    /// Learns which handles are good now.
    pub fn note(&mut self, world: &World) {
        self.players.update(world.players().map(|player| player.id));
        self.obstacles.update(world.obstacles().map(|obstacle| obstacle.id));
        // A world does not list its tunings, but a short sequence makes few.
        let tunings = (0..64).map(|n| TuningId::from_bits((1 + n / 16) << 32 | (n % 16)));
        self.tunings.update(tunings.filter(|&id| world.tuning(id).is_ok()));
    }

    pub fn call(&mut self) -> Call {
        match self.dice.int(0..=9) {
            0..=2 => Call { text: "step()".to_owned(), action: None, is_bad: false },
            3 | 4 => self.addition(),
            5 if self.dice.one_in(2) => self.control_call(),
            5 | 6 => self.player_call(),
            7 | 8 => self.obstacle_call(),
            _ => self.query(),
        }
    }

    fn addition(&mut self) -> Call {
        match self.dice.int(0..=11) {
            0..=3 => call!(self, def = self.player_def(); add_player(&def)),
            4 | 5 => {
                let def = SolidDef::new(self.outline());
                call!(self, def = def.with_surface(self.surface()); add_solid(&def))
            }
            6 | 7 => call!(self, def = self.platform_def(); add_platform(&def)),
            8 => call!(self, def = self.tile_map(); add_tile_map(&def)),
            9 => call!(self, def = CrateDef::new(self.rect()); add_crate(&def)),
            10 if self.dice.one_in(2) => {
                call!(self, def = self.zone_def(); add_ladder(&def))
            }
            10 => {
                call!(self, def = self.zone_def().with_kills(self.dice.one_in(4)); add_sensor(&def))
            }
            _ => call!(self, tuning = self.tuning(); add_tuning(&tuning)),
        }
    }

    fn encounter_call(&mut self) -> Call {
        match self.dice.int(0..=6) {
            0 => call!(self, id = self.player(); kill_player(id)),
            1 => call!(self, id = self.player(), on = self.dice.one_in(2);
                set_player_watches_ledges(id, on)),
            2 | 3 => call!(self, id = self.player(), on = !self.dice.one_in(3);
                set_player_solid(id, on)),
            4 => call!(self, id = self.player(), to = self.layers(); set_player_layers(id, to)),
            _ => call!(self, id = self.player(), to = self.layers(); set_player_senses(id, to)),
        }
    }

    fn player_call(&mut self) -> Call {
        if self.dice.one_in(6) {
            return self.encounter_call();
        }
        match self.dice.int(0..=12) {
            0..=2 => call!(self, id = self.player(), input = self.input(); set_input(id, input)),
            3 => call!(self, inputs = [(); 3].map(|()| (self.player(), self.input()));
                set_inputs(&inputs)),
            4 => call!(self, id = self.player(), to = self.place(); teleport_player(id, to)),
            5 => call!(self, id = self.player(), at = self.place(); revive_player(id, at)),
            6 => call!(self, id = self.player(); remove_player(id)),
            7 => call!(self, id = self.player(), kick = self.velocity(); add_impulse(id, kick)),
            8 => call!(self, id = self.player(), to = self.tuning_id(); set_player_tuning(id, to)),
            9 => call!(self, id = self.player(), mask = self.layers(); set_player_mask(id, mask)),
            10 => call!(self, id = self.player(), size = self.size(), shape = self.shape();
                set_player_collider(id, size, shape)),
            11 => call!(self, id = self.tuning_id(), to = self.tuning(); set_tuning(id, &to)),
            _ => call!(self, id = self.tuning_id(); remove_tuning(id)),
        }
    }

    fn obstacle_control(&mut self) -> Call {
        let (platform, loose) = (Some(ObstacleKind::Platform), Some(ObstacleKind::Crate));
        match self.dice.int(0..=11) {
            0 | 1 => call!(self, id = self.obstacle(loose), to = self.velocity();
                set_crate_velocity(id, to)),
            2 => call!(self, id = self.obstacle(loose); crate_velocity(id)),
            3 => call!(self, id = self.obstacle(platform); pause_path(id)),
            4 => call!(self, id = self.obstacle(platform); resume_path(id)),
            5 => call!(self, id = self.obstacle(platform); reverse_path(id)),
            6 => call!(self, id = self.obstacle(platform), to = self.speed();
                set_path_speed(id, to)),
            7 => call!(self, id = self.obstacle(platform); platform_motion(id)),
            8 => call!(self, id = self.obstacle(platform), to = self.dice.one_in(2);
                set_blocking(id, to)),
            9 => call!(self, id = self.obstacle(None), to = self.layers();
                set_obstacle_layers(id, to)),
            10 => call!(self, id = self.obstacle(None), to = self.dice.bits();
                set_obstacle_tag(id, to)),
            _ => call!(self, id = self.player(), to = self.dice.bits(); set_player_tag(id, to)),
        }
    }

    fn control_call(&mut self) -> Call {
        match self.dice.int(0..=4) {
            0 => call!(self, id = self.player(), to = self.velocity(); set_player_velocity(id, to)),
            1 => {
                call!(self, id = self.player(), speed = self.number(6.0); launch_player(id, speed))
            }
            2 => call!(self, id = self.player(); restore_air_moves(id)),
            3 => call!(self, id = self.player(); counters(id)),
            _ => {
                let stick = self.vector(|dice| dice.pick(&[0.0, 0.3, 1.0, 1.5]) * dice.sign());
                call!(self, id = self.player(), input = Input::Stick(stick, Buttons::NONE);
                    set_input(id, input))
            }
        }
    }

    fn rotation_call(&mut self) -> Call {
        let platform = Some(ObstacleKind::Platform);
        match self.dice.int(0..=5) {
            0..=2 => call!(self, id = self.obstacle(platform), to = self.rotation();
                set_rotation(id, to)),
            3 | 4 => call!(self, id = self.obstacle(platform), to = self.angle();
                teleport_to_angle(id, to)),
            _ => call!(self, id = self.obstacle(platform); rotation(id)),
        }
    }

    fn obstacle_call(&mut self) -> Call {
        if self.dice.one_in(6) {
            return self.rotation_call();
        }
        if self.dice.one_in(3) {
            return self.obstacle_control();
        }
        match self.dice.int(0..=7) {
            0 => {
                call!(self, id = self.obstacle(None), to = self.place(); teleport_obstacle(id, to))
            }
            1 => call!(self, id = self.obstacle(None); remove_obstacle(id)),
            2 => {
                call!(self, id = self.obstacle(None), to = self.outline(); set_outline(id, to.clone()))
            }
            3 => call!(self, id = self.obstacle(None), to = self.surface(); set_surface(id, to)),
            4 | 5 => {
                call!(self, id = self.obstacle(Some(ObstacleKind::Platform)), to = self.motion();
                set_motion(id, &to))
            }
            _ => call!(self, id = self.obstacle(Some(ObstacleKind::Tiles)), column = self.index(6),
                row = self.index(6), tile = self.index(4) as u8; set_tile(id, column, row, tile)),
        }
    }

    fn query(&mut self) -> Call {
        let mut sees = Filter::default();
        (sees.zones, sees.mask) = (self.dice.one_in(2), self.layers());
        match self.dice.int(0..=7) {
            0 => call!(self, cast = Cast::new(self.collider(), self.velocity()), filter = sees;
                cast(&cast, &filter)),
            1 => call!(self, casts = [Cast::ray(self.place(), self.velocity())], filter = sees,
                out = vec![None; self.dice.mostly(1, &[0, 2])];
                cast_batch(&casts, &filter, &mut out) => out),
            2 => call!(self, shape = self.collider(), most = self.distance(), filter = sees;
                closest(&shape, most, &filter)),
            3 => call!(self, shape = self.collider(), filter = sees, out = Vec::new();
                overlapping_obstacles(&shape, &filter, &mut out) => out),
            4 => call!(self, shape = self.collider(), out = Vec::new();
                overlapping_players(&shape, &mut out) => out),
            5 => call!(self, shape = self.collider(), most = self.distance(), mask = self.layers();
                nearest_free_spot(&shape, most, mask)),
            6 => {
                call!(self, ids = [self.player()], out = vec![Vec2::ZERO; self.dice.mostly(1, &[0, 2])];
                positions(&ids, &mut out) => out)
            }
            _ => call!(self, id = self.player(); contacts(id)),
        }
    }

    fn stale_if<T>(&mut self, (id, is_stale): (T, bool)) -> T {
        self.is_bad |= is_stale;
        id
    }

    fn player(&mut self) -> PlayerId {
        let picked = self.players.pick(self.dice, PlayerId::from_bits, |_| true);
        self.stale_if(picked)
    }

    /// Mostly one of `kind`, if that is given.
    fn obstacle(&mut self, kind: Option<ObstacleKind>) -> ObstacleId {
        let kind = self.dice.mostly(kind, &[None]);
        let suits = |id: ObstacleId| kind.is_none_or(|kind| id.kind() == kind);
        let picked = self.obstacles.pick(self.dice, ObstacleId::from_bits, suits);
        self.stale_if(picked)
    }

    fn tuning_id(&mut self) -> TuningId {
        self.tunings.pick(self.dice, TuningId::from_bits, |_| true).0
    }

    /// `plain`, or now and then any float at all.
    fn number(&mut self, plain: f32) -> f32 {
        const ODD: [f32; 10] =
            [f32::NAN, f32::INFINITY, 0.0, 1e-40, 0.001, 0.1, 4096.0, 32760.0, 32768.0, f32::MAX];
        let number = match self.dice.int(0..=63) {
            0..=61 => plain,
            62 => self.dice.pick(&ODD) * self.dice.sign(),
            _ => f32::from_bits(self.dice.bits() as u32),
        };
        self.is_bad |= !number.is_finite();
        number
    }

    fn vector(&mut self, plain: impl Fn(&mut Dice) -> f32) -> Vec2 {
        let plain = [plain(self.dice), plain(self.dice)];
        plain.map(|part| self.number(part)).into()
    }

    fn place(&mut self) -> Vec2 {
        self.vector(|dice| dice.length(96.0, 8.0) + dice.mostly(0.0, &[1.0, 2.0, -2.0, 0.3]))
    }

    fn size(&mut self) -> Vec2 {
        self.vector(|dice| dice.pick(&[8.0, 16.0, 8.0, 16.0, 48.0, 1.0, 96.0]))
    }

    fn velocity(&mut self) -> Vec2 {
        self.vector(|dice| dice.pick(&[0.0, 0.0, 1.0, 2.0, 8.0, 40.0]) * dice.sign())
    }

    fn speed(&mut self) -> f32 {
        let speed = self.dice.pick(&[0.0, 0.5, 2.0, 30.0, -1.0]);
        self.number(speed)
    }

    /// A query's reach, which may be infinite.
    fn distance(&mut self) -> f32 {
        self.dice.mostly(32.0, &[0.0, -1.0, f32::NAN, f32::INFINITY, 1e9])
    }

    fn index(&mut self, count: usize) -> u32 {
        if self.dice.one_in(16) {
            self.dice.bits() as u32
        } else {
            self.dice.count(count - 1) as u32
        }
    }

    fn layers(&mut self) -> u32 {
        self.dice.mostly(1, &[2, 0, u32::MAX])
    }

    fn rect(&mut self) -> Rect {
        let (place, size) = (self.place(), self.size());
        Rect::new(place.x, place.y, size.x, size.y)
    }

    fn shape(&mut self) -> Shape {
        self.dice.pick(&[Shape::Box, Shape::Capsule])
    }

    fn collider(&mut self) -> Collider {
        Collider::new(self.rect(), self.shape())
    }

    fn outline(&mut self) -> Outline {
        match self.dice.int(0..=7) {
            0..=4 => self.rect().into(),
            5 | 6 => {
                let rect = self.rect();
                Outline::Polygon(polygon(self.dice, rect, 0.25))
            }
            _ => Outline::Polygon((0..self.dice.count(10)).map(|_| self.place()).collect()),
        }
    }

    fn surface(&mut self) -> Surface {
        let mut surface = self.dice.mostly(Surface::SOLID, &[Surface::ONE_WAY]);
        let conveyor = self.dice.mostly(0.0, &[1.0, -3.0]);
        (surface.conveyor, surface.grip) = (self.number(conveyor), self.number(1.0));
        (surface.layers, surface.face) = (self.layers(), self.dice.mostly(Side::Top, &Side::ALL));
        let bounce = self.dice.mostly(0.0, &[6.0]);
        surface.bounce = self.number(bounce);
        surface
    }

    fn motion(&mut self) -> Motion {
        match self.dice.int(0..=2) {
            0 => Motion::Velocity(self.velocity()),
            1 => Motion::Target(self.place()),
            _ => {
                let points: Vec<_> = (0..self.dice.count(3)).map(|_| self.place()).collect();
                let mode = self.dice.pick(&[PathMode::PingPong, PathMode::Loop, PathMode::Once]);
                let speed = self.dice.pick(&[2.0, 30.0]);
                Motion::path(points, self.number(speed), mode)
                    .with_flow(self.dice.one_in(3))
                    .with_ease(self.dice.one_in(3))
                    .with_wait(self.dice.mostly(0, &[1, 2, 5, u32::MAX]))
            }
        }
    }

    fn angle(&mut self) -> f32 {
        let degrees =
            self.dice.pick(&[0.0, 5.0, 30.0, 45.0, 90.0, 180.0, 400.0]) * self.dice.sign();
        self.number(degrees)
    }

    fn rotation(&mut self) -> Rotation {
        match self.dice.int(0..=3) {
            0 | 1 => {
                let degrees = self.dice.pick(&[0.0, 0.5, 3.0, 10.0, 45.0, 46.0]) * self.dice.sign();
                Rotation::Spin(self.number(degrees))
            }
            2 => {
                let ticks = self.dice.mostly(60, &[0, 1, 2, 7, 16, u32::MAX]);
                Rotation::Swing { degrees: self.angle(), ticks }
            }
            _ => Rotation::Target(self.angle()),
        }
    }

    fn parent(&mut self) -> Option<ObstacleId> {
        self.dice.one_in(3).then(|| self.obstacle(Some(ObstacleKind::Platform)))
    }

    fn platform_def(&mut self) -> PlatformDef {
        let parent = self.parent();
        // A part that has a motion is refused, so few should.
        let moves = parent.is_none() || self.dice.one_in(16);
        let motion = if moves { self.motion() } else { Motion::STILL };
        let mut def = PlatformDef::new(self.outline(), motion).with_surface(self.surface());
        (def.parent, def.upright) = (parent, self.dice.one_in(3));
        def.pivot = self.dice.one_in(4).then(|| self.place());
        if self.dice.one_in(4) {
            def.angle = self.angle();
        }
        if moves && self.dice.one_in(3) {
            def.rotation = self.rotation();
        }
        def
    }

    fn zone_def(&mut self) -> ZoneDef {
        ZoneDef::new(self.rect()).with_parent(self.parent())
    }

    fn tile_map(&mut self) -> TileMapDef {
        let tiles = (0..self.dice.mostly(36, &[0, 7])).map(|_| self.dice.mostly(0, &[1, 1, 2, 3]));
        let tiles = tiles.collect();
        let mut def =
            TileMapDef::new(self.vector(|_| 16.0), self.dice.mostly(6, &[0, 1, u32::MAX]), tiles);
        def.origin = self.place();
        let Vec2 { x: w, y: h } = self.vector(|dice| dice.pick(&[16.0, 8.0]));
        let slope = Outline::Polygon(polygon(self.dice, Rect::new(0.0, 0.0, w, h), 0.25));
        let role = self.dice.mostly(TileRole::Solid, TileRole::ALL);
        def.kinds.push(TileKind::shaped(slope, self.surface()).with_role(role));
        def.kinds[1].role = self.dice.mostly(TileRole::Solid, TileRole::ALL);
        def
    }

    fn player_def(&mut self) -> PlayerDef {
        let mut def = PlayerDef::new(self.place());
        (def.size, def.shape, def.tuning) = (self.size(), self.shape(), self.tuning_id());
        def.solid = self.dice.one_in(3);
        def.with_senses(self.dice.mostly(0, &[1])).with_watches_ledges(self.dice.one_in(4))
    }

    fn input(&mut self) -> Input {
        if self.dice.one_in(4) {
            Input::Velocity(self.velocity())
        } else {
            Buttons::from_bits((self.dice.count(255) & self.dice.count(255)) as u8).into()
        }
    }

    fn tuning(&mut self) -> Tuning {
        let mut t = self.dice.pick(&[Tuning::agile(), Tuning::classic()]);
        let always = [&mut t.gravity, &mut t.max_fall, &mut t.run_speed, &mut t.jump_speed];
        let always = always.into_iter().chain([&mut t.corner_correction, &mut t.crouch_speed]);
        let speeds =
            [&mut t.dash_speed, &mut t.wall_slide_speed, &mut t.climb_speed, &mut t.push_speed];
        let others = [&mut t.ground_accel, &mut t.air_accel, &mut t.jump_cut, &mut t.crouch_height];
        let pairs = [&mut t.slide_size, &mut t.wall_jump].into_iter().flatten();
        let optional = speeds.into_iter().chain(others).flatten();
        for field in always.chain(optional).chain(pairs.flat_map(|v| [&mut v.x, &mut v.y])) {
            *field = self.number(*field);
        }
        for count in
            [&mut t.air_jumps, &mut t.coyote_ticks, &mut t.jump_buffer_ticks, &mut t.dash_ticks]
        {
            *count = self.index(12);
        }
        t
    }
}
