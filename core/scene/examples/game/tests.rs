use super::*;

#[test]
fn is_played_to_the_end() -> Result {
    let game = play(SCRIPT, 2000)?;
    let meadow =
        ["Coin", "beat the Slime", "Checkpoint", "Spikes", "back to the checkpoint", "Coin"];
    let cave = ["cave, in the air", "beat the Hedgehog", "Coin", "Crumble", "Switch", "Exit"];
    assert_eq!(game.news, [meadow, cave].concat());
    assert_eq!((game.is_won, game.coins), (true, 3));
    Ok(())
}

/// The news of a game that follows the script for `steps`, and then does `instead`.
fn strays(steps: usize, instead: &[(f32, Action)]) -> Result<String> {
    let game = play(&[&SCRIPT[..steps], instead].concat(), 700)?;
    assert!(!game.is_won);
    Ok(game.news.join("; "))
}

#[test]
fn an_enemy_kills_from_the_side() -> Result {
    let news = strays(4, &[])?;
    assert!(news.contains("in the air; back to the checkpoint; Spikes"), "{news}");
    Ok(())
}

#[test]
fn the_platform_crumbles_under_one_who_waits() -> Result {
    let news = strays(6, &[(180.0, Wait(60))])?;
    assert!(news.contains("Crumble; fell; back to the checkpoint"), "{news}");
    Ok(())
}

#[test]
fn the_door_stays_shut_for_one_who_jumps_over_the_switch() -> Result {
    let game = play(&[&SCRIPT[..7], &[(242.0, Jump)]].concat(), 900)?;
    assert_eq!((game.hero()?.position.x, game.coins, game.is_won), (280.0, 3, false));
    Ok(())
}
