import pytest

from environment import Environment, SetupError


class Recorded(Environment):
    """Real files and stamps, with pip replaced by a list of what it was asked."""

    def __init__(self, project):
        super().__init__(project / "venv", project / "pins.txt", project)
        self.__dict__.update(calls=[], outcomes=[])

    def _create(self):
        self.calls.append("create")
        self.python.parent.mkdir(parents=True, exist_ok=True)
        self.python.touch()

    def _install(self, extras):
        self.calls.append(extras)
        outcome = self.outcomes.pop() if self.outcomes else True
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome


@pytest.fixture
def made(tmp_path):
    project = tmp_path / "checkout"
    project.mkdir()
    for name in ("pyproject.toml", "pins.txt"):
        (project / name).write_text("one")
    environment = Recorded(project)
    environment.provide()
    assert environment.calls == ["create", []]
    environment.calls.clear()
    return environment


def test_extras_are_installed_once_and_kept(made):
    for extras in ([], ["test"], [], ["test"]):
        made.provide(*extras)
    assert made.calls == [["test"]]


@pytest.mark.parametrize("name", ["pyproject.toml", "pins.txt"])
def test_a_changed_recipe_is_installed_in_place(made, name):
    (made.project / name).write_text("two")
    made.provide()
    made.provide()
    assert made.calls == [[]]


def test_an_interrupted_install_starts_afresh(made):
    made.outcomes.append(KeyboardInterrupt())
    with pytest.raises(KeyboardInterrupt):
        made.provide("test")
    made.provide()
    assert made.calls == [["test"], "create", []]


def test_with_no_network_what_worked_still_does(made):
    made.outcomes.append(False)
    with pytest.raises(SetupError, match="run the same command again"):
        made.provide("test")
    made.provide()
    assert made.calls == [["test"]]


@pytest.mark.parametrize("harm", [lambda e: e.python.unlink(), lambda e: e.stamp.write_text('{"p')])
def test_a_damaged_environment_is_made_again(made, harm):
    harm(made)
    made.provide()
    assert made.calls == ["create", []]


def test_a_moved_checkout_gets_a_new_environment(made):
    moved = Recorded(made.project.rename(made.project.with_name("elsewhere")))
    moved.provide()
    assert moved.calls == ["create", []]
