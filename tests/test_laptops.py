"""What installing asks for on machines that the tests do not run on."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize(
    ("system", "machine", "newest"),
    [("darwin", "x86_64", "48.0.1"), ("darwin", "arm64", "51.0.1"), ("linux", "x86_64", "51.0.1")],
)
def test_an_intel_mac_gets_the_last_cryptography_that_needs_no_rust(system, machine, newest):
    versions = ["48.0.1", "49.0.0", "51.0.1"]
    for each in map(Requirement, PROJECT["dependencies"]):
        applies = not each.marker or each.marker.evaluate(
            {"sys_platform": system, "platform_machine": machine}
        )
        if each.name == "cryptography" and applies:
            versions = list(each.specifier.filter(versions))
    assert versions[-1] == newest
