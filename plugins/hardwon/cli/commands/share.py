"""`hardwon share`: show what would go to the team, ask, and push it as a branch."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from hardwon import places
from hardwon.cli import completers
from hardwon.cli.lookup import as_id
from hardwon.cli.notebooks import own_notebooks
from hardwon.cli.options import Sources, json_option, source_option
from hardwon.cli.output import echo, print_json, print_warning, print_warnings, styled
from hardwon.curate.notebook.notebook import Notebook
from hardwon.curate.sharing import branch, contribution, ledger
from hardwon.curate.sharing.contribution import Contribution
from hardwon.curate.sharing.ledger import Shared
from hardwon.errors import HardwonError
from hardwon.history.usage import usage
from hardwon.lessons.files import lesson_files, lesson_id
from hardwon.lessons.ids import UnknownLessonError, resolve_id
from hardwon.sources import subscriptions
from hardwon.sources.clone import Clone
from hardwon.text.terminal import is_terminal, plain


@click.command()
@click.argument("id", shell_complete=completers.lessons)
@click.option(
    "--to", metavar="GIT_URL", help="The team's repository. Default: the one that you subscribe to."
)
@click.option("--yes", "-y", is_flag=True, help="Push without asking.")
@click.option("--dry-run", is_flag=True, help="Show and check it, and push nothing.")
@json_option
@source_option
def share(id: str, to: str | None, yes: bool, dry_run: bool, as_json: bool, sources: Sources) -> None:
    """Send a lesson of yours, or your outcome of a team's lesson, to the team's git repository.

    It shows the redacted text, checks it and asks. Then it pushes one signed-off commit on a new branch,
    and prints the address that opens the pull request. Exits with 1 if you say no.

    \b
    Example:
      hardwon share port-8080-is-taken
    """
    notebooks, may_prompt = own_notebooks(sources), is_terminal(sys.stdin)
    own = _file_in([notebook.root for notebook in notebooks], id)
    clone, person = _repository(to, None if own else id), branch.committer()
    try:
        state = clone.refresh(may_prompt)
    except HardwonError as error:
        raise HardwonError(f"{error} Nothing was shared, and nothing is lost.") from error
    team = Notebook(clone.lessons_folder(), lambda _: None)
    if own:
        what, shared = _lesson(*own, clone, team, person.name)
    else:
        what, shared = _outcomes(id, notebooks, clone, team, person.name)
    # With --json, standard output is the JSON alone.
    for file, data in what.files.items():
        echo(f"{styled(file, bold=True)}\n\n{plain(data.decode())}", err=as_json)
    print_warnings(what.warnings)
    pushed = None
    if not dry_run:
        signer = f"{person.name} <{person.email}>"
        if not (yes or _agrees(f"Push this to a new branch of {clone.location}, signed off by {signer}?")):
            echo("Nothing was shared.", err=True)
            raise SystemExit(1)
        pushed = branch.push(clone, state, shared.id, what, person, may_prompt)
        ledger.remember(shared._replace(branch=pushed.branch))
    if as_json:
        result = {"id": shared.id, "repository": clone.location, "files": list(what.files)}
        place = {"branch": pushed and pushed.branch, "url": pushed and pushed.url}
        print_json(result | {"warnings": what.warnings, **place})
    elif pushed:
        step = f"Open the pull request:\n  {pushed.url}" if pushed.url else f"Merge it into {state.branch}."
        echo(plain(f"Pushed {pushed.branch} to {clone.location}. {step}"))
    else:
        echo(plain(f"This would go to {clone.location}. Nothing was pushed."))


def _file_in(roots: list[Path], name: str) -> tuple[Path, str] | None:
    """By its name alone: a lesson that holds a secret cannot be read until it is redacted."""
    for root in filter(Path.is_dir, roots):
        files = {lesson_id(file): file for file in lesson_files(root)[0]}
        with suppress(UnknownLessonError):
            return root, files[resolve_id(as_id(name, root), files)]
    return None


def _repository(to: str | None, holding: str | None) -> Clone:
    """An outcome goes to the repository that holds its lesson."""
    if to:
        address = subscriptions.address_of(to)
        address = subscriptions.saved_as(address) or (f"git+{to}" if places.is_url(address) else address)
        if not places.is_git_url(address):
            raise HardwonError(f"{places.without_password(address)} is not a git repository's address.")
        return Clone(address)
    clones = list(map(Clone, subscriptions.repositories()))
    if holding:
        clones = [one for one in clones if _file_in([one.lessons_folder()], holding)] or clones
    if not clones:
        raise HardwonError(
            "You subscribe to no git repository. Run `hardwon subscribe GIT_URL`, or give --to."
        )
    if clones[1:]:
        raise HardwonError(f"Choose a repository with --to: {', '.join(one.location for one in clones)}")
    return clones[0]


def _lesson(root: Path, file: str, clone: Clone, team: Notebook, by: str) -> tuple[Contribution, Shared]:
    what, original = contribution.of_lesson(root / file, file, team, by), ledger.fingerprint_of(root / file)
    for earlier in ledger.shared_with(clone):
        if earlier.id == lesson_id(file) and earlier.file:
            print_warning(f"You have shared this lesson before, as the branch {earlier.branch}.")
    return what, Shared(clone.location, lesson_id(file), "", next(iter(what.files)), original)


def _outcomes(
    name: str, notebooks: list[Notebook], clone: Clone, team: Notebook, by: str
) -> tuple[Contribution, Shared]:
    if not (found := _file_in([team.root], name)):
        raise HardwonError(
            f'Neither you nor {clone.location} has a lesson "{name}". `hardwon list` shows the ids.'
        )
    lesson = team.lesson(lesson_id(found[1]))
    sent = {record for shared in ledger.shared_with(clone) for record in shared.records}
    outcomes = [
        one for notebook in notebooks for one in notebook.outcomes(lesson.id) if one["name"] not in sent
    ]
    if not outcomes:
        raise HardwonError(
            f"The team has {lesson.id}, and you have no new outcome of it to share. "
            f"Record one with `hardwon outcome {lesson.id} worked` or `failed`."
        )
    outcomes.sort(key=lambda outcome: outcome["name"])
    used = usage()
    counts = {"delivered": used.delivered.get(lesson.id, 0), "passed": used.passed.get(lesson.id, 0)}
    what = contribution.of_outcomes(lesson, team, outcomes, by, counts)
    return what, Shared(clone.location, lesson.id, "", records=tuple(one["name"] for one in outcomes))


def _agrees(question: str) -> bool:
    try:
        return click.confirm(plain(question), err=True)
    except click.Abort:
        echo("", err=True)
        if is_terminal(sys.stdin):
            return False
        raise HardwonError(
            "Nobody answered, so nothing was shared. Run it in a terminal, or give --yes."
        ) from None
