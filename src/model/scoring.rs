//! What makes one team better than another.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{ColorIndex, Position, Template};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scoring {
    Pixels,
    /// As a setting, this means pixels for as long as no team has a template.
    #[default]
    Template,
}

impl Scoring {
    pub fn word(self) -> &'static str {
        match self {
            Self::Pixels => "pixels",
            Self::Template => "template",
        }
    }

    /// What counts, for a heading.
    pub fn measure(self) -> &'static str {
        match self {
            Self::Pixels => "most pixels",
            Self::Template => "most of the template",
        }
    }
}

/// How far a team has come with its template. A pixel that is right with no player's doing is in neither count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub earned: u32,
    pub wrong: u32,
    /// The history's row of the last pixel that was earned. It is exact only where it settles a tie.
    pub reached: u64,
}

impl Progress {
    /// `shown` gives a pixel's colour, and its row if a player has painted it in this round. Painting
    /// blank earns nothing, or a team could earn its background by spoiling and mending it.
    pub fn of(
        template: &Template,
        blank: ColorIndex,
        mut shown: impl FnMut(Position) -> (ColorIndex, Option<u64>),
    ) -> Self {
        let mut progress = Self::default();
        for wanted in template.pixels() {
            match shown(wanted.position) {
                (color, _) if color != wanted.color => progress.wrong += 1,
                (color, Some(row)) if color != blank => {
                    (progress.earned, progress.reached) =
                        (progress.earned + 1, progress.reached.max(row));
                }
                _ => {}
            }
        }
        progress
    }

    /// Rounded down, so that it is 100 only when all is right.
    pub fn percent(self) -> u8 {
        ((self.share() * 100) >> 64) as u8
    }

    /// Greater is better: the larger share, and of two equal ones the earlier.
    pub fn merit(self) -> (u128, Reverse<u64>) {
        (self.share(), Reverse(self.reached))
    }

    /// In so many bits that no two different fractions come out the same.
    fn share(self) -> u128 {
        (u128::from(self.earned) << 64)
            .div_ceil((u128::from(self.earned) + u128::from(self.wrong)).max(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{IndexedImage, Size};

    #[test]
    fn only_what_players_have_made_right_is_earned() {
        let image = IndexedImage::new(Size::new(6, 1).unwrap(), vec![0, 0, 5, 5, 5, 0]).unwrap();
        let template = Template::new(image, Position::new(0, 0), Size::DEFAULT).unwrap();
        let shown = [(0, None), (0, Some(9)), (5, None), (5, Some(4)), (0, None), (3, Some(7))];
        let progress = Progress::of(&template, ColorIndex(0), |at| {
            let (color, row) = shown[usize::from(at.x)];
            (ColorIndex(color), row)
        });
        assert_eq!(
            (progress, progress.percent()),
            (Progress { earned: 1, wrong: 2, reached: 4 }, 33)
        );
    }

    #[test]
    fn equal_shares_go_by_who_was_first() {
        let progress = |earned, wrong, reached| Progress { earned, wrong, reached };
        assert!(progress(1, 2, 5).merit() > progress(100, 200, 6).merit());
        assert!(progress(1000, 1, 9).merit() > progress(999, 1, 1).merit());
        assert_eq!(
            [(0, 0), (7, 93), (999, 1), (3, 0)].map(|it| progress(it.0, it.1, 0).percent()),
            [0, 7, 99, 100]
        );
    }
}
