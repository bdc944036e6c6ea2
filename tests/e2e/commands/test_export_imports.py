import subprocess
import sys

from support.collections import new_collection, share

SCRIPT = """
import sys
from seedloft.curate.exports import export
export(sys.argv[1], "seeds")
print(*sys.modules, file=sys.stderr)
"""


def test_a_plain_seed_list_loads_no_other_writer_and_no_heavy_library(tmp_path):
    share(collection := new_collection(tmp_path / "c"), "http://a.example/")
    ran = subprocess.run([sys.executable, "-P", "-c", SCRIPT, collection], capture_output=True, text=True)
    assert ran.stdout == "http://a.example/\n"
    unwanted = {
        "numpy",
        "scipy",
        "jinja2",
        "yaml",
        "seedloft.stages.wacz",
        "seedloft.curate.formats.heritrix",
    }
    assert unwanted & set(ran.stderr.split()) == set()
