import pytest
from click.testing import CliRunner

from action_runner import Outcome
from github import TOKEN, stand_in
from hardwon.cli.commands.ci import ci as command
from libraries import LESSONS, folder_of


@pytest.fixture
def github():
    with stand_in() as github:
        yield github


@pytest.fixture
def pull(github):
    return github.add_pull()


@pytest.fixture
def lessons(tmp_path):
    return folder_of(tmp_path, LESSONS)


@pytest.fixture
def waits(monkeypatch):
    """The waits that the API client asks for, which take no time here."""
    waits = []
    monkeypatch.setattr("hardwon.delivery.ci.api.sleep", waits.append)
    return waits


@pytest.fixture
def ci(github, lessons, tmp_path, waits):
    """Runs the command in this process, as the Action's last step would."""

    def run(event, *options, source=lessons, exits=0, **variables):
        environment = github.environment(tmp_path, event) | {"GITHUB_TOKEN": TOKEN} | variables
        arguments = ["--exit-zero", "--source", str(source), *map(str, options)]
        done = CliRunner().invoke(command, arguments, env=environment, catch_exceptions=False)
        assert done.exit_code == exits, done.output
        return Outcome.of(done.exit_code, done.output, environment)

    return run
