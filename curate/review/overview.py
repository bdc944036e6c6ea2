"""The tab of charts."""

from ...core.folder import Folder
from ..markup import render
from ..panels.charts import collection_charts
from .tab import Fields, Reply, Tab


def show(folder: Folder, _fields: Fields) -> Reply:
    return Reply(render("review/charts.html", charts=collection_charts(folder)))


TAB = Tab({"show": show})
