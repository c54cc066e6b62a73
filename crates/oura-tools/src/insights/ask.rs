//! The three steps of every answer: read the arguments, load the records, compute the reply.

use std::sync::Arc;

use futures::future::BoxFuture;
use oura_source::compute::{self, Job};
use oura_study::{Loaded, Plan, Question};

use super::request::Request;
use crate::call::Call;
use crate::reply::{Insight, Reply};
use crate::request::ArgumentError;
use crate::tool::ToolError;

type Read<T> = fn(&mut Request) -> Result<T, ArgumentError>;

/// The `run` of a tool that tells the study of one question.
pub fn ask<Q: Question + Send + 'static>(
    call: &Arc<Call>,
    read: Read<Q>,
    reply: fn(&Request, &Q, &Q::Study) -> Insight,
) -> BoxFuture<'_, Result<Reply, ToolError>> {
    respond(
        call,
        read,
        plan_of,
        move |request, question, loaded, job| {
            let study = request.study(question, loaded, job)?;
            Ok(reply(request, question, &study).into())
        },
    )
}

pub fn plan_of(question: &impl Question) -> Plan {
    question.add_to(Plan::default())
}

/// Only loading is asynchronous. `finish` runs off the runtime, and work that grows with the data
/// goes through its job, which can stop it.
pub fn respond<T: Send + 'static>(
    call: &Arc<Call>,
    read: Read<T>,
    plan: fn(&T) -> Plan,
    finish: impl FnOnce(&Request, &T, &Loaded, &Job) -> Result<Reply, ToolError> + Send + 'static,
) -> BoxFuture<'_, Result<Reply, ToolError>> {
    Box::pin(async move {
        let mut request = Request::new(call);
        let asked = read(&mut request)?;
        let loaded = plan(&asked).load(&call.access()).await?;
        let work = move |job: &Job| finish(&request, &asked, &loaded, job);
        compute::job(Some(call.computing_deadline()), work).await?
    })
}
