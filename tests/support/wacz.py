"""A collection's WACZ, opened."""

import gzip
import json
from io import BytesIO
from zipfile import ZipFile

from warcio.archiveiterator import ArchiveIterator

from seedloft.stages.collection import open_collection
from seedloft.stages.wacz import write_wacz


class Pipe:
    """Can be written to, and nothing else."""

    def __init__(self):
        self.written = BytesIO()
        self.write, self.flush = self.written.write, self.written.flush


class Packed:
    def __init__(self, collection, **options):
        self.outcome = write_wacz(open_collection(collection), pipe := Pipe(), **options)
        self.bytes, self.zip = pipe.written.getvalue(), ZipFile(pipe.written)
        self.warc = self.zip.read("archive/data.warc.gz")
        self.records = [
            dict(one.rec_headers.headers)
            for one in ArchiveIterator(BytesIO(self.warc), check_digests="raise")
        ]
        self.urls = {one.get("WARC-Target-URI") for one in self.records}
        self.pages = [json.loads(line) for line in self.zip.read("pages/pages.jsonl").splitlines()][1:]

    @property
    def index(self):
        [name] = (name for name in self.zip.namelist() if ".cdx" in name)
        data = self.zip.read(name)
        return (gzip.decompress(data) if name.endswith(".gz") else data).decode().splitlines()

    def of_type(self, *kinds):
        return [one for one in self.records if one["WARC-Type"] in kinds]
