//! Aims in a crowd.

use super::tests::Harness;
use super::{ConnectionId, Policy};
use crate::model::RunId;
use crate::wire::{Area, ClientMessage, Point, ServerMessage};

const SIDE: u16 = 64;

fn join_and_aim(harness: &mut Harness, number: u16, at: Point) -> ConnectionId {
    let id = harness.visitor();
    let token = number.to_le_bytes().repeat(16).try_into().unwrap();
    harness.say(id, &ClientMessage::Join { name: format!("p{number}"), token });
    harness.pass_ms(1);
    harness.settle();
    let everything = Area { corner: Point { x: 0, y: 0 }, width: SIDE, height: SIDE };
    harness.say(id, &ClientMessage::Look(vec![everything]));
    harness.say(id, &ClientMessage::Intend(Some(at)));
    id
}

#[test]
fn two_friends_see_each_other_within_a_second_whatever_the_crowd_in_their_view() {
    let policy = Policy { connections: 9999, ..Policy::example(RunId(1)) };
    let mut harness = Harness::with_policy(10, policy);
    for number in 2..3000 {
        join_and_aim(&mut harness, number, Point { x: 20 + number % 16, y: 10 + number % 15 });
    }
    harness.pass_ms(20);
    let friends =
        [0, 1].map(|number| join_and_aim(&mut harness, number, Point { x: 63, y: number }));
    (0..700 / 20).for_each(|_| harness.pass_ms(20));
    for (id, friend) in friends.into_iter().zip(["p1", "p0"]) {
        let Some(ServerMessage::Intents(list)) = harness.heard(id).pop() else {
            panic!("no list came")
        };
        assert_eq!((list[0].name.as_str(), list.len()), (friend, 53));
    }
}
