"""The three requests that we make of Microsoft's sign-in service, through MSAL."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pbem.mail.oauth.problems import Problem, SignInError
from pbem.mail.oauth.store import DeviceCode, Grant

# It serves personal accounts, and those of work or school.
COMMON_AUTHORITY = "https://login.microsoftonline.com/common"
# MSAL adds openid, profile and offline_access, and refuses to be given them.
_SCOPES = [
    "https://outlook.office.com/IMAP.AccessAsUser.All",
    "https://outlook.office.com/SMTP.Send",
]
_RENEW_EARLY_SECONDS = 300
_SLOW_DOWN_SECONDS = 5

_BY_NUMBER: dict[int, Problem] = {
    # A request loop: it comes as invalid_grant, but passes by itself.
    50196: "unreachable",
    # No such app, or one for a single organization or for personal accounts only.
    700016: "unknown_app",
    50059: "unknown_app",
    9002331: "unknown_app",
    7000218: "not_public",
}
_BY_NAME: dict[str, Problem] = {
    "temporarily_unavailable": "unreachable",
    "server_error": "unreachable",
    "unauthorized_client": "unknown_app",
    "invalid_client": "not_public",
    "authorization_declined": "declined",
    "access_denied": "declined",
    "expired_token": "expired",
    "bad_verification_code": "expired",
}
_NEEDS_A_PERSON = ("invalid_grant", "interaction_required", "consent_required")

_Answer = dict[str, Any]


@dataclass(frozen=True)
class MicrosoftApp:
    """Asks for codes and tokens as the host's own app. Any failure is a SignInError."""

    client_id: str
    authority: str

    def new_code(self) -> DeviceCode:
        """Returns a code for the host to type at Microsoft."""
        answer = self._ask(lambda app: app.initiate_device_flow(_SCOPES))
        if "user_code" not in answer:
            raise _failure(answer, "refused")
        return DeviceCode.model_validate(answer)

    def redeem(self, code: DeviceCode) -> Grant | None:
        """Returns the tokens for a code, or None if nobody has signed in with it yet."""
        flow = {"device_code": code.device_code}
        answer = self._ask(
            # Without the condition, MSAL would block until the code expires.
            lambda app: app.acquire_token_by_device_flow(flow, exit_condition=lambda _flow: True)
        )
        if answer.get("error") == "slow_down":
            code.interval += _SLOW_DOWN_SECONDS
        elif answer.get("error") != "authorization_pending":
            if not (answer.get("access_token") and answer.get("refresh_token")):
                raise _failure(answer, "refused")
            return _grant(answer)
        return None

    def renew(self, grant: Grant) -> Grant:
        """Returns a new access token, with the refresh token to use next time."""
        # MSAL's own cache would hide a revocation, and cannot be shared between processes.
        answer = self._ask(
            lambda app: app.acquire_token_by_refresh_token(grant.refresh_token, _SCOPES)
        )
        if not answer.get("access_token"):
            is_revoked = answer.get("error") in _NEEDS_A_PERSON
            raise _failure(answer, "revoked" if is_revoked else "refused")
        return _grant({"refresh_token": grant.refresh_token} | answer)

    def _ask(self, request: Callable[[Any], _Answer]) -> _Answer:
        # Imported here, so that a server with a password does not hold it in memory.
        import msal

        from pbem.mail.oauth.session import bounded_session

        try:
            with bounded_session() as session:
                app = msal.PublicClientApplication(
                    self.client_id,
                    authority=self.authority,
                    # So that no host is contacted but the one that the settings name.
                    instance_discovery=False,
                    http_client=session,
                )
                return request(app)
        except Exception as error:
            # MSAL raises many types for an answer that is not OAuth's, and they may quote it.
            raise SignInError("unreachable", type(error).__name__) from None


def _grant(answer: _Answer) -> Grant:
    now, lifetime = time.time(), int(answer.get("expires_in", 3600))
    return Grant(
        account=answer.get("id_token_claims", {}).get("preferred_username", ""),
        access_token=answer["access_token"],
        refresh_token=answer["refresh_token"],
        renew_at=now + max(lifetime - _RENEW_EARLY_SECONDS, lifetime / 2),
        expires_at=now + lifetime,
    )


def _failure(answer: _Answer, otherwise: Problem) -> SignInError:
    """Returns the error for a refusal, with its code but none of Microsoft's free text."""
    name = answer.get("error")
    if not (isinstance(name, str) and re.fullmatch(r"\w{1,40}", name)):
        return SignInError("unreachable", "?")
    number = re.match(r"AADSTS([0-9]{1,9})", str(answer.get("error_description")))
    problem = _BY_NUMBER.get(int(number[1]) if number else 0) or _BY_NAME.get(name, otherwise)
    return SignInError(problem, number[0] if number else name)
