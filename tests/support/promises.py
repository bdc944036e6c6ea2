"""The names that the manual promises to keep, as this program has them."""

import inspect
from importlib import import_module

import typer.main
from pydantic import BaseModel

from seedloft.cli.commands import app
from seedloft.core.settings import Settings

_NAMES = """
    stages.init.init stages.collect.collect stages.forget.forget stages.score.score stages.decide.decide
    stages.decide.add_seeds stages.decide.undo stages.sheets.decide_from stages.withhold.withhold
    stages.withhold.lift stages.withhold.withholdings stages.capture.capture stages.harvest.harvest
    stages.importing.import_archives stages.extract.extract stages.teach.teach stages.status.status
    stages.doctor.doctor
    stages.verify.verify stages.measures.measures stages.measures.compare curate.exports.export
    curate.exports.seed_rows curate.exports.post_rows curate.exports.comment_rows curate.report.report
    curate.review.desk.Desk curate.review.desk.Desk:tabs curate.review.desk.Desk:table
    curate.review.desk.Desk:rows flows.launch.run_pipeline flows.tasks.RunFailed flows.pipeline.pipeline
    flows.pipeline.collect_and_score flows.pipeline.collect flows.pipeline.score flows.pipeline.capture
    flows.pipeline.harvest flows.pipeline.verify core.progress.Outcome core.progress.Progress
    core.progress.Progress:begin core.progress.Progress:advance core.progress.Progress:say
    core.errors.SeedloftError core.errors.UsageError core.errors.SourceError core.errors.StorageError
"""
NAMES = _NAMES.split()


def named(name):
    path, _, method = name.partition(":")
    module, _, attribute = path.rpartition(".")
    found = getattr(import_module(f"seedloft.{module}"), attribute)
    return getattr(found, method) if method else found


def parameters(name):
    """As they would be written in a def, with `*` before those that only a keyword gives."""
    found = named(name)
    if isinstance(found, type) and issubclass(found, Exception):
        return []
    return [_written(each) for each in inspect.signature(getattr(found, "fn", found)).parameters.values()]


def _written(parameter):
    star = "*" if parameter.kind == parameter.KEYWORD_ONLY else ""
    if parameter.default is parameter.empty:
        return star + parameter.name
    is_plain = isinstance(parameter.default, str | int | float | tuple | None)
    return f"{star}{parameter.name}={repr(parameter.default) if is_plain else '...'}"


def options():
    """Each command's options, in every spelling."""
    return {
        name: [
            flag for each in command.params for flag in (*each.opts, *each.secondary_opts) if flag[0] == "-"
        ]
        for name, command in typer.main.get_command(app).commands.items()
    }


def settings(model=Settings):
    for name, field in model.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            yield from (f"{name}.{inner}" for inner in settings(field.annotation))
        else:
            yield field.alias or name
