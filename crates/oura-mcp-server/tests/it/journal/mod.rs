//! The journal in commands and answers. `oura-history` has the tests of its reader.

mod links;
mod privacy;
mod text;
