"""An imitation of Microsoft's sign-in service on loopback, and mail servers that trust it."""

import base64
import json
import secrets
import threading
import time
from contextlib import ExitStack, contextmanager
from urllib.parse import quote

from aiosmtpd.smtp import AuthResult
from werkzeug import Request, Response
from werkzeug.serving import WSGIRequestHandler, make_server

from tests.support.certificates import Certificates
from tests.support.dovecot import USER
from tests.support.server import Sink, free_port

CLIENT_ID = "00001111-aaaa-2222-bbbb-3333cccc4444"
# An app whose owner has not allowed public client flows.
PRIVATE_CLIENT_ID = "99991111-aaaa-2222-bbbb-3333cccc4444"
_SCOPES = {
    "https://outlook.office.com/IMAP.AccessAsUser.All",
    "https://outlook.office.com/SMTP.Send",
    "offline_access",
}


def with_tokens(scheme, port):
    return f"{scheme}://{quote(USER, safe='')}@127.0.0.1:{port}?client_id={CLIENT_ID}"


class _Quiet(WSGIRequestHandler):
    def log(self, *arguments):
        pass


class Microsoft:
    """Stricter than the real one in that each refresh token works only once."""

    def __init__(self, folder):
        self.certificates = Certificates(folder / "microsoft-tls")
        self._tls_port, self._plain_port = free_port(), free_port()
        self.authority = f"https://127.0.0.1:{self._tls_port}/common"
        self.introspection_url = f"http://127.0.0.1:{self._plain_port}/introspect"
        self.reset()

    def reset(self):
        self.is_down = False
        self.renewals = 0
        self.secrets, self.codes = [], {}
        self.revoke()

    def revoke(self):
        self.access_tokens, self.refresh_tokens = {}, {}

    def enter(self, user_code, account=USER):
        """The host types a code and signs in, or declines if there is no account."""
        self.codes[user_code]["account"] = account

    def owner_of(self, access_token):
        account, expires_at = self.access_tokens.get(access_token, (None, 0))
        return account if time.time() < expires_at else None

    def trusted_by(self, patch):
        patch.setenv("PBEM_OAUTH_AUTHORITY", self.authority)
        patch.setenv("SSL_CERT_FILE", self.certificates.authority)
        patch.setenv("no_proxy", "*")
        for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
            patch.delenv(name, raising=False)

    @contextmanager
    def running(self):
        doors = {self._tls_port: self.certificates.server_context(), self._plain_port: None}
        with ExitStack() as stack:
            for port, tls in doors.items():
                app = Request.application(self._answer)
                server = make_server(
                    "127.0.0.1", port, app, threaded=True, request_handler=_Quiet, ssl_context=tls
                )
                threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
                stack.callback(server.shutdown)
            yield self

    def _answer(self, request):
        form = request.form
        if request.path == "/introspect":
            account = self.owner_of(form["token"])
            body = {"active": "true" if account else "false", "username": account or USER}
        elif self.is_down:
            return Response("<h1>Service unavailable</h1>", 503)
        elif request.path == "/common/v2.0/.well-known/openid-configuration":
            body = {
                "authorization_endpoint": f"{self.authority}/authorize",
                "token_endpoint": f"{self.authority}/token",
                "device_authorization_endpoint": f"{self.authority}/devicecode",
            }
        elif form["client_id"] not in (CLIENT_ID, PRIVATE_CLIENT_ID):
            body = _error("unauthorized_client", 700016)
        elif request.path == "/common/devicecode":
            body = self._code(form)
        elif form["client_id"] == PRIVATE_CLIENT_ID:
            body = _error("invalid_client", 7000218)
        elif form["grant_type"] == "refresh_token":
            self.renewals += 1
            account = self.refresh_tokens.pop(form["refresh_token"], None)
            body = self._tokens(account) if account else _error("invalid_grant", 70000)
        else:
            body = self._redeem(form["device_code"])
        status = 400 if "error" in body else 200
        return Response(json.dumps(body), status, content_type="application/json")

    def _code(self, form):
        if not set(form["scope"].split()) >= _SCOPES:
            return _error("invalid_scope", 70011)
        user_code, device_code = secrets.token_hex(4).upper(), self._secret()
        self.codes[user_code] = {"device_code": device_code}
        return {
            "user_code": user_code,
            "device_code": device_code,
            "verification_uri": f"{self.authority}/devicelogin",
            "expires_in": 900,
            "interval": 1,
        }

    def _redeem(self, device_code):
        for user_code, code in self.codes.items():
            if code["device_code"] == device_code:
                if "account" not in code:
                    return _error("authorization_pending", 70016)
                account = self.codes.pop(user_code)["account"]
                return self._tokens(account) if account else _error("authorization_declined", 70000)
        return _error("bad_verification_code", 70018)

    def _tokens(self, account):
        # As long as the real ones, which do not fit in the line of an SMTP command.
        access_token, refresh_token = self._secret(1200), self._secret()
        self.access_tokens[access_token] = account.lower(), time.time() + 3600
        self.refresh_tokens[refresh_token] = account
        claims = {"sub": "1", "aud": CLIENT_ID, "preferred_username": account}
        claims |= {"iat": int(time.time()), "exp": int(time.time()) + 3600}
        payload = base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")
        return {
            "token_type": "Bearer",
            "expires_in": 3600,
            "access_token": access_token,
            "refresh_token": refresh_token,
            "id_token": f"e30.{payload}.",
        }

    def _secret(self, size=24):
        self.secrets.append(secrets.token_urlsafe(size))
        return self.secrets[-1]


def _error(name, number):
    return {"error": name, "error_description": f"AADSTS{number}: Something.\r\nTrace ID: 1"}


class TokenSink(Sink):
    """Takes mail only while the session's token lasts. Mail to the mailbox goes to Dovecot."""

    def __init__(self, microsoft, dovecot):
        super().__init__()
        self.url = with_tokens("smtp", self.port)
        self.microsoft, self.dovecot = microsoft, dovecot
        self.endings_of_failures = []

    def running(self):
        return super().running(auth_require_tls=False)

    async def auth_XOAUTH2(self, server, arguments):  # noqa: N802
        # aiosmtpd's reader stops at the length of a line of text; RFC 4954 allows more here.
        server._reader._limit = 12288
        user, bearer, *rest = (await server.challenge_auth("")).decode().split("\x01")
        token = bearer.removeprefix("auth=Bearer ")
        if user == f"user={self.microsoft.owner_of(token)}" and rest == ["", ""]:
            return AuthResult(success=True, auth_data=token)
        self.endings_of_failures.append(await server.challenge_auth('{"status":"401"}'))
        return AuthResult(success=False, handled=False, message=f"535 5.7.3 Not valid: {token}")

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if not self.microsoft.owner_of(session.auth_data):
            return "530 5.7.57 Client not authenticated to send mail"
        [recipient] = envelope.rcpt_tos
        if recipient.startswith(USER.partition("@")[0]):
            self.dovecot.deliver(envelope.original_content)
        return await super().handle_DATA(server, session, envelope)
