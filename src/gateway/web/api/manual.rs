//! The page that explains the API and its OpenAPI description, both written for this very server.

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Html;
use serde_json::{Value, json};

use super::error::{ApiError, Result};
use super::request::{Web, mirror};
use crate::gateway::web::assets::linked;
use crate::gateway::web::state::WebState;
use crate::model::span;

const PAGE: &str = include_str!("../../../../assets/api/index.html");
const DESCRIPTION: &str = include_str!("../../../../assets/api/openapi.json");
/// Each is shown in place of its file's name.
const EXAMPLES: [(&str, &str); 3] = [
    ("{{bot.sh}}", include_str!("../../../../assets/api/bot.sh")),
    ("{{bot.py}}", include_str!("../../../../assets/api/bot.py")),
    ("{{bot.mjs}}", include_str!("../../../../assets/api/bot.mjs")),
];
/// What the examples have in place of the server's address and a colour, so that they can be linted.
const EXAMPLE_SITE: &str = "http://127.0.0.1:7523";
const EXAMPLE_COLOR: &str = "#E50000";

pub async fn page(State(web): Web, headers: HeaderMap) -> Result<Html<String>> {
    let (site, mirror) = (site(&web, &headers)?, mirror(&web).await?);
    let board = mirror.session().feed.board().cloned().ok_or_else(ApiError::not_ready)?;
    let color = board.palette.swatch(board.palette.first_choice()).rgb.to_string();
    let examples = EXAMPLES.map(|(name, code)| {
        (name, code.replace(EXAMPLE_SITE, &site).replace(EXAMPLE_COLOR, &color))
    });
    let names =
        Vec::from_iter(board.palette.iter().map(|(_, it)| format!("{} ({})", it.name, it.rgb)));
    let facts = [
        ("{{size}}", board.size.to_string()),
        ("{{cooldown}}", span(board.settings.pace.cooldown)),
        ("{{colors}}", names.join(", ")),
    ];
    let fill = |page: String, (name, text): (&str, String)| {
        page.replace(name, &html_escape::encode_text(text.trim_end()))
    };
    Ok(Html(examples.into_iter().chain(facts).fold(linked(PAGE), fill)))
}

pub async fn description(State(web): Web, headers: HeaderMap) -> Result<Json<Value>> {
    let mut description: Value =
        serde_json::from_str(DESCRIPTION).map_err(ApiError::unavailable)?;
    description["servers"] = json!([{ "url": site(&web, &headers)? }]);
    Ok(Json(description))
}

fn site(web: &WebState, headers: &HeaderMap) -> Result<String> {
    let site = web.proxy.site(headers).map(|site| site.base());
    site.ok_or_else(|| ApiError::bad_request("the request needs a Host header"))
}
