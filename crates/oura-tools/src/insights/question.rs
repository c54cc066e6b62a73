//! The three steps of every insight: read the arguments, load the records, compute the answer.

use std::sync::Arc;

use futures::future::BoxFuture;
use oura_source::compute::{self, Job};

use super::answer::Answer;
use super::load::{Loaded, Plan};
use crate::ToolError;
use crate::call::Call;
use crate::reply::Reply;
use crate::request::ArgumentError;

/// A tool's arguments, once they are read. Only loading is asynchronous, and a tool has no part in
/// it.
pub trait Question: Sized + Send + 'static {
    /// Also puts them in `answer`, with their defaults.
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError>;

    fn plan(&self) -> Plan;

    /// Runs off the runtime. Work that grows with the data goes through `job`, which can stop it.
    fn answer(self, answer: Answer, loaded: &Loaded, job: &Job) -> Result<Reply, ToolError>;
}

/// The `run` of a tool that is a `Question`.
pub fn ask<Q: Question>(call: &Arc<Call>) -> BoxFuture<'_, Result<Reply, ToolError>> {
    Box::pin(async move {
        let mut answer = Answer::new(call);
        let question = Q::read(&mut answer)?;
        let loaded = question.plan().load(call).await?;
        compute::job(Some(call.computing_deadline()), move |job| {
            question.answer(answer, &loaded, job)
        })
        .await?
    })
}
