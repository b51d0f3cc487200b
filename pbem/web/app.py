"""The Flask app and its defences."""

import threading
from collections.abc import Callable
from contextlib import nullcontext
from datetime import timedelta
from typing import Any, cast

from flask import Flask, Request, Response, abort, g, request, send_from_directory, session
from flask_wtf.csrf import CSRFProtect

from pbem import i18n
from pbem.config import Networks
from pbem.engine.texts import piles_accents
from pbem.hosting.live_settings import LiveSettings
from pbem.rulesets import installed_rulesets
from pbem.services.accounts.people import account
from pbem.services.core.site import Site
from pbem.services.views.terms import terms_of
from pbem.web import (
    accounts,
    api,
    api_tokens,
    builder,
    bulletins,
    campaigns,
    drafts,
    errors,
    guides,
    host_gate,
    listing,
    mailbox,
    operator,
    operator_backups,
    orders,
    personal_data,
    review,
    room,
    sending,
    setup,
    setup_outlook,
    story,
    threads,
    timing,
    upkeep,
    world,
)
from pbem.web.body_limits import LARGE_BYTES, body_limit
from pbem.web.cookies import Sessions
from pbem.web.forms.reading import BoundedRequest
from pbem.web.monitoring import monitoring
from pbem.web.proxies import trust_proxies

SESSION_LIFETIME = timedelta(days=90)

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # Sign-in links must not travel to other sites in a Referer.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
    "X-Robots-Tag": "noindex",
}


class App(Flask):
    """Serves a site's pages, and reads no more of a request than it may bring."""

    request_class = BoundedRequest
    _large_request = threading.Lock()

    def body_limit(self, path: str, cookies: str) -> int:
        """Returns the most bytes that a request can bring, for a server that has its headers."""
        its_session = self.session_interface.open_session(self, Request({"HTTP_COOKIE": cookies}))
        return body_limit(path, its_session or {})

    def full_dispatch_request(self) -> Response:
        """Answers a request. Large ones take turns."""
        request.max_content_length = limit = body_limit(request.path, session)
        is_large = LARGE_BYTES < (request.content_length or 0) <= limit
        with self._large_request if is_large else nullcontext():
            return super().full_dispatch_request()

    def send_static_file(self, filename: str) -> Response:
        """Sends one of the server's static files, or as `NAME/file` one of a game's."""
        game, _slash, own = filename.partition("/")
        for ruleset in installed_rulesets():
            if ruleset.name == game:
                return send_from_directory(ruleset.folder.static, own)
        return super().send_static_file(filename)

    def log_exception(self, exc_info: Any) -> None:
        """Logs a failure without its path, which can hold a sign-in key."""
        self.logger.error("%s %s failed", request.method, request.url_rule, exc_info=exc_info)


def create_app(
    site: Site,
    healthy: Callable[[], bool] = lambda: True,
    metrics_token: str | None = None,
    trusted_proxies: Networks = (),
    live: LiveSettings | None = None,
) -> App:
    """Returns the Flask application that serves a site's pages, API and health checks.

    With `live` settings, it has the set-up page that changes them.
    """
    app = App(__name__)
    proxies = live.trusted_proxies if live else lambda: trusted_proxies
    app.wsgi_app = trust_proxies(proxies, app.wsgi_app)  # type: ignore[method-assign, assignment]
    app.extensions["pbem"] = site
    if live:
        app.extensions[setup.EXTENSION] = setup.Setup(live)
    app.session_interface = Sessions(site, live)
    app.config.update(
        SECRET_KEY=site.secret_key,
        SESSION_COOKIE_NAME="pbem",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=SESSION_LIFETIME,
        # An argument may take days to write.
        WTF_CSRF_TIME_LIMIT=None,
    )

    @app.before_request
    def recognise_visitor() -> None:
        g.account = None
        # First, so that it holds for the error page if the database is down.
        i18n.language.set(request.accept_languages.best_match(i18n.LANGUAGES, "en"))
        if "person" in session and request.endpoint != "static":
            person_id, nonce = session["person"]
            g.account = account(site, person_id, nonce, (request.view_args or {}).get("slug"))
        if g.account:
            i18n.language.set(g.account.speaks)
        # Routes and services word refusals, notices and labels before any page is drawn.
        if slug := (request.view_args or {}).get("slug"):
            i18n.set_terms(terms_of(site, slug, g.account and g.account.ruleset))
        if (request.content_length or 0) > body_limit(request.path, session):
            abort(413)
        if any(map(piles_accents, request.form.values())):
            raise errors.PiledAccents

    @app.teardown_request
    def forget_language(_error: BaseException | None) -> None:
        i18n.language.set("en")
        i18n.set_terms(None)

    @app.after_request
    def defend(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    csrf = CSRFProtect(app)
    # These act on a key, token or signature, and never on a cookie.
    for exempt in (accounts.stop_mail, threads.hook, api.routes):
        csrf.exempt(exempt)
    # This one makes the check itself.
    csrf.exempt(accounts.enter)
    for module in (
        sending,
        drafts,
        accounts,
        personal_data,
        campaigns,
        listing,
        guides,
        story,
        world,
        orders,
        timing,
        room,
        review,
        upkeep,
        builder,
        bulletins,
        threads,
        api,
        api_tokens,
        setup,
        setup_outlook,
        mailbox,
        host_gate,
        operator,
        operator_backups,
        errors,
    ):
        app.register_blueprint(module.routes)
    app.register_blueprint(monitoring(site, healthy, metrics_token))
    # After `sending`, which keeps the form's words.
    app.before_request(lambda: cast(BoundedRequest, request).refuse_what_was_cut())
    return app
