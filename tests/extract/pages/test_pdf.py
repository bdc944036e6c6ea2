import logging

import pytest

from seedloft.extract.pages.pdf import read_pdf
from seedloft.extract.pages.text import PageText
from support.pdfs import pdf


def test_text_and_properties():
    body = pdf(
        "The river over-\nflowed", "at night", Title="Report", Subject="Dams", CreationDate="D:20240317"
    )
    assert read_pdf(body) == PageText(
        title="Report", description="Dams", text="The river overflowed\nat night", published="2024-03-17"
    )


@pytest.mark.parametrize("stated", ["", "Microsoft Word - final2.doc", "untitled", "report_v3.indd"])
def test_the_first_line_stands_in_for_a_useless_title(stated):
    assert (
        read_pdf(pdf("12\nFlood report\nIt rained.", Title=stated, CreationDate="?")).title == "Flood report"
    )


def test_a_long_file_is_read_only_in_part():
    assert read_pdf(pdf(*(f"page {n}" for n in range(1, 40)))).text.endswith("page 12")
    assert len(read_pdf(pdf(*["water " * 4000] * 3)).text) == 30_000


def test_a_file_is_read_unless_it_needs_a_password():
    assert read_pdf(pdf("Flood", password="")).text == "Flood"
    assert read_pdf(pdf("Flood", password="secret", Title="Report")) == PageText()


def test_damage_is_silent(caplog, capsys, recwarn):
    whole = pdf("Flood")
    cut = [whole[:end] for end in range(0, len(whole), 37)]
    holed = [whole[:at] + b"\xff" * 9 + whole[at + 9 :] for at in range(0, len(whole), 23)]
    texts = [read_pdf(body).text for body in (*cut, *holed, b"<html>")]
    assert None in texts and "Flood" in texts
    assert not (caplog.records or capsys.readouterr().err or recwarn.list)


def test_the_logging_of_other_users_of_pypdf_is_left_alone(caplog):
    read_pdf(pdf("Flood"))
    logging.getLogger("pypdf.elsewhere").warning("A fault")
    assert caplog.messages == ["A fault"]
