"""Seedloft turns what people share about an event into a web archive.

`__init__.pyi` lists the documented names. Each is imported when it is first used, so commands start quickly.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
