"""The addresses of network cameras, as people type them, and the secrets that they may hold."""

import hashlib
import ipaddress
import re
from urllib.parse import quote, urlsplit

_WITH_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9]+)://(.*)", re.DOTALL)
_NUMERIC_HOST = r"(?:[0-9]{1,3}(?:\.[0-9]{1,3}){3}|\[[0-9A-Fa-f:]+\]|localhost)"
_PORT, _HOST_END = r"(?::[0-9]{1,5})", r"(?=[/?]|$)"
_WITHOUT_SCHEME = re.compile(
    rf"(?:[^/\s]*@|[^/\\\s:]+:[^\\\s]*@)?"
    rf"(?:(?:{_NUMERIC_HOST}|[\w-]+\.local){_PORT}?|[A-Za-z][\w.-]+:[0-9]{{2,5}})(?:[/?]\S*)?"
)
_FULL_HOST = rf"(?:{_NUMERIC_HOST}|[\w-]+(?:\.[\w-]+)+){_PORT}?{_HOST_END}"
# People type a password as it is, so it may hold any character. The first form that fits is taken.
_CREDENTIALS = re.compile(
    rf"""(?={_FULL_HOST})                       # none: the address starts with its host
    | ([^/?:]*:.*?)@(?={_FULL_HOST})            # they end before an unmistakable host
    | (?=[\w-]+{_PORT}?{_HOST_END})             # none: it starts with a host of one word
    | (.*)@                                     # they end at the last @
    | """,
    re.VERBOSE | re.DOTALL,
)
# Some cameras take a password in the path, with & or _ between the fields.
_PASSWORD = re.compile(
    r"((?:pas[a-z]*|pwd?|secret|(?<![a-z])(?:p|pin))=).*?(?=[&;_][a-z]+=|$)",
    re.IGNORECASE | re.DOTALL,
)
_TOKEN = re.compile(
    r"((?:token|key|auth|sig|session|credential)[a-z]*=)[^&;]*|(=)(?=[^&;/=]*[0-9])[^&;/=]{16,}",
    re.IGNORECASE,
)
_LOCAL_DOMAINS = (".local", ".localhost", ".lan", ".home", ".home.arpa", ".internal")


def is_address(text: str) -> bool:
    """Whether this is a URL, or a host such as `192.168.1.20:8080` with no scheme."""
    return any(form.fullmatch(text.strip()) for form in (_WITH_SCHEME, _WITHOUT_SCHEME))


def has_scheme(address: str) -> bool:
    """Whether the address starts with `http://`, `rtsp://` or the like."""
    return bool(_WITH_SCHEME.fullmatch(address.strip()))


def to_url(address: str) -> str:
    """The URL to open: with a scheme, and with any delimiter in its password escaped."""
    scheme, credentials, place = _split(address)
    login = f"{quote(credentials, safe=':%')}@" if credentials else ""
    return f"{scheme.lower()}://{login}{place}"


def without_secrets(address: str) -> str:
    """The address with its scheme and query, but with no password or token."""
    scheme, _, place = _split(address)
    hidden = _TOKEN.sub(r"\1\2", _PASSWORD.sub(r"\1", place))
    return f"{scheme}://{hidden}"


def has_secret(address: str) -> bool:
    """Whether the address holds a password or a token, and so must not be stored."""
    scheme, credentials, place = _split(address)
    return bool(credentials) or without_secrets(address) != f"{scheme}://{place}"


def public_name(address: str) -> str:
    """The address to show: with no secret, and no query, in which one might go unrecognised."""
    return without_secrets(address).partition("?")[0]


def stream_key(address: str) -> str:
    """A name to store that tells apart streams which differ only in their query or a token."""
    scheme, _, place = _split(address)
    name, full = public_name(address), _PASSWORD.sub(r"\1", place)
    if name == f"{scheme}://{full}":
        return name
    return f"{name}#{hashlib.sha256(full.encode(errors='replace')).hexdigest()[:6]}"


def is_local(url: str) -> bool:
    """Whether the host is on this machine or its own network, where a proxy could not reach it."""
    try:
        host = urlsplit(url).hostname or ""
    except ValueError:
        return True
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_DOMAINS)


def _split(address: str) -> tuple[str, str, str]:
    """The scheme, the name and password, and the rest from the host on."""
    address = address.strip()
    parts = _WITH_SCHEME.fullmatch(address)
    scheme, rest = parts.groups() if parts else ("http", address)
    login = _CREDENTIALS.match(rest)
    assert login  # its last form is empty
    return scheme, login[1] or login[2] or "", rest[login.end() :]
