"""`hardwon init`: copy the scaffold, and say what to do next."""

import json
import os
import re
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import click

from hardwon import places
from hardwon.curate.proving.history import git, git_line
from hardwon.errors import HardwonError
from hardwon.text.encoding import decoded
from hardwon.text.terminal import plain

SCAFFOLD = Path(__file__).parent.with_name("scaffold")
_SETUP = ".github/actions/setup-hardwon/action.yml"
_NO_SOURCE = 'HARDWON_INSTALL_SOURCE: ""'


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--name", default="Our lessons", show_default=True, help="The site's name.")
@click.option("--url", default="http://localhost:8000/", help="Where the site will be published.")
@click.option(
    "--install-source",
    metavar="URL",
    help="What the workflows and the site's readers install Hardwon from. "
    "Default: the git commit that this copy came from.",
)
@click.option(
    "--contact",
    metavar="TEXT",
    help="Who takes readers' reports: a name, address or URL. Default: git's user.",
)
def init(folder: Path, name: str, url: str, install_source: str | None, contact: str | None) -> None:
    """Start a knowledge base in DIR. Files that are already there are kept.

    \b
    Example:
      hardwon init team-lessons --url https://example.com/kb/
    """
    if not places.is_url(url):
        raise HardwonError("Give --url the site's whole address, such as https://example.com/kb/.")
    install_source = install_source or _own_source()
    contact = _git_user(folder) if contact is None else contact
    settings = {"@NAME@": name, "@URL@": url, "@INSTALL_SOURCE@": install_source, "@CONTACT@": contact}
    created = _scaffold(folder, {**settings, "@REPO@": _repository(folder)})
    steps = {
        "hardwon add": "asks for each part; or copy lessons/TEMPLATE.md",
        "hardwon check --strict": "what CI runs",
        "mkdocs serve": "to preview the site",
    }
    if git(folder, "rev-parse") is None:
        steps["git init -b main"] = "then commit and push"
    click.echo(f"\nNext, in {plain(str(folder))}:")
    for command, remark in steps.items():
        click.echo(f"  {command:44}# {remark}")
    click.echo("\nTo publish on GitHub, set Settings > Pages > Source to GitHub Actions.")
    if _NO_SOURCE in _text(folder / _SETUP):
        click.echo(
            f"The workflows fail until you set HARDWON_INSTALL_SOURCE in {_SETUP}\n"
            "to a repository that they can reach, such as git+https://example.com/hardwon.git@COMMIT."
        )
    elif _SETUP in created:
        click.echo(plain(f"The workflows install {install_source}, as set in {_SETUP}."))
    if "mkdocs.yml" in created:
        who = f"The site names {contact} as its contact" if contact else "The site names no contact yet"
        source = "" if install_source else ", and `install_source`, so that readers can get Hardwon"
        click.echo(plain(f"{who}. See `contact` in mkdocs.yml{source}."))
    if "hardwon" not in _text(config := _config(folder)):
        click.echo(
            f"Your {config.name} was kept. Add this to its plugins: - hardwon: {{lessons_dir: lessons}}"
        )


def _scaffold(folder: Path, settings: dict[str, str]) -> set[str]:
    """Gives the files that it created."""
    # An argument may hold bytes that are not UTF-8.
    texts = {mark: decoded(value.encode(errors="surrogateescape")) for mark, value in settings.items()}
    created = set()
    for source in sorted(path for path in SCAFFOLD.rglob("*") if path.is_file()):
        # Packaging tools leave out dot-files, so the scaffold spells the dot.
        relative = source.relative_to(SCAFFOLD).as_posix().replace("dot-", ".")
        if relative == "mkdocs.yml":
            relative = _config(folder).name
        target = folder / relative
        if os.path.lexists(target):
            click.echo(f"kept     {relative}")
            continue
        text = re.sub(
            "|".join(texts), lambda mark: _as_yaml(mark[0], texts[mark[0]]), source.read_text("utf-8")
        )
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(text.encode())
        click.echo(f"created  {relative}")
        created.add(relative)
    return created


def _as_yaml(mark: str, value: str) -> str:
    # MkDocs refuses an empty repo_url.
    return "null" if mark == "@REPO@" and not value else json.dumps(value, ensure_ascii=False)


def _git_user(folder: Path) -> str:
    here = folder if folder.is_dir() else Path.cwd()
    name, address = (git_line(here, "config", f"user.{key}") for key in ("name", "email"))
    # Nobody reads what is sent to a forge's private address.
    return f"{name} <{address}>".strip() if address and "noreply" not in address else name


def _repository(folder: Path) -> str:
    """The web address of the folder's own origin, if that is on a GitHub or a GitLab."""
    origin = git_line(folder, "config", "remote.origin.url") if (folder / ".git").exists() else ""
    found = re.fullmatch(r"(?:https://|ssh://)?(?:[^/]*@)?([\w.-]+)(:\d+(?=/))?[:/](.+?)(?:\.git)?/?", origin)
    if not found or not re.search("git(hub|lab)", found[1]):
        return ""
    port = found[2] if found[2] and origin.startswith("https://") else ""
    return f"https://{found[1]}{port}/{found[3]}"


def _config(folder: Path) -> Path:
    """A new mkdocs.yml would hide a configuration that has another name."""
    return places.config_in(folder) or folder / "mkdocs.yml"


def _text(path: Path) -> str:
    return decoded(path.read_bytes()) if path.is_file() else ""


def _own_source() -> str:
    """Installers note where a package came from. Only a repository on the web is of use to a workflow."""
    origin = json.loads(distribution("hardwon").read_text("direct_url.json") or "{}")
    url, commit = origin.get("url", ""), origin.get("vcs_info", {}).get("commit_id", "")
    if url.startswith("file:") and ((clone := Path(url2pathname(urlsplit(url).path))) / ".git").exists():
        # A commit that was never pushed cannot be installed elsewhere.
        url = git_line(clone, "config", "remote.origin.url")
        commit = git_line(clone, "merge-base", commit or "HEAD", "origin/HEAD")
    # An @ would be a credential.
    return f"git+{url}@{commit}" if commit and url.startswith("https://") and "@" not in url else ""
