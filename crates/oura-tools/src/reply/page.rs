//! Reads the parts of a range side by side, and stops once there is more than a reply can hold.

use futures::StreamExt;
use futures::stream::FuturesOrdered;
use oura_analysis::Irregularity;
use oura_api::{Error, MAX_REQUESTS};
use oura_core::{Document, Moment, Position};
use oura_source::SourceError;
use serde_json::Value;

use super::Size;
use crate::call::Call;

/// One entry of `data`, and what the notes need to know about it.
pub struct Row {
    pub position: Position,
    pub value: Value,
    /// Whether its day has what is expected of every day, such as a main sleep.
    pub fills_day: bool,
    /// A time in it that shows the wearer's offset.
    pub local_moment: Option<Moment>,
    /// What the notes must say of its day.
    pub irregularities: Vec<Irregularity>,
}

impl Row {
    pub fn new(position: Position, value: Value) -> Self {
        Self {
            position,
            value,
            fills_day: true,
            local_moment: None,
            irregularities: Vec::new(),
        }
    }

    pub fn of(document: &Document) -> Result<Self, Error> {
        Ok(Self {
            local_moment: document.local_moment(),
            ..Self::new(document.position().clone(), document.view()?)
        })
    }

    fn size(&self) -> Size {
        Size::of_item(&self.value)
    }
}

/// The rows of one part of a range, oldest first, and anything else that reading it turned up.
pub struct Part<X = ()> {
    pub rows: Vec<Row>,
    pub extra: X,
}

impl From<Vec<Row>> for Part {
    fn from(rows: Vec<Row>) -> Self {
        Self { rows, extra: () }
    }
}

/// Lengths for the parts of a range: `first` for `each` parts, then twice that, and so on up to
/// `longest`.
///
/// Short parts first mean that little is fetched in vain when the reply fills early; long ones
/// later keep an almost empty decade to a few requests.
pub fn growing(first: i64, each: usize, longest: i64) -> impl Iterator<Item = i64> {
    let lengths = std::iter::successors(Some(first), move |length| Some((length * 2).min(longest)));
    lengths.flat_map(move |length| std::iter::repeat_n(length, each))
}

pub struct Page<X = ()> {
    pub rows: Vec<Row>,
    /// Where the next reply begins, if there is more.
    pub next: Option<Position>,
    /// From each part that was read.
    pub extras: Vec<X>,
    pub(super) out_of_time: bool,
    /// That of all of `rows`, kept because making it serialises each of them.
    pub(super) size: Size,
}

impl From<Vec<Row>> for Page {
    fn from(rows: Vec<Row>) -> Self {
        let size = rows.iter().map(Row::size).sum();
        Self {
            rows,
            next: None,
            extras: Vec::new(),
            out_of_time: false,
            size,
        }
    }
}

impl<X> Page<X> {
    /// Each of `parts` comes with the position at which it begins. `ahead` of them are read at
    /// once, and more as long as the reply has room. Rows before `from` were in an earlier reply.
    pub async fn read<F: Future<Output = Result<Part<X>, SourceError>>>(
        call: &Call,
        from: Option<&Position>,
        mut ahead: usize,
        parts: Vec<(Position, F)>,
    ) -> Result<Self, SourceError> {
        let (starts, reads): (Vec<Position>, Vec<F>) = parts.into_iter().unzip();
        let (mut waiting, mut running) = (reads.into_iter(), FuturesOrdered::new());
        let mut page = Self {
            rows: Vec::new(),
            next: None,
            extras: Vec::new(),
            out_of_time: false,
            size: Size::default(),
        };
        for start in starts {
            // Parts that are ready at once, as cached ones are, must not keep timers and other
            // calls from running.
            tokio::task::yield_now().await;
            if !page.extras.is_empty() && tokio::time::Instant::now() >= call.deadline {
                return Ok(Self {
                    next: Some(start),
                    out_of_time: true,
                    ..page
                });
            }
            running.extend(waiting.by_ref().take(ahead - running.len()));
            ahead = (ahead * 2).min(MAX_REQUESTS);
            // Oura promises no order, so a part counts only once all of it has been read.
            let part = match tokio::time::timeout_at(call.deadline, running.next()).await {
                Ok(Some(part)) => part?,
                Ok(None) => break,
                Err(_) if page.extras.is_empty() => return Err(Error::TimedOut.into()),
                Err(_) => {
                    return Ok(Self {
                        next: Some(start),
                        out_of_time: true,
                        ..page
                    });
                }
            };
            page.extras.push(part.extra);
            for (index, mut row) in part.rows.into_iter().enumerate() {
                if !call.source.has_true_dates() {
                    row.position = Position::of_index(index);
                }
                if from.is_some_and(|from| row.position < *from) {
                    continue;
                }
                // Rows that share a position cannot be told apart later, so they stay together.
                if let Some(last) = page.rows.last().filter(|last| {
                    !page.size.fits_in(Size::limit(call.reply_tokens))
                        && last.position != row.position
                }) {
                    return Ok(Self {
                        next: Some(row.position.boundary_after(&last.position)),
                        ..page
                    });
                }
                page.size = page.size + row.size();
                page.rows.push(row);
            }
        }
        Ok(page)
    }

    /// Leaves at least `excess` worth of rows for the next reply, if it can. A reply must hold
    /// something.
    pub(super) fn shed(&mut self, excess: Size) -> bool {
        let (mut shed, mut keep) = (Size::default(), self.rows.len());
        for group in self
            .rows
            .chunk_by(|a, b| a.position == b.position)
            .skip(1)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
        {
            if excess.fits_in(shed) {
                break;
            }
            shed = shed + group.iter().map(Row::size).sum();
            keep -= group.len();
        }
        self.size = self.size.saturating_sub(shed);
        let first_left = self.rows.drain(keep..).next();
        let (Some(first_left), Some(last)) = (first_left, self.rows.last()) else {
            return false;
        };
        (self.next, self.out_of_time) = (
            Some(first_left.position.boundary_after(&last.position)),
            false,
        );
        true
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;
    use crate::ToolboxConfig;
    use crate::reply::Reply;
    use crate::{Tool, Toolbox};
    use oura_source::{Account, SourceConfig, SourceKind};

    static TOOLS: [Tool; 1] = [Tool {
        name: "ready",
        title: "",
        description: "",
        params: &[],
        run: |call| {
            let parts = (0..3)
                .map(|index| {
                    (Position::of_index(index), async {
                        Ok(Part::from(Vec::new()))
                    })
                })
                .collect();
            Box::pin(async {
                let page = Page::read(call, None, 1, parts).await?;
                Ok(Reply::Prose(format!(
                    "{} parts, out of time: {}",
                    page.extras.len(),
                    page.out_of_time
                )))
            })
        },
    }];

    #[tokio::test]
    async fn parts_that_need_no_wait_still_give_way_and_heed_the_deadline() {
        for (seconds, expected) in [
            (45, "3 parts, out of time: false"),
            (0, "1 parts, out of time: true"),
        ] {
            let account = Account::in_folder(
                "unused".into(),
                oura_api::Endpoints::new(None, None, None).unwrap(),
            );
            let mut settings = ToolboxConfig::of(SourceConfig::of(Some(SourceKind::Demo), account));
            settings.source.account.call_time = std::time::Duration::from_secs(seconds);
            let toolbox = Toolbox::new(settings).unwrap();
            let run = || toolbox.run_tool(&TOOLS[0], Default::default(), Default::default());
            assert!(run().now_or_never().is_none());
            assert!(matches!(run().await, Ok(Reply::Prose(text)) if text == expected));
        }
    }
}
