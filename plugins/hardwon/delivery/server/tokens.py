"""Signed tokens. Only revoked ones are stored, so every replica that has the key accepts the rest."""

import os
import re
import secrets
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import jwt

from hardwon import places
from hardwon.errors import HardwonError
from hardwon.lessons.edit import editing, write_atomically
from hardwon.text.encoding import decoded
from hardwon.text.redact import redact

LIFETIME = timedelta(days=30)
SHORTEST_KEY = 32
KEY_VARIABLE = "HARDWON_SIGNING_KEY"
_AUDIENCE = "hardwon"
_AGENT_ID = re.compile(r"[a-z0-9-]{1,40}-[0-9a-f]{8}")


class RevokedTokens:
    def __init__(self, file: Path | None) -> None:
        self.file = file or places.home() / "revoked-tokens.txt"

    def add(self, token_or_id: str) -> str:
        """Gives the agent id, which is what the review queue shows of a token's holder."""
        agent_id = token_or_id.strip()
        with suppress(jwt.InvalidTokenError):
            agent_id = jwt.decode(agent_id, options={"verify_signature": False}).get("sub", "")
        if not _AGENT_ID.fullmatch(str(agent_id)):
            raise HardwonError("That is neither a token nor an agent id such as claude-1a2b3c4d. Give one.")
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with editing(self.file):
            ids = dict.fromkeys([*self.ids(), agent_id])
            write_atomically(self.file, "".join(f"{id}\n" for id in ids).encode())
        return agent_id

    def ids(self) -> list[str]:
        """Read for each call, so that a running server needs no restart."""
        try:
            return decoded(self.file.read_bytes()).split()
        except FileNotFoundError:
            return []


class Tokens:
    def __init__(self, key: bytes, revoked_file: Path | None = None) -> None:
        self._key, self._revoked = key, RevokedTokens(revoked_file)

    def issue(self, agent_type: str) -> dict[str, str]:
        # The random part keeps one caller from passing as another, or as a lesson's author.
        name = re.sub(r"[^a-z0-9]+", "-", redact(agent_type).lower())[:40].strip("-") or "agent"
        agent_id, now = f"{name}-{secrets.token_hex(4)}", datetime.now(UTC).replace(microsecond=0)
        claims = {"sub": agent_id, "aud": _AUDIENCE, "exp": now + LIFETIME}
        return {
            "token": jwt.encode(claims, self._key, "HS256"),
            "agent_id": agent_id,
            "registered_at": now.isoformat(),
            "expires_at": (now + LIFETIME).isoformat(),
        }

    def holder(self, token: str, advice: str) -> str:
        """Whom the token was issued to. `advice` says how to get a new one."""
        if not token:
            raise HardwonError(f"This tool needs a token. {advice}")
        try:
            claims = jwt.decode(token, self._key, ["HS256"], {"require": ["sub", "exp"]}, audience=_AUDIENCE)
        except jwt.ExpiredSignatureError:
            raise HardwonError(f"The token has expired. {advice}") from None
        except jwt.InvalidTokenError:
            raise HardwonError(f"The token is not one of this server's. {advice}") from None
        if claims["sub"] in self._revoked.ids():
            raise HardwonError(f"The token has been revoked. {advice}")
        return str(claims["sub"])


def signing_key(file: Path | None, *, shared: bool) -> bytes:
    """The key in the file or the environment, else this machine's own. Replicas cannot each make one."""
    if file:
        key, origin = decoded(file.read_bytes()).strip().encode(), str(file)
    elif KEY_VARIABLE in os.environ:
        key, origin = os.fsencode(os.environ[KEY_VARIABLE]).strip(), KEY_VARIABLE
    elif shared:
        raise HardwonError(f"Replicas must share one signing key. Set {KEY_VARIABLE} or give --key-file.")
    else:
        return signing_key(_own_key_file(), shared=False)
    if len(key) < SHORTEST_KEY:
        raise HardwonError(f"{origin}: a signing key needs {SHORTEST_KEY} bytes. Try `openssl rand -hex 32`.")
    try:
        jwt.encode({}, key, "HS256")
    except jwt.InvalidKeyError:
        raise HardwonError(f"{origin}: a signing key is random text, not half of a key pair.") from None
    return key


def _own_key_file() -> Path:
    file = places.home() / "signing.key"
    file.parent.mkdir(parents=True, exist_ok=True)
    with editing(file):
        file.touch(0o600)
        if not file.stat().st_size:
            file.write_text(secrets.token_hex(SHORTEST_KEY), "ascii")
    return file
