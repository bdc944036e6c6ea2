import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.core.text import WORD, decode_body, one_line, without_invisible

FRENCH = "La rivière a débordé près du théâtre, et l’été sera très humide à côté de la forêt."
RUSSIAN = "Река вышла из берегов, и жители нижней части города провели эту ночь в здании школы."
KOREAN = "강물이 넘쳐서 낮은 지역에 사는 사람들은 학교 체육관에서 밤을 보냈습니다."
JAPANESE = "川の水があふれ、町の低い地域に住む人々は学校の体育館で夜を過ごしました。"


@pytest.mark.parametrize(
    ("page", "codec", "header"),
    [
        (FRENCH, "cp1252", "text/html; charset=ISO-8859-1"),
        (f'<meta charset="utf-8">{RUSSIAN}', "koi8_r", 'text/html; Charset="koi8-r"'),
        (f"<meta charset=windows-1251>{RUSSIAN}", "cp1251", "text/html; charset=nonsense"),
        (f'<META http-equiv="Content-Type" content="text/html; charset=sjis">{JAPANESE}①', "cp932", ""),
        (f'<!-- <meta charset="koi8-r"> --><meta charset="utf-8">{FRENCH}', "utf-8", ""),
        (f'<meta name="description" content="On charset=koi8-r"><meta charset="utf-8">{FRENCH}', "utf-8", ""),
        (f'<meta charset="utf-16">{FRENCH}', "utf-8", ""),
        (f'<?xml version="1.0" encoding="iso-8859-5"?>{RUSSIAN}', "iso8859_5", ""),
        ("<meta charset=gb2312>朱镕基", "gbk", ""),
    ],
)
def test_the_header_decides_and_then_the_page(page, codec, header):
    assert decode_body(page.encode(codec), header) == page


@pytest.mark.parametrize(
    ("mark", "codec"),
    [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be")],
)
def test_a_byte_order_mark_outranks_the_header_and_is_removed(mark, codec):
    assert decode_body(mark + FRENCH.encode(codec), "text/html; charset=koi8-r") == FRENCH


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        (FRENCH, "utf-8"),
        (FRENCH, "cp1252"),
        (RUSSIAN, "cp1251"),
        (JAPANESE, "cp932"),
        (JAPANESE, "euc_jp"),
        (KOREAN, "cp949"),
    ],
)
def test_an_unlabelled_page_is_guessed(text, codec):
    page = f"<html><body><p>{text}</p></body></html>"
    assert decode_body(page.encode(codec)) == page


def test_unlabelled_utf8_that_was_cut_inside_a_character_is_still_utf8():
    assert decode_body(JAPANESE.encode()[:-1]) == JAPANESE[:-1] + "\ufffd"


@pytest.mark.parametrize("label", ["x-user-defined", "iso-2022-kr", "x-mac-cyrillic", "utf-7", "base64"])
def test_a_rare_or_unusable_label_is_no_error(label):
    assert decode_body(b"weir", f"text/html; charset={label}")


@given(st.binary(), st.sampled_from(["", "charset=utf-8", "charset=utf-16", "charset=iso-2022-jp"]))
def test_any_bytes_become_valid_utf8(body, header):
    text = decode_body(body, header)
    assert text.encode().decode() == text


def test_one_line_collapses_every_kind_of_white_space():
    assert one_line(" The\u00a0weir\r\n\tis\u3000 shut\n") == "The weir is shut"


def test_invisible_characters_are_removed():
    assert without_invisible("\ufeffweir\u200b.exam\xadple\u200e") == "weir.example"


def test_each_character_of_an_unspaced_script_is_a_word():
    assert WORD.findall("weir_gate 川の水") == ["weir", "gate", "川", "の", "水"]
