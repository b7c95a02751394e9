//! Entry points for the targets in `fuzz/`.

use serde_json::{Value, json};

use crate::model::Target;
use crate::paging::Pages;
use crate::table::Paginator;
use crate::{Error, reply};

/// Parses and merges these replies. None if there is no such operation, or HTTP could not carry them.
pub fn read_pages(
    service: &str,
    operation: &str,
    status: &str,
    headers: &[(&str, &str)],
    bodies: &[&[u8]],
) -> Option<Result<Value, Error>> {
    let target = Target::find(service, operation)?;
    let one_page = Paginator::default();
    let (mut pages, mut params) = (Pages::new(target.operation.paginator.as_ref().unwrap_or(&one_page)), json!({}));
    for body in bodies {
        let head = http::Response::builder().status(status);
        let reply = headers.iter().fold(head, |head, &(name, value)| head.header(name, value)).body(body.to_vec());
        match reply::parse(target, &reply.ok()?).and_then(|page| pages.add(page, &mut params)) {
            Ok(true) => {}
            Ok(false) => break,
            Err(error) => return Some(Err(error)),
        }
    }
    Some(Ok(pages.finish()))
}
