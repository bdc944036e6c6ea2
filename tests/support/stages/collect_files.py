"""What the tests in stages/collect/test_files.py share with their longer scenarios."""

from support.collections import comment, submission

THREAD = [
    submission("a", "The [gauge](http://river.example/gauge?utm_source=x) is rising.", score=7),
    comment("b", "a", "And http://river.example/map", author="ada"),
    comment("c", "a", "Also https://www.river.example/gauge and /r/town", parent="t1_b"),
]
