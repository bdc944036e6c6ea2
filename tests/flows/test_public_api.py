"""Prefect changes its internals between minor releases, so flows/ keeps to its documented modules."""

import ast
from pathlib import Path

import seedloft.flows

PUBLIC = {
    *("prefect", "prefect.artifacts", "prefect.cache_policies", "prefect.context", "prefect.exceptions"),
    *("prefect.client.orchestration", "prefect.client.schemas.filters", "prefect.client.schemas.objects"),
    "prefect.client.schemas.responses",
    *("prefect.runner", "prefect.runtime", "prefect.settings", "prefect.states", "prefect.types.entrypoint"),
    "prefect_dask.task_runners",
}
SERVER_LIBRARIES = {"alembic", "docket", "fastapi", "sqlalchemy", "starlette", "uvicorn"}


def imports():
    """Each absolute import in flows/, as its module and the names taken from it."""
    for path in Path(seedloft.flows.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((alias.name, []) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module, [alias.name for alias in node.names]


def test_flows_import_only_public_parts_of_prefect():
    found = list(imports())
    assert {module for module, _ in found if module.startswith("prefect")} == PUBLIC
    assert not {module.partition(".")[0] for module, _ in found} & SERVER_LIBRARIES
    assert not [name for _, names in found for name in names if name.startswith("_") or name == "server"]
