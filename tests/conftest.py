import json
import shutil
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],  # a busy machine is no fault of the test
)
settings.load_profile("seeded")


class CommandLine:
    """Runs `taskgaze` as a user does: in its own process, from a scratch folder."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments):
        command = [sys.executable, "-m", "taskgaze", *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def output(self, *arguments):
        result = self(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def json(self, *arguments):
        return json.loads(self.output(*arguments, "--json"))

    def error(self, *arguments):
        result = self(*arguments)
        assert result.returncode != 0
        assert "Traceback" not in result.stderr, result.stderr
        return result.stderr


@pytest.fixture
def cli(tmp_path):
    return CommandLine(tmp_path)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def open_page(browser):
    """Opens a report in Chromium; the test fails if a script throws or another file is needed."""
    context = browser.new_context(viewport={"width": 1400, "height": 900})
    faults = []

    def open_report(path):
        page = context.new_page()
        page.on("pageerror", faults.append)
        own = ("data:", "blob:", path.as_uri())
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request))
        page.goto(path.as_uri())
        return page

    yield open_report
    context.close()
    assert not faults
