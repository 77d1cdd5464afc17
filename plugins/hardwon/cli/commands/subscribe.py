"""`hardwon subscribe`: keep the list of sites, git repositories and folders."""

import re
import sys
from contextlib import suppress
from pathlib import Path

import click

from hardwon import places
from hardwon.cli.output import echo, print_error, print_warning
from hardwon.curate.sharing.ledger import retire_merged
from hardwon.errors import HardwonError
from hardwon.library import TIMEOUT, Library
from hardwon.sources import subscriptions
from hardwon.sources.clone import Clone
from hardwon.sources.credentials import set_token_variable, token_variables
from hardwon.sources.remote import RemoteSource
from hardwon.sources.replies import FetchError, GoneError, RefusedError
from hardwon.text.terminal import counted, is_terminal, plain


@click.command()
@click.argument("url", required=False)
@click.option("--remove", is_flag=True, help="Stop searching it.")
@click.option(
    "--download", is_flag=True, help="Keep a site's whole index up to date, so that any query works offline."
)
@click.option("--refresh", is_flag=True, help="Fetch that git repository now, or with no URL all of them.")
@click.option("--token-env", metavar="NAME", help="The variable that holds a private site's bearer token.")
def subscribe(url: str | None, remove: bool, download: bool, refresh: bool, token_env: str | None) -> None:
    """Search a git repository, a site or a folder beside your own lessons. With no URL, list them.

    A repository is fetched with your own git and credentials, and refreshed in the background.

    \b
    Examples:
      hardwon subscribe git@example.com:team/lessons.git
      hardwon subscribe https://example.com/kb/
    """
    if url is None and not (remove or download or token_env):
        (_refresh_all if refresh else _print_list)()
        return
    if not (url and url.strip()):
        raise HardwonError("Give a git repository's address, a site's address or a folder.")
    address = subscriptions.address_of(url)
    saved = subscriptions.saved_as(address)
    if remove:
        _unsubscribe(saved or address, is_saved=bool(saved))
        return
    if saved and address == places.without_password(address):
        address = saved
    if refresh:
        _refresh(address)
        return
    if places.is_url(address):
        address, count = _site_or_repository(address, download, token_env)
    elif token_env:
        raise HardwonError("--token-env is for a site. A repository is fetched with git's own credentials.")
    elif places.is_git_url(address):
        count = _fetch(address, is_new=not saved)
    elif not Path(address).exists():
        raise HardwonError(
            f"{places.without_password(url)} is not a folder. Give a site's address starting with https://, "
            "or a repository's as you would to `git clone`."
        )
    else:
        count = len(Library([address], print_warning).list())
    subscriptions.save(address)
    echo(plain(f"Subscribed to {places.without_password(address)} ({counted(count, 'lesson')})."))


def _print_list() -> None:
    lines = plain("\n".join(map(places.without_password, places.subscriptions())))
    click.echo(lines or "No subscriptions. Add one with `hardwon subscribe URL`.", err=not lines)


def _unsubscribe(address: str, is_saved: bool) -> None:
    shown = places.without_password(address)
    if not is_saved:
        raise HardwonError(f"You do not subscribe to {shown}. `hardwon subscribe` lists the subscriptions.")
    subscriptions.remove(address)
    if places.is_url(address):
        (site := RemoteSource(address, print_warning, TIMEOUT)).stop_downloading()
        set_token_variable(site.location, None)
    elif places.is_git_url(address):
        Clone(address).remove()
    echo(plain(f"Unsubscribed from {shown}."))


def _refresh_all() -> None:
    failed = False
    for address in subscriptions.repositories():
        try:
            _refresh(address)
        except HardwonError as error:
            print_error(error)
            failed = True
    if not subscriptions.repositories():
        echo(
            "You subscribe to no git repository. Sites and folders are read afresh by each search.", err=True
        )
    raise SystemExit(2 if failed else 0)


def _refresh(address: str) -> None:
    if not places.is_git_url(address):
        raise HardwonError("--refresh is for a git repository. Sites and folders are read by each search.")
    echo(plain(f"Fetched {places.without_password(address)} ({counted(_fetch(address), 'lesson')})."))


def _fetch(address: str, is_new: bool = False) -> int:
    """Gives the number of lessons. Counting them makes the index, so that no hook has to."""
    clone = Clone(address)
    try:
        clone.refresh(may_prompt=is_terminal(sys.stdin))
    except HardwonError:
        if is_new:
            clone.remove()
        raise
    for id in retire_merged(clone):
        echo(plain(f"The team has merged {id}, so it has left your notebook."))
    return len(Library([address], print_warning).list())


def _site_or_repository(address: str, download: bool, token_env: str | None) -> tuple[str, int]:
    """The address of a repository on the web need not end in .git."""
    site = RemoteSource(address, print_warning, TIMEOUT)
    if token_env and not re.fullmatch(r"(?!gh\w_|github_pat_)[A-Za-z_]\w*", token_env, re.ASCII):
        raise HardwonError("Give --token-env the name of a variable, such as KB_TOKEN, and not the token.")
    before = token_variables().get(site.location)
    set_token_variable(site.location, token_env or before)
    try:
        return address, site.download() if download else site.count()
    except HardwonError as error:
        set_token_variable(site.location, before)
        if not (token_env or before or download) and _has_answered(error):
            with suppress(HardwonError):
                return (repository := f"git+{address.rstrip('/')}"), _fetch(repository, is_new=True)
            raise HardwonError(f"{error} git finds no repository that you can read there either.") from error
        raise


def _has_answered(error: HardwonError) -> bool:
    return isinstance(error, FetchError) and isinstance(error.__cause__, GoneError | RefusedError)
