"""What must not be named to a colleague: withheld pages, rejected seeds, passwords and local folders."""

import os
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..core.privacy.redaction import redact
from ..core.privacy.withholding import Withheld
from ..core.urls.identity import page_key

_NOT_SHOWN = "(a URL that is not shown)"


@dataclass(frozen=True, slots=True)
class Redactor:
    withheld: Withheld
    rejected: Container[str] = ()  # page keys
    folders: Sequence[Path] = ()

    def __contains__(self, url: object) -> bool:
        """Whether it must not be named."""
        return url in self.withheld or page_key(str(url)) in self.rejected

    def redact(self, message: str) -> str:
        """A stored message without local folders, passwords, or URLs that must not be named."""
        for folder in sorted((str(folder) for folder in self.folders if folder.name), key=len, reverse=True):
            message = re.sub(rf"(?<![\w/]){re.escape(folder + os.sep)}", "", message)
        return redact(message, self, _NOT_SHOWN)
