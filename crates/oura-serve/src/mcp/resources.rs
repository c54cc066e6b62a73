//! The table of resources. None holds any of the wearer's data.

use oura_tools::sql;
use rmcp::model::{self, MetaObject, ResourceContents};

use super::view;

pub(super) struct Resource {
    pub uri: &'static str,
    name: &'static str,
    title: &'static str,
    description: &'static str,
    mime_type: &'static str,
    text: fn() -> String,
    meta: Option<fn() -> MetaObject>,
}

pub(super) static RESOURCES: [Resource; 2] = [
    Resource {
        uri: sql::SCHEMA_URI,
        name: "sql_schema",
        title: "SQL schema",
        description: "The tables and columns of query_sql",
        mime_type: "text/plain",
        text: sql::schema,
        meta: None,
    },
    Resource {
        uri: view::URI,
        name: "chart_view",
        title: "Chart view",
        description: "The MCP App that shows the charts of render_chart",
        mime_type: view::MIME_TYPE,
        text: view::page,
        meta: Some(view::resource_meta),
    },
];

impl Resource {
    pub fn describe(&self) -> model::Resource {
        let described = model::Resource::new(self.uri, self.name).with_title(self.title);
        described
            .with_description(self.description)
            .with_mime_type(self.mime_type)
    }

    pub fn read(&self) -> ResourceContents {
        let contents =
            ResourceContents::text((self.text)(), self.uri).with_mime_type(self.mime_type);
        self.meta
            .into_iter()
            .fold(contents, |contents, meta| contents.with_meta(meta()))
    }
}
