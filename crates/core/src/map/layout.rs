//! Lays a map out so that it stays legible however large it grows.
//!
//! Each workload has a row, and each arrow a line of its own in that row, with its words on it. All arrows to one box
//! join in one upright lane. So no two labels meet, and lines cross only at right angles.

use super::drawing::{Drawing, Element, FONT};
use super::{Area, Link, Spot, SystemMap};
use crate::Severity;

const MARGIN: i64 = 16;
/// The room inside a boundary, and that of its caption.
const PADDING: i64 = 12;
const CAPTION: i64 = 26;
const BOX_WIDTH: i64 = 176;
const CALLERS_WIDTH: i64 = 96;
const GAP: i64 = 14;
const LINE: i64 = 16;
const LANE: i64 = 10;
/// The height of an arrow with its two lines of words.
const ARROW: i64 = 40;
/// How many characters fit into a box, and how wide one of an arrow's words is at most on average.
const TITLE_CHARACTERS: usize = 19;
const LINE_CHARACTERS: usize = 26;
const CHARACTER_WIDTH: f64 = 6.3;

const INK: &str = "#1c2330";
const MUTED: &str = "#525c6e";
const EDGE: &str = "#7c8698";
const PAPER: &str = "#ffffff";
const LANE_COLOURS: [&str; 6] = ["#1f62c9", "#0c7a5b", "#a3480c", "#7b3fc4", "#b52a62", "#0b6f87"];

#[derive(Clone, Copy, Default)]
struct Frame {
    left: i64,
    top: i64,
    right: i64,
    bottom: i64,
}

impl Frame {
    fn middle(self) -> i64 {
        (self.top + self.bottom) / 2
    }

    fn outline(self, fill: &str, stroke: &str) -> Element {
        let sized = Element::new("rect").with("width", self.right - self.left).with("height", self.bottom - self.top);
        sized.with("x", self.left).with("y", self.top).with("rx", 7).with("fill", fill).with("stroke", stroke)
    }
}

impl SystemMap {
    pub fn draw(&self) -> Drawing {
        let in_area = |area: Area| (0..self.spots.len()).filter(move |spot| self.spots[*spot].area == area);
        let network_room = if self.network.is_some() { PADDING } else { 0 };
        let has_callers = in_area(Area::Callers).next().is_some();
        let environment_left = MARGIN + network_room + if has_callers { CALLERS_WIDTH + GAP } else { 0 };
        let environment_top = MARGIN + CAPTION + if self.network.is_some() { CAPTION } else { 0 };
        let call_lanes = lanes(&self.calls, &|spot| self.spots[spot].area != Area::Callers);
        let left = environment_left + PADDING + 2 * LANE + LANE * count_of(&call_lanes);

        let mut frames = vec![Frame::default(); self.spots.len()];
        let mut top = environment_top + CAPTION;
        for spot in in_area(Area::Environment) {
            top = self.place_row(&mut frames, spot, left, top);
        }
        let environment =
            Frame { left: environment_left, top: environment_top, right: left + BOX_WIDTH + PADDING, bottom: top };
        top += network_room + GAP;
        for spot in in_area(Area::Unattached) {
            top = self.place_row(&mut frames, spot, left, top);
        }

        let widest =
            self.accesses.iter().flat_map(|link| [&link.words, &link.how]).map(|words| words.chars().count()).max();
        let lanes_left = environment.right + 2 * GAP + (widest.unwrap_or(0) as f64 * CHARACTER_WIDTH) as i64;
        let mut resources: Vec<usize> = in_area(Area::Resources).collect();
        let network_right = lanes_left + LANE * resources.len() as i64 + 2 * GAP;
        let starts = self.starts_of_accesses(&frames);
        let bottom = self.place_resources(
            &mut frames,
            &mut resources,
            &starts,
            network_right + 3 * GAP,
            environment_top + PADDING,
        );
        for spot in in_area(Area::Callers) {
            let first = self.calls.iter().find(|link| link.from == spot).map_or(top, |link| frames[link.to].top + LINE);
            frames[spot] =
                Frame { left: MARGIN, top: first - LINE, right: MARGIN + CALLERS_WIDTH - GAP, bottom: first + LINE };
        }

        let lowest_endpoint =
            resources.iter().filter(|it| self.spots[**it].has_endpoint).map(|it| frames[*it].bottom).max();
        let network = Frame {
            left: environment.left - PADDING,
            top: environment.top - CAPTION,
            right: if lowest_endpoint.is_some() { network_right } else { environment.right + PADDING },
            bottom: environment.bottom.max(lowest_endpoint.unwrap_or(0)) + PADDING,
        };
        let right = frames.iter().map(|frame| frame.right).fold(network.right, i64::max);
        let (width, height) = (right + MARGIN, top.max(bottom).max(network.bottom) + MARGIN);

        let paper = Frame { left: 0, top: 0, right: width, bottom: height }.outline(PAPER, "none");
        let mut elements = vec![paper, words(MARGIN, MARGIN + 12, &self.title, 14, INK).with("font-weight", 600)];
        if let Some(caption) = &self.network {
            elements.extend(boundary(network, caption, "#f1f8f4", "#0c7a5b"));
        }
        elements.extend(boundary(environment, &self.environment, "#eef3fc", "#1f62c9"));
        for (link, lane) in self.calls.iter().zip(&call_lanes) {
            elements.extend(self.draw_call(link, &frames, left - 2 * LANE - LANE * lane.unwrap_or(0)));
        }
        for (link, start) in self.accesses.iter().zip(starts) {
            let position = resources.iter().position(|spot| *spot == link.to).unwrap_or(0);
            let colour = LANE_COLOURS[position % LANE_COLOURS.len()];
            // Arrows mostly run downwards, so a lower resource takes a nearer lane and crosses fewer.
            let lane = lanes_left + LANE * (resources.len() - 1 - position) as i64;
            let (from, to) = (frames[link.from], frames[link.to]);
            elements.push(arrow((from.right, start), lane, (to.left, to.middle()), colour));
            elements.push(dot(lane, start, colour));
            elements.push(words(environment.right + GAP + network_room / 2, start - 5, &link.words, 12, colour));
            elements.push(words(environment.right + GAP + network_room / 2, start + 13, &link.how, 11, MUTED));
        }
        for (spot, frame) in self.spots.iter().zip(&frames) {
            if spot.has_endpoint {
                elements.extend(endpoint(network_right, frame.middle()));
            }
            elements.push(draw_spot(spot, *frame));
        }
        let all = Element { children: elements, ..Element::new("g").with("font-family", FONT) };
        Drawing { title: format!("Architecture of {}", self.title), width, height, elements: vec![all] }
    }

    /// Gives where the next row starts.
    fn place_row(&self, frames: &mut [Frame], spot: usize, left: i64, top: i64) -> i64 {
        let arrows = self.accesses.iter().filter(|link| link.from == spot).count() as i64;
        let bottom = top + height_of(&self.spots[spot]).max(arrows * ARROW + 4);
        frames[spot] = Frame { left, top, right: left + BOX_WIDTH, bottom };
        bottom + GAP
    }

    /// The height at which each access leaves its row.
    fn starts_of_accesses(&self, frames: &[Frame]) -> Vec<i64> {
        let start = |(position, link): (usize, &Link)| {
            let count_in = |links: &[Link]| links.iter().filter(|other| other.from == link.from).count() as i64;
            let (before, all) = (count_in(&self.accesses[..position]), count_in(&self.accesses));
            frames[link.from].middle() + before * ARROW - (all - 1) * ARROW / 2
        };
        self.accesses.iter().enumerate().map(start).collect()
    }

    /// Puts each resource as near as it can be to the first arrow to it, and gives the lowest edge.
    fn place_resources(
        &self,
        frames: &mut [Frame],
        resources: &mut [usize],
        starts: &[i64],
        left: i64,
        mut top: i64,
    ) -> i64 {
        let first_arrow =
            |spot: usize| self.accesses.iter().zip(starts).filter(|(link, _)| link.to == spot).map(|(_, y)| *y).min();
        crate::order::sort_by_key(resources, |spot| first_arrow(*spot).unwrap_or(i64::MAX));
        for spot in resources.iter().copied() {
            let height = height_of(&self.spots[spot]);
            top = top.max(first_arrow(spot).map_or(top, |y| y - height / 2));
            // An arrow into the box must not run along one that leaves another row.
            let is_taken = |middle: i64| {
                self.accesses.iter().zip(starts).any(|(link, y)| link.to != spot && (middle - y).abs() < 6)
            };
            while is_taken(top + height / 2) {
                top += 4;
            }
            frames[spot] = Frame { left, top, right: left + BOX_WIDTH, bottom: top + height };
            top += height + GAP;
        }
        top
    }

    /// A call from outside enters a box near its top, any other lower down, and a call leaves near the bottom.
    fn draw_call(&self, link: &Link, frames: &[Frame], lane: i64) -> Vec<Element> {
        let (from, to) = (frames[link.from], frames[link.to]);
        if self.spots[link.from].area == Area::Callers {
            let lane = from.right + GAP;
            return vec![arrow((from.right, from.middle()), lane, (to.left, to.top + LINE), INK)];
        }
        let start = from.bottom - 8;
        vec![arrow((from.left, start), lane, (to.left, to.top + LINE + 12), MUTED), dot(lane, start, MUTED)]
    }
}

/// The lane of each call that needs one. Calls to one app share theirs, as do those that are never side by side.
fn lanes(calls: &[Link], needs_lane: &dyn Fn(usize) -> bool) -> Vec<Option<i64>> {
    let span_of = |callee: usize| {
        let ends = calls.iter().filter(|call| call.to == callee && needs_lane(call.from)).map(|call| call.from);
        ends.fold((callee, callee), |(first, last), caller| (first.min(caller), last.max(caller)))
    };
    let mut given: Vec<(usize, i64)> = Vec::new();
    let mut lane_of = |call: &Link| {
        if let Some((_, lane)) = given.iter().find(|(callee, _)| *callee == call.to) {
            return *lane;
        }
        let (first, last) = span_of(call.to);
        let meets = |other: usize| span_of(other).0 <= last && first <= span_of(other).1;
        let lane = (0..).find(|lane| !given.iter().any(|(other, its)| its == lane && meets(*other))).unwrap_or(0);
        given.push((call.to, lane));
        lane
    };
    calls.iter().map(|call| needs_lane(call.from).then(|| lane_of(call))).collect()
}

fn count_of(lanes: &[Option<i64>]) -> i64 {
    lanes.iter().flatten().max().map_or(0, |last| last + 1)
}

/// Breaks text into lines, after a space or hyphen where it can. Nothing is cut off, so that like names stay apart.
fn wrapped(text: &str, most: usize) -> Vec<String> {
    let mut lines = vec![String::new()];
    for word in text.split_inclusive([' ', '-', '_', '/']) {
        for piece in word.chars().collect::<Vec<_>>().chunks(most) {
            match lines.last_mut() {
                Some(line) if line.chars().count() + piece.len() <= most => line.extend(piece),
                _ => lines.push(piece.iter().collect()),
            }
        }
    }
    lines
}

/// Each line of a box, with its size and colour.
fn lines_of(spot: &Spot) -> Vec<(String, i64, &'static str)> {
    let mut lines: Vec<_> = wrapped(&spot.title, TITLE_CHARACTERS).into_iter().map(|line| (line, 13, INK)).collect();
    lines.extend(spot.lines.iter().flat_map(|line| wrapped(line, LINE_CHARACTERS)).map(|line| (line, 11, MUTED)));
    let identities = spot.identities.iter().flat_map(|name| wrapped(&format!("◆ {name}"), LINE_CHARACTERS));
    lines.extend(identities.map(|line| (line, 11, "#6a35b0")));
    lines
}

fn height_of(spot: &Spot) -> i64 {
    (lines_of(spot).len().max(2) as i64) * LINE + PADDING
}

fn draw_spot(spot: &Spot, frame: Frame) -> Element {
    let mut outline = frame.outline(if spot.is_off { "#eceef2" } else { PAPER }, EDGE);
    if spot.is_off || spot.is_existing || spot.area == Area::Callers {
        outline = outline.with("stroke-dasharray", "4 3");
    }
    let mut children = vec![outline];
    let left = frame.left + if spot.area == Area::Callers { 4 } else { 10 };
    for ((line, size, colour), row) in lines_of(spot).into_iter().zip(1..) {
        let size = if spot.area == Area::Callers { 12 } else { size };
        let text = words(left, frame.top + row * LINE + 3, &line, size, colour);
        children.push(if size == 13 { text.with("font-weight", 600) } else { text });
    }
    if let Some((gravest, count)) = spot.findings {
        let colour = match gravest {
            Severity::Error => "#c22c2c",
            Severity::Warning => "#9a5b00",
            Severity::Note => "#1f62c9",
        };
        children.push(
            Element::new("circle")
                .with("cx", frame.right - 4)
                .with("cy", frame.top + 4)
                .with("r", 9)
                .with("fill", colour),
        );
        let mut number = words(frame.right - 4, frame.top + 8, &count.to_string(), 11, PAPER);
        // Only screen readers get the noun.
        let noun = if count == 1 { " finding" } else { " findings" };
        number.children.push(Element { text: noun.to_owned(), ..Element::new("tspan") }.with("font-size", 0));
        children.push(number.with("text-anchor", "middle"));
    }
    Element { children, opens: spot.path.clone(), ..Element::new("g") }
}

fn words(x: i64, y: i64, text: &str, size: i64, colour: &str) -> Element {
    let element = Element { text: text.to_owned(), ..Element::new("text") };
    element.with("x", x).with("y", y).with("font-size", size).with("fill", colour)
}

fn boundary(frame: Frame, caption: &str, fill: &str, colour: &str) -> [Element; 2] {
    [
        frame.outline(fill, colour).with("stroke-opacity", 0.5),
        words(frame.left + PADDING, frame.top + 17, caption, 11, colour),
    ]
}

/// From a point along to a lane, up or down that, and on to the left edge of a box.
fn arrow((x, y): (i64, i64), lane: i64, (end_x, end_y): (i64, i64), colour: &str) -> Element {
    let path = format!("M{x} {y}H{lane}V{end_y}H{end_x}m-6 -4l6 4l-6 4");
    Element::new("path").with("d", path).with("fill", "none").with("stroke", colour).with("stroke-width", 1.3)
}

fn dot(x: i64, y: i64, colour: &str) -> Element {
    Element::new("circle").with("cx", x).with("cy", y).with("r", 2.5).with("fill", colour)
}

/// It sits on the network's edge.
fn endpoint(x: i64, y: i64) -> [Element; 2] {
    let frame = Frame { left: x - 24, top: y - 9, right: x + 24, bottom: y + 9 };
    [frame.outline("#0c7a5b", "none"), words(x, y + 4, "private", 11, PAPER).with("text-anchor", "middle")]
}
