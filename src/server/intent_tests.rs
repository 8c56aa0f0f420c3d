//! Aims in a crowd.

use super::tests::Harness;
use super::{ConnectionId, Policy};
use crate::model::{Position, RunId, Size, Token};
use crate::wire::{ClientMessage, ServerMessage};

fn join_and_aim(harness: &mut Harness, number: u16, at: Position) -> ConnectionId {
    let id = harness.visitor();
    let token = Token(number.to_le_bytes().repeat(16).try_into().unwrap());
    harness.say(
        id,
        &ClientMessage::Join { name: format!("p{number}"), token, arrival: Default::default() },
    );
    harness.pass_ms(1);
    harness.settle();
    let everything = Size::DEFAULT.into();
    harness.say(id, &ClientMessage::Look(vec![everything]));
    harness.say(id, &ClientMessage::Intend(Some(at)));
    id
}

#[test]
fn two_friends_see_each_other_within_a_second_whatever_the_crowd_in_their_view() {
    let policy = Policy { connections: 9999, ..Policy::example(RunId(1)) };
    let mut harness = Harness::with_policy(10, policy);
    for number in 2..3000 {
        join_and_aim(&mut harness, number, Position { x: 20 + number % 16, y: 10 + number % 15 });
    }
    harness.pass_ms(20);
    let friends =
        [0, 1].map(|number| join_and_aim(&mut harness, number, Position { x: 63, y: number }));
    (0..700 / 20).for_each(|_| harness.pass_ms(20));
    for (id, friend) in friends.into_iter().zip(["p1", "p0"]) {
        let Some(ServerMessage::Intents(list)) = harness.heard(id).pop() else {
            panic!("no list came")
        };
        assert_eq!((list[0].name.as_str(), list.len()), (friend, 53));
    }
}
