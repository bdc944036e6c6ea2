"""The search for a password in a collection."""

import duckdb

from support.collections import column, sql

URL = "http://erin:zebra@news.example/files"


def holders(collection):
    """The tables and files that have the password. A WARC holds pages as they were served."""
    tables = column(collection, "SELECT table_name FROM duckdb_tables()")
    found = [
        table for table in tables if "zebra" in str(sql(collection, f"SELECT t::VARCHAR FROM {table} t"))
    ]
    saved = [duckdb.execute(f"FROM '{path}'").fetchall() for path in collection.glob("social/*")]
    files = (path for path in collection.rglob("*") if path.is_file())
    return (
        found + ["social"] * ("zebra" in str(saved)) + [p.name for p in files if b"zebra" in p.read_bytes()]
    )
