//! How much is read. Each limit is far above real use, and `docs/reference/import.md` states them
//! all.

/// Files and folders in one zip or folder. A real export has about 60.
pub(super) const ENTRIES: usize = 10_000;
/// What may be read of a zip to list those entries.
pub(super) const LISTING_BYTES: u64 = 16 << 20;
/// Folders within folders. A real export has one or two.
pub(super) const FOLDER_DEPTH: usize = 16;
/// All the files that one import opens. Five years are about 60 MiB.
pub(super) const UNPACKED_BYTES: u64 = 2 << 30;
/// The longest real cell, a day of activity by the minute, is about 10 KiB.
pub(super) const CELL_BYTES: usize = 1 << 20;
pub(super) const ROW_BYTES: usize = 4 << 20;
pub(super) const COLUMNS: usize = 1_000;
/// Brackets within brackets in one cell. Real cells have up to three.
pub(super) const NESTING: usize = 16;
/// Lines that may stand above the header.
pub(super) const TITLE_LINES: usize = 50;
