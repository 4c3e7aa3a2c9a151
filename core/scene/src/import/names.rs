//! The conventional names. `docs/import.md` lists them; change both together.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::labels::Labels;

/// What a name or property says that a thing is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Solid, and drawn for that purpose alone.
    Collision,
    /// Solid, or a picture of something solid.
    Ground,
    /// Solid for some authors and one-way for others.
    Platform,
    OneWay,
    Ladder,
    Moving,
    Crate,
    Sensor,
    /// A sensor that harms.
    Hazard,
    Spawn(Rank),
    /// Something that the game handles, such as an exit.
    Prop,
    /// Nothing that stops a player.
    Scenery,
}

impl Meaning {
    pub fn is_ground(self) -> bool {
        matches!(self, Self::Collision | Self::Ground | Self::Platform)
    }
}

/// What a name says, and whether it could as well be read as ground or as something unknown.
#[derive(Clone, Copy)]
pub struct Reading {
    pub meaning: Meaning,
    pub is_mixed: bool,
}

impl From<Meaning> for Reading {
    fn from(meaning: Meaning) -> Self {
        Self { meaning, is_mixed: false }
    }
}

/// How sure it is that a spawn point is the player's. Only the surest in a level count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// It only lies in a layer of spawn points.
    Layer,
    Spawn,
    Start,
    Player,
}

/// The first line that has a word of a name gives its meaning.
const WORDS: [(Meaning, &str); 11] = [
    (
        Meaning::Scenery,
        "background backdrop back bg decor deco decoration detail parallax shadow sky no non not \
         coin item pickup collectible enemy enemie mob monster npc camera",
    ),
    (
        Meaning::Hazard,
        "hazard danger spike saw lava acid water liquid trap death deadly kill killing damage hurt \
         hurtbox",
    ),
    (Meaning::Ladder, "ladder climbable"),
    (Meaning::Moving, "moving movingplatform mover elevator lift"),
    (Meaning::OneWay, "oneway jumpthrough jumpthru passthrough dropthrough semisolid"),
    (Meaning::Sensor, "sensor trigger"),
    (Meaning::Collision, "collision collider collidable collide blocked"),
    (Meaning::Crate, "crate pushable"),
    (Meaning::Ground, "solid ground terrain wall floor block blocking obstacle slope ramp"),
    (Meaning::Platform, "platform"),
    (Meaning::Ground, "bound boundary boundarie"),
];

/// These count only as the last word, so that an `ExitTrigger` is a sensor and a `WallSwitch` no
/// wall.
const PROPS: &str = "exit goal finish door portal checkpoint key switch lever button sign chest";

/// Words that say which part or copy of a thing it is, and not what it is.
const FILLER: &str = "left right top bottom up down mid middle center centre end surface tile \
                      object entity area zone rect shape layer";

/// Besides the word that ranks it, a spawn point's name has only these.
const SPAWN_FILLER: &str = "point position pos location marker main level one two p";

/// The properties that hold a class where the editor had no field for one.
const CLASS_PROPERTIES: &[&str] = &["class", "type", "kind", "data"];

/// Whether a class or the name has one of `wanted`, which are parted by spaces.
pub fn has_word(labels: &Labels, wanted: &str) -> bool {
    let names = labels.classes.iter().chain([&labels.name]);
    names.flat_map(|name| all_words(name)).any(|word| has(wanted, &word))
}

/// What the name of a property states, and whether it does so by being true, as `solid` does and
/// `no_collision` does not. It is one known word, which a word for ground may follow, as in
/// `isOneWayPlatform`.
pub fn of_property(name: &str) -> Option<(Meaning, bool)> {
    let words = all_words(name);
    let skip = |words: &[String], list| usize::from(words.first().is_some_and(|it| has(list, it)));
    let words = &words[skip(&words, "is has")..];
    let denials = skip(words, "no non not");
    let words = &words[denials..];
    let (last, others) = words.split_last()?;
    let is_of_ground = lookup(std::slice::from_ref(last)).is_some_and(Meaning::is_ground);
    let before_ground = || lookup(&[others.concat()]).filter(|_| is_of_ground);
    Some((lookup(&[words.concat()]).or_else(before_ground)?, denials == 0))
}

/// What a layer or group is: any word of its class or name may say.
pub fn of_layer(labels: &Labels) -> Option<Reading> {
    labels.classes.iter().chain([&labels.name]).find_map(|name| {
        let words = words(name);
        if spawn_rank(&words).is_some() {
            return Some(Meaning::Spawn(Rank::Layer).into());
        }
        let meaning = read(&words)?.meaning;
        let has_ground = words.chunks(1).filter_map(lookup).any(Meaning::is_ground);
        let is_passable = matches!(meaning, Meaning::Scenery | Meaning::Hazard | Meaning::Prop);
        Some(Reading { meaning, is_mixed: has_ground && is_passable })
    })
}

/// What an object, tile or IntGrid value is by name. An object's last word must be known, so a
/// `WallTorch` is no wall, though an earlier one may say otherwise, as in `one_way_platform`.
pub fn of_thing(labels: &Labels, is_object: bool) -> Option<Reading> {
    let reading = |name: &str| {
        let words = words(name);
        read(&words).filter(|_| !is_object || ending(&words).is_some())
    };
    let names = || labels.classes.iter().chain([&labels.name]);
    let spawn = names().filter_map(|name| spawn_rank(&words(name))).max();
    let is_main_door = labels.name == "main" && labels.classes.iter().any(|class| class == "door");
    let spawn = spawn.or(is_main_door.then_some(Rank::Start)).map(|it| Meaning::Spawn(it).into());
    let by_name = reading(&labels.name);
    let by_class = match labels.classes.is_empty() {
        true => labels.property(CLASS_PROPERTIES).and_then(|class| reading(class.as_str()?)),
        false => labels.classes.iter().find_map(|class| reading(class)),
    };
    match (by_class.map(|it| it.meaning), by_name.map(|it| it.meaning)) {
        (Some(Meaning::Prop), _) => spawn.or(by_class),
        (Some(_), _) => by_class,
        (None, Some(Meaning::Scenery)) if spawn.is_some() => by_name,
        // A name is free text: it counts only where there is no class, and `platform` is too vague.
        (None, _) if spawn.is_some() || !labels.classes.is_empty() => spawn,
        (None, Some(Meaning::Platform)) => Some(Meaning::Ground.into()),
        (None, _) => by_name,
    }
}

fn read(words: &[String]) -> Option<Reading> {
    let (meaning, ending) = (lookup(words), ending(words));
    if ending == Some(Meaning::Prop) && meaning != Some(Meaning::Scenery) {
        return ending.map(Reading::from);
    }
    let meaning = meaning?;
    let is_mixed = match meaning {
        Meaning::Scenery | Meaning::Hazard | Meaning::Ladder => {
            ending.is_none_or(Meaning::is_ground)
        }
        _ => ending.is_none(),
    };
    Some(Reading { meaning, is_mixed })
}

/// The meaning of the last word, or of the last two as one.
fn ending(words: &[String]) -> Option<Meaning> {
    let last = words.last()?;
    let pair = words[words.len().saturating_sub(2)..].concat();
    (lookup(std::slice::from_ref(last)).or_else(|| lookup(&[pair])))
        .or_else(|| has(PROPS, last).then_some(Meaning::Prop))
}

fn lookup(words: &[String]) -> Option<Meaning> {
    // Not a hash map, which valgrind would report to a C host as lost.
    static LINES: LazyLock<BTreeMap<&str, usize>> = LazyLock::new(|| {
        let lines = WORDS.iter().enumerate();
        lines
            .flat_map(|(n, (_, line))| line.split_whitespace().map(move |word| (word, n)))
            .collect()
    });
    let terms = words.iter().cloned().chain(words.windows(2).map(<[String]>::concat));
    terms.filter_map(|term| LINES.get(term.as_str())).min().map(|&line| WORDS[line].0)
}

fn spawn_rank(words: &[String]) -> Option<Rank> {
    let rank = |word: &String| match word.as_str() {
        "player" | "hero" | "playerstart" | "playerspawn" | "mainplayer" => Some(Rank::Player),
        "start" | "startpoint" => Some(Rank::Start),
        "spawn" | "spawnpoint" => Some(Rank::Spawn),
        _ => None,
    };
    let telling = words.iter().filter(|word| !has(SPAWN_FILLER, word));
    telling.map(rank).collect::<Option<Vec<_>>>()?.into_iter().max()
}

fn has(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

/// The telling words of a name.
fn words(name: &str) -> Vec<String> {
    all_words(name).into_iter().filter(|word| !has(FILLER, word)).collect()
}

/// The words of a name, in lower case and the singular: `OneWay_platforms2` has `one`, `way` and
/// `platform`.
fn all_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for c in name.replace("1way", "oneway").chars() {
        if after_lower && c.is_uppercase() {
            spaced.push(' ');
        }
        after_lower = c.is_lowercase();
        spaced.extend(if c.is_alphabetic() { c } else { ' ' }.to_lowercase());
    }
    let singular = |word: &str| match word.strip_suffix('s') {
        Some(stem) if !stem.ends_with('s') && !matches!(word, "pos" | "is" | "has") => {
            stem.to_owned()
        }
        _ => word.to_owned(),
    };
    spaced.split_whitespace().map(singular).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layers_go_by_any_word() {
        use Meaning::*;
        for (name, meaning) in [
            ("Collisions", Some(Collision)),
            ("COLLISION_LAYER", Some(Collision)),
            ("Player collision", Some(Collision)),
            ("No collision", Some(Scenery)),
            ("Background walls", Some(Scenery)),
            ("Wall_shadows", Some(Scenery)),
            ("Player Death Zones", Some(Hazard)),
            ("Doors", Some(Prop)),
            ("Ground 2", Some(Ground)),
            ("Platforms", Some(Platform)),
            ("Moving Platforms", Some(Moving)),
            ("one-way collision", Some(OneWay)),
            ("OneWayPlatforms", Some(OneWay)),
            ("pass through", Some(OneWay)),
            ("Spawn points", Some(Spawn(Rank::Layer))),
            ("Foreground", None),
            ("Tile Layer 1", None),
        ] {
            assert_eq!(of_layer(&Labels::new(name, [])).map(|it| it.meaning), meaning, "{name}");
        }
    }

    #[test]
    fn things_go_by_their_last_word() {
        use Meaning::*;
        for (name, class, meaning) in [
            ("", "SecretWall", Some(Ground)),
            ("", "WallTorch", None),
            ("", "WallSwitch", Some(Prop)),
            ("", "ExitTrigger", Some(Sensor)),
            ("main", "door", Some(Spawn(Rank::Start))),
            ("", "ladder_top", Some(Ladder)),
            ("", "one_way", Some(OneWay)),
            ("", "MovingPlatform", Some(Moving)),
            ("", "MovingEnemy", Some(Scenery)),
            ("ladder", "sprite", None),
            ("platform3", "", Some(Ground)),
            ("mainPlayer", "", Some(Spawn(Rank::Player))),
            ("player 2", "actor", Some(Spawn(Rank::Player))),
            ("north", "SpawnPoint", Some(Spawn(Rank::Spawn))),
            ("enemy", "spawn", Some(Scenery)),
            ("", "EnemySpawn", None),
            ("", "", None),
        ] {
            let reading = of_thing(&Labels::new(name, [class.into()]), true);
            assert_eq!(reading.map(|it| it.meaning), meaning, "{name} {class}");
        }
    }
}
