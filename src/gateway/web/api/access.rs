//! Who may read: a stranger needs the invitation or a token, and another site's page needs a token for names.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;

use super::bots::Bots;
use super::error::{ApiError, Result};
use super::request::{self, Web};
use crate::client::Identity;
use crate::gateway::web::caller::Caller;
use crate::gateway::web::state::{WebState, key_in};
use crate::model::{Refusal, Token};

/// What a request has shown. A stream checks it again as it goes on.
#[derive(Clone)]
pub struct Pass {
    web: Arc<WebState>,
    bots: Bots,
    caller: Arc<Caller>,
    key: Option<String>,
    token: Option<Token>,
}

impl Pass {
    pub async fn check(&self) -> Result<()> {
        match self.token {
            _ if self.web.is_invited(&self.caller, self.key.as_deref()) => Ok(()),
            Some(token) => self.check_token(token).await,
            None => Err(Refusal::uninvited(self.key.is_some()).into()),
        }
    }

    async fn check_token(&self, token: Token) -> Result<()> {
        self.bots.join(Identity::existing(token), &self.caller, &self.web.shared).await.map(drop)
    }
}

pub async fn require_invitation(
    State(web): Web,
    Extension(bots): Extension<Bots>,
    Extension(caller): Extension<Arc<Caller>>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let (key, token) =
        (key_in(request.uri()).map(Into::into), request::token(request.headers()).ok());
    let pass = Pass { web, bots, caller, key, token };
    pass.check().await?;
    request.extensions_mut().insert(pass);
    Ok(next.run(request).await)
}

/// For the routes that tell players' names. Any site that a neighbour opens could call them.
pub async fn hide_from_other_sites(
    Extension(pass): Extension<Pass>,
    request: Request,
    next: Next,
) -> Result<Response> {
    let headers = request.headers();
    if pass.web.proxy.other_origin(headers).is_some() {
        if !headers.contains_key(header::AUTHORIZATION) {
            let message = "a page on another site reads names only with a player's token, as \
                           `Authorization: Bearer TOKEN`";
            return Err(ApiError::new(StatusCode::UNAUTHORIZED, "no_token", message));
        }
        pass.check_token(request::token(headers)?).await?;
    }
    Ok(next.run(request).await)
}
