import random

import numpy as np
import pytest

from algorithms import InputError
from explorer.document import dataset as limits
from explorer.files import tables
from explorer.files.choices import Ambiguous
from explorer.files.jobs import finished
from explorer.files.spreadsheets import save_table
from tests.files.samples import HEADER, ROWS, cells, damaged, names, written

SPELLINGS = {
    "plain": written(),
    "semicolons and decimal commas": written(separator=";", decimal=","),
    "quoted decimal commas": written(decimal=","),
    "tabs": written(separator="\t"),
    "tabs and decimal commas": written(separator="\t", decimal=","),
    "spaces": written(separator=" ", gap="NA"),
    "aligned": written(separator="    ", gap="?"),
    "CRLF": written(ending="\r\n"),
    "CR": written(ending="\r"),
    "padding": written(pad="  "),
    "NA": written(gap="na"),
    "empty rows": "\n\n" + written(ending="\n,,,,\n\n"),
    "a title": "Melons, autumn 2016\n\n" + written(),
    "a padded title": "Melons,,,,\nExported,2016,,,\n" + written(),
    "dashes for units": written([HEADER, ["", "-", "-", "", ""], *ROWS]),
    "a row of units": written([HEADER, ["", "cm", "cm", "", ""], *ROWS]),
    "a comment": "# made by hand\n" + written(),
    "a note below": written() + "\nSource: the market\n",
    "a total": written() + "Total,3.038,1250.5,,\n",
    "a separator hint": "sep=;\n" + written(separator=";"),
    "a trailing separator": written(ending=",\n"),
    "a repeated header": written([HEADER, *ROWS[:3], HEADER, *ROWS[3:]]),
    "thousands": written().replace("1234.5", '"1,234.5"'),
    "a dash among numbers": written().replace("3,,", "3,-,"),
    "letter case": written().replace("0.264,light green,good", "0.264,light green,GOOD"),
    **{name: written().encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le")},
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_of_a_table_reads_the_same(read, name):
    dataset = read(SPELLINGS[name])
    assert (names(dataset), cells(dataset)) == (HEADER, ROWS)
    assert (dataset.axes, dataset.targets, dataset.features) == ((1, 2), (4,), [1, 2, 3])
    assert dataset.target.values == ("bad", "good")


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
def test_without_a_header_no_row_is_lost(read, separator):
    assert cells(read(written(ROWS, separator, "NA", "," if separator == ";" else "."))) == ROWS


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        *((name, ["密度", "含糖率", "好瓜", "是", "否"]) for name in ("gbk", "utf-8", "utf-16")),
        ("cp1252", ["Größe", "Länge", "Güte", "café", "thé"]),
    ],
)
def test_words_survive_their_encoding(read, encoding, words):
    dataset = read(written([words[:3], [0.5, 1, words[3]], [0.7, 2, words[4]]]).encode(encoding))
    assert names(dataset) + [row[2] for row in cells(dataset)] == words


def test_what_is_ambiguous_is_named_and_can_be_settled(read):
    content = 'a,b,c\n\n1,"1,234",u\n2,"5,678",v\n'
    with pytest.raises(Ambiguous, match=r"Row 3, column “b”.*“1,234”"):
        read(content)
    assert [cells(read(content, decimal=mark))[0][1] for mark in ("comma", "point")] == [
        1.234,
        1234,
    ]
    content = written().replace("0.608", "0.6o8")
    with pytest.raises(Ambiguous, match=r"Row 5, column “length”: “0.6o8”"):
        read(content)
    assert [cells(read(content, strays=k))[3][1] for k in ("missing", "text")] == [None, "0.6o8"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("a,b,c\n", "no rows"),
        ("1\n2\n3\n", "two columns"),
        ("a,b,c\n1,2,u\n3,v\n4,5,u\n6,7,v\n", "Row 3 .* 2 of 3"),
        ("a,b,c\n1,2,u\n4,5,u\n6,7,v\n3,4,5,v\n", "Row 5 .* 4 of 3"),
        ('a,b,c\n1,2,u\n1,2,u\n1,2,u\n3,4,"v\n4,5,u\n6,7,v\n', "Row 5 .*quotation"),
        ("a,b,c\n1,2,u\n3,1e99,v\n", "Row 3, column “b”.*beyond"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a workbook, nor text"),
        (b"PK\x03\x04 and no more", "damaged"),
    ],
)
def test_bad_input_names_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("holder", "limit", "value", "cause"),
    [
        (limits, "MAX_ROWS", 5, "5 rows"),
        (limits, "MAX_COLUMNS", 4, "4 columns"),
        (limits, "MAX_CELLS", 29, "29 cells"),
        (tables, "MAX_MEGABYTES", 0, "0 MB"),
    ],
)
def test_a_file_past_a_limit_is_refused(read, monkeypatch, holder, limit, value, cause):
    monkeypatch.setattr(holder, limit, value)
    with pytest.raises(InputError, match=cause):
        read(written())


@pytest.mark.parametrize("seed", range(4))
def test_damaged_text_gives_a_sound_table_or_a_message(read, seed):
    dice, opened = random.Random(seed), 0
    for _ in range(150):
        content = dice.choice(list(SPELLINGS.values()))
        try:
            dataset = read(
                damaged(content if isinstance(content, bytes) else content.encode(), dice)
            )
        except InputError:
            continue
        opened += 1
        assert {len(column.cells) for column in dataset.columns} == {len(cells(dataset))}
        assert not any(np.isinf(column.cells).any() for column in dataset.columns)
    assert opened > 30


def test_an_exported_table_keeps_formulas_as_text_and_reads_back_whole(read, tmp_path):
    rows = [
        [0.1 + 0.2, -3, "=1+1"],
        [1e-7, None, "@好瓜"],
        [2, 5, "-"],
        [4, 6, "'=x"],
        [5, 6, "=1+1"],
    ]
    dataset = limits.Dataset.from_rows(["=a", "b", "c"], rows).with_part([1], limits.Part.TEST)
    finished(save_table(tmp_path / "out.csv", dataset))
    data = (tmp_path / "out.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf'=a,b,c,part\r\n0.30000000000000004,-3,'=1+1,training\r\n")
    again = read(data)
    assert (names(again), cells(again), again.part.tolist()) == (
        ["=a", "b", "c"],
        rows,
        [0, 2, 0, 0, 0],
    )


def test_years_can_name_columns(read):
    dataset = read("country,2019,2020,2021\nA,1.5,2.5,3.1\nB,2.2,2.1,3.3\n")
    assert (names(dataset), len(dataset)) == (["country", "2019", "2020", "2021"], 2)
    assert len(read("A,1950,1990,1\nB,1962,2001,0\nC,1971,1980,1\n")) == 3


def test_a_textbooks_sideways_table_is_turned(read):
    dataset = read("序号\t1\t2\t3\t4\nx\t0,5\t1\t2\t3\ny\t1\t1\t-1\t-1\n")
    assert names(dataset) == ["序号", "x", "y"]
    assert cells(dataset) == [[1, 0.5, 1], [2, 1, 1], [3, 2, -1], [4, 3, -1]]
    assert len(read("x,1,2,3,a\nx,2,2,5,b\ny,1,2,4,a\n")) == 3


def test_rows_of_means_are_no_data_but_average_can_be_a_category(read):
    people = [["name", "height", "weight"], *([f"p{k}", 150 + k, 50 + k] for k in range(6))]
    assert (
        cells(read(written([*people, ["Average", 152.5, 52.5], ["SD:", 1.9, None]]))) == people[1:]
    )
    grades = [["grade", "a", "b"], *[["good", 1, 1], ["poor", 2, 0]] * 4, ["average", 3, 1]]
    assert cells(read(written(grades))) == grades[1:]
