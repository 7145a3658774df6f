"""Repository addresses, kept free of credentials."""

import re
from urllib.parse import quote

_SCP_LIKE = re.compile(r"(?:[^/\s]+@)?([\w.-]{2,}):(?!//)(.*)")
_ROUTES = {"bitbucket.org": "src", "codeberg.org": "src/commit"}


def is_url(location: str) -> bool:
    return "://" in location or bool(_SCP_LIKE.fullmatch(location))


def redacted(text: str) -> str:
    """`text` without the user, password and query of any URL in it."""
    return re.sub(
        r"(://[^\s?]*)\?[^\s'\"]*", r"\1", re.sub(r"(?<=://)\S*@|(?<![^\s/:@])[^\s/:@]++:[^\s/@]{1,999}+@", "", text)
    )


def web_url(location: str) -> str | None:
    """Where a browser finds the repository with this clone address."""
    location = redacted(location)
    if match := re.fullmatch(r"(https?://.+)|(?:ssh|git)://([^/:]+)(?::\d+)?/(.+)", location):
        address = match[1] or f"https://{match[2]}/{match[3]}"
    elif match := _SCP_LIKE.fullmatch(location):
        address = f"https://{match[1]}/{match[2]}"
    else:
        return None
    # A host with no dot is an alias from someone's ssh settings.
    return address.rstrip("/").removesuffix(".git") if "." in address.split("/")[2] else None


def permalink(web: str, commit: str, path: str = "") -> str:
    """In the form of the host, which is taken to be that of GitHub and GitLab unless it is known to differ."""
    if mirrored := re.fullmatch(r"https?://gitbox\.apache\.org/repos/asf/(.+)", web):
        web = f"https://github.com/apache/{mirrored[1]}"
    route = _ROUTES.get(web.split("/")[2]) or ("blob" if path else "tree")
    return f"{web}/{route}/{commit}" + (f"/{quote(path)}" if path else "")
