//! The conventional names. `docs/import.md` lists them; change both together.

use super::level::Labels;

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
    Spawn(Rank),
    /// Nothing that stops a player.
    Scenery,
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
const WORDS: [(Meaning, &str); 10] = [
    (
        Meaning::Scenery,
        "background backdrop back bg decor deco decoration detail parallax shadow sky no non not \
         water lava acid liquid spike hazard death kill killing damage hurt hurtbox \
         coin item pickup collectible enemy enemie mob monster npc camera",
    ),
    (Meaning::Ladder, "ladder climbable"),
    (Meaning::Moving, "moving movingplatform mover elevator lift"),
    (Meaning::OneWay, "oneway jumpthrough jumpthru passthrough dropthrough semisolid"),
    (Meaning::Sensor, "sensor trigger"),
    (Meaning::Collision, "collision collider collidable collide"),
    (Meaning::Crate, "crate pushable"),
    (Meaning::Ground, "solid ground terrain wall floor block blocking obstacle slope"),
    (Meaning::Platform, "platform"),
    (Meaning::Ground, "bound boundary boundarie"),
];

/// Words that say which part or copy of a thing it is, and not what it is.
const FILLER: &str = "left right top bottom mid middle center centre end tile object entity area \
                      zone rect shape layer";

/// Besides the word that ranks it, a spawn point's name has only these.
const SPAWN_FILLER: &str = "point position pos location marker main level one two p";

/// What the properties say, which outranks any name.
pub fn of_properties(labels: &Labels) -> Option<Meaning> {
    let solid = labels.flag(&["solid", "collides", "collide", "collidable", "collision"]);
    if labels.flag(&["ladder", "climbable"]) == Some(true) {
        Some(Meaning::Ladder)
    } else if is_marked_one_way(labels) == Some(true) {
        Some(Meaning::OneWay)
    } else {
        solid.map(|solid| if solid { Meaning::Collision } else { Meaning::Scenery })
    }
}

/// Whether a layer is called solid outright, and not after something that is.
pub fn says_solid(labels: &Labels) -> bool {
    labels.classes.iter().chain([&labels.name]).flat_map(|name| words(name)).any(|w| w == "solid")
}

pub fn is_marked_one_way(labels: &Labels) -> Option<bool> {
    labels.flag(&["oneway", "jumpthrough"])
}

/// What a layer or group is: any word of its class or name may say.
pub fn of_layer(labels: &Labels) -> Option<Meaning> {
    let meaning = |name: &String| {
        let words = words(name);
        spawn_rank(&words).map(|_| Meaning::Spawn(Rank::Layer)).or_else(|| lookup(&words))
    };
    of_properties(labels).or_else(|| labels.classes.iter().chain([&labels.name]).find_map(meaning))
}

/// What an object, tile or IntGrid value is by name. The last word must say, so a `WallTorch` is
/// no wall, though an earlier one may say otherwise, as in `one_way_platform`.
pub fn of_thing(labels: &Labels) -> Option<Meaning> {
    let meaning = |name: &String| {
        let words = words(name);
        let ending = [words.last()?.clone(), words[words.len().saturating_sub(2)..].concat()];
        lookup(&ending[..1]).or(lookup(&ending[1..])).and(lookup(&words))
    };
    let names = || labels.classes.iter().chain([&labels.name]);
    let by_class = labels.classes.iter().find_map(meaning);
    let by_name = meaning(&labels.name);
    let spawn = names().filter_map(|name| spawn_rank(&words(name))).max();
    let is_main_door = labels.name == "main" && labels.classes.iter().any(|class| class == "door");
    let spawn = spawn.or(is_main_door.then_some(Rank::Start)).map(Meaning::Spawn);
    match (by_class, by_name) {
        (Some(_), _) => by_class,
        (None, Some(Meaning::Scenery)) if spawn.is_some() => by_name,
        // A name is free text: it counts only where there is no class, and `platform` is too vague.
        (None, _) if spawn.is_some() || !labels.classes.is_empty() => spawn,
        (None, Some(Meaning::Platform)) => Some(Meaning::Ground),
        (None, _) => by_name,
    }
}

fn lookup(words: &[String]) -> Option<Meaning> {
    let pairs = words.windows(2).map(<[String]>::concat);
    let terms: Vec<String> = words.iter().cloned().chain(pairs).collect();
    let line = WORDS.iter().find(|(_, known)| terms.iter().any(|term| has(known, term)));
    line.map(|&(meaning, _)| meaning)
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

/// The telling words of a name, in lower case and the singular: `OneWay_platforms2` has `one`,
/// `way` and `platform`.
fn words(name: &str) -> Vec<String> {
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
        Some(stem) if !stem.ends_with('s') && word != "pos" => stem.to_owned(),
        _ => word.to_owned(),
    };
    spaced.split_whitespace().map(singular).filter(|word| !has(FILLER, word)).collect()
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
            ("Player Death Zones", Some(Scenery)),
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
            assert_eq!(of_layer(&Labels::new(name, [])), meaning, "{name}");
        }
    }

    #[test]
    fn things_go_by_their_last_word() {
        use Meaning::*;
        for (name, class, meaning) in [
            ("", "SecretWall", Some(Ground)),
            ("", "WallTorch", None),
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
            assert_eq!(of_thing(&Labels::new(name, [class.into()])), meaning, "{name} {class}");
        }
    }
}
