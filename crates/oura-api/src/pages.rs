//! Joins the pages of one list, and refuses a list that would never end.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use oura_core::{Collection, Document, Unreadable};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::Error;

const MAX_EMPTY_PAGES: usize = 20;
const MAX_LIST_BYTES: usize = 128 << 20;

#[derive(Deserialize)]
pub(crate) struct Page {
    data: Vec<Box<RawValue>>,
    #[serde(default)]
    next_token: Option<String>,
}

impl Page {
    pub fn parse(route: &'static str, body: &[u8]) -> Result<Self, Error> {
        // A struct would also be read from an array, such as `[[]]`.
        let page = body
            .trim_ascii_start()
            .starts_with(b"{")
            .then(|| serde_json::from_slice(body).ok());
        page.flatten().ok_or(Error::Unreadable(Unreadable {
            route,
            problem: "it is not a list of documents",
        }))
    }
}

pub(crate) struct Pages {
    collection: &'static Collection,
    documents: Vec<Document>,
    tokens: HashSet<String>,
    /// Hashes of the pages so far, since a loop can also come with a fresh token each time.
    contents: HashSet<u64>,
    empty: usize,
    bytes: usize,
}

impl Pages {
    pub fn new(collection: &'static Collection) -> Self {
        Self {
            collection,
            documents: Vec::new(),
            tokens: HashSet::new(),
            contents: HashSet::new(),
            empty: 0,
            bytes: 0,
        }
    }

    /// Adds a page, and gives the token of the next.
    pub fn add(&mut self, page: Page) -> Result<Option<String>, Error> {
        let next = page.next_token.filter(|token| !token.is_empty());
        let mut hasher = DefaultHasher::new();
        page.data
            .iter()
            .for_each(|json| json.get().hash(&mut hasher));
        self.empty = if page.data.is_empty() {
            self.empty + 1
        } else {
            0
        };
        // Two single rows can be the same by chance: heart rate has no ids, and a timestamp can
        // repeat.
        let comparable = page.data.len() > usize::from(!self.collection.has_ids());
        let repeated = comparable && !self.contents.insert(hasher.finish());
        if repeated
            || self.empty > MAX_EMPTY_PAGES
            || next
                .as_ref()
                .is_some_and(|next| !self.tokens.insert(next.clone()))
        {
            return Err(Error::Unreadable(Unreadable {
                route: self.collection.route,
                problem: "its pages go round in a loop",
            }));
        }
        for json in page.data {
            let document = Document::new(self.collection, json)?;
            self.bytes += document.bytes();
            self.documents.push(document);
        }
        if self.bytes > MAX_LIST_BYTES {
            Err(Error::TooLarge)
        } else {
            Ok(next)
        }
    }

    pub fn into_documents(self) -> Vec<Document> {
        self.documents
    }
}
