//! The link codes that are out, and the limits on guessing them. A restart ends them all.

use std::collections::{HashMap, VecDeque};
use std::net::IpAddr;

use crate::model::{
    AddressGroup, Cause, DeviceId, LeakyBucket, LinkCode, Moment, PlayerId, Refusal, limits, span,
};

#[derive(Clone, Copy)]
pub struct Grant {
    pub code: LinkCode,
    pub player: PlayerId,
    /// The device that has asked for it, unless the host has.
    pub giver: Option<DeviceId>,
    /// Whether it has come by a connection that others can read, without being used up.
    pub is_exposed: bool,
}

#[derive(Default)]
pub struct LinkCodes {
    /// With the end of each, oldest first.
    grants: VecDeque<(Grant, Moment)>,
    wrong_by_address: HashMap<Option<AddressGroup>, LeakyBucket>,
    wrong_in_all: LeakyBucket,
}

impl LinkCodes {
    pub fn add(&mut self, grant: Grant, now: Moment) {
        let is_own = |(other, _): &(Grant, _)| other.player == grant.player;
        if self.grants.iter().filter(|it| is_own(it)).count() >= limits::LINK_CODES_PER_PLAYER
            && let Some(oldest) = self.grants.iter().position(is_own)
        {
            self.grants.remove(oldest);
        } else if self.grants.len() >= limits::LINK_CODES {
            self.grants.pop_front();
        }
        self.grants.push_back((grant, now + limits::LINK_CODE_LIFE));
    }

    /// Past the limits on wrong codes, a right one is refused too, or a guesser would learn that it is right.
    pub fn find(
        &mut self,
        typed: &str,
        from: Option<IpAddr>,
        now: Moment,
    ) -> Result<Grant, Refusal> {
        self.wrong_by_address.retain(|_, bucket| !bucket.level(now).is_zero());
        let own = self.wrong_by_address.entry(from.map(AddressGroup::from)).or_default();
        let buckets = [
            (own, limits::WRONG_CODES_PER_ADDRESS),
            (&mut self.wrong_in_all, limits::WRONG_CODES_IN_ALL),
        ];
        if buckets.iter().any(|(bucket, (burst, cost))| bucket.level(now) >= *cost * *burst) {
            let message = "too many wrong codes have been tried; try again in a minute";
            return Err(Cause::TooManyCodes.refusal(message));
        }
        let code = LinkCode::parse(typed);
        let found = self.grants.iter().find(|&&(grant, end)| Some(grant.code) == code && now < end);
        found.map(|&(grant, _)| grant).ok_or_else(|| {
            buckets.into_iter().for_each(|(bucket, (_, cost))| bucket.add(cost, now));
            wrong_code()
        })
    }

    pub fn expose(&mut self, code: LinkCode) {
        self.grants.iter_mut().for_each(|(grant, _)| grant.is_exposed |= grant.code == code);
    }

    pub fn retain(&mut self, keeps: impl Fn(&Grant) -> bool) {
        self.grants.retain(|(grant, _)| keeps(grant));
    }
}

pub fn wrong_code() -> Refusal {
    let life = span(limits::LINK_CODE_LIFE);
    let message = format!("that code is wrong, used, or over {life} old; get a new one");
    Cause::WrongCode.refusal(message)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn with_code() -> (LinkCodes, String) {
        let (mut codes, code) = (LinkCodes::default(), LinkCode::new([1; 8]));
        codes.add(
            Grant { code, player: PlayerId(1), giver: None, is_exposed: false },
            Moment::START,
        );
        (codes, code.to_string())
    }

    #[test]
    fn a_code_ends_after_minutes() {
        let ((mut codes, code), end) = (with_code(), Moment::START + limits::LINK_CODE_LIFE);
        assert!(codes.find(&code, None, end - Duration::from_millis(1)).is_ok());
        assert!(codes.find(&code, None, end).is_err());
    }

    #[test]
    fn guesses_are_few_from_one_address_and_from_any_number() {
        let heard = |address: fn(u32) -> IpAddr| {
            let (mut codes, _) = with_code();
            let guess = |ms: &u32| {
                let now = Moment::START + Duration::from_millis((*ms).into());
                codes.find("AAAA-AAAA", Some(address(*ms)), now).err() == Some(wrong_code())
            };
            (0..300_000).step_by(20).filter(guess).count()
        };
        assert_eq!(heard(|ms| std::net::Ipv6Addr::from_bits(1 << 100 | u128::from(ms)).into()), 70);
        assert_eq!(heard(|ms| std::net::Ipv4Addr::from_bits(ms).into()), 3200);
    }

    #[test]
    fn a_guesser_shuts_out_only_their_own_address() {
        let ((mut codes, code), guesser) = (with_code(), Some(IpAddr::from([192, 0, 2, 1])));
        (0..1000).for_each(|_| assert!(codes.find("AAAA-AAAA", guesser, Moment::START).is_err()));
        assert!(codes.find(&code, guesser, Moment::START).is_err());
        assert!(codes.find(&code, None, Moment::START).is_ok());
    }
}
