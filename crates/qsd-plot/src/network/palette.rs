//! Which classes get a colour of their own.

use plotters::style::RGBColor;
use qsd::Labels;

use super::canvas::{GREY, Rgb, shortened};
use crate::Colour;

/// The theme's colours but for black and grey, which mark other things,
const THEME_COLOURS: usize = 6;
/// and then these: indigo, wine, olive and lime.
const FURTHER_COLOURS: [Rgb; 4] = [[51, 34, 136], [136, 34, 85], [119, 119, 17], [170, 221, 68]];

/// One of the largest classes, or all the rest.
pub(super) struct Group {
    pub name: String,
    pub colour: Rgb,
    pub nodes: usize,
}

pub(super) struct Palette {
    pub groups: Vec<Group>,
    /// Each class's group.
    pub group_of: Vec<usize>,
}

impl Palette {
    pub fn new(labels: &Labels, class_name: &dyn Fn(usize) -> String) -> Self {
        let of_theme = (0..THEME_COLOURS)
            .map(|index| Colour::nth(index).rgb())
            .map(|RGBColor(red, green, blue)| [red, green, blue]);
        let colours: Vec<Rgb> = of_theme.chain(FURTHER_COLOURS).collect();
        let sizes = labels.class_sizes();
        let mut classes: Vec<usize> = (0..sizes.len()).collect();
        classes.sort_by_key(|&class| std::cmp::Reverse(sizes[class]));
        let rest = classes.split_off(classes.len().min(colours.len()));
        // A class then keeps its colour as labels are added.
        classes.sort_unstable();

        let mut group_of = vec![classes.len(); sizes.len()];
        let mut groups = Vec::new();
        for (class, colour) in classes.into_iter().zip(colours) {
            group_of[class] = groups.len();
            groups.push(Group { name: shortened(&class_name(class)), colour, nodes: sizes[class] });
        }
        if let Some(&first) = rest.first() {
            let name = if rest.len() == 1 {
                shortened(&class_name(first))
            } else {
                format!("{} other classes", rest.len())
            };
            groups.push(Group {
                name,
                colour: GREY,
                nodes: rest.iter().map(|&class| sizes[class]).sum(),
            });
        }
        Self { groups, group_of }
    }
}
