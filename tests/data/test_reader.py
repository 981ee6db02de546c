import csv
import datetime
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pytest
import xlwt
from odf import opendocument
from odf import table as odf_table
from odf.text import P

from simulator.data import delimited, limits, reader
from simulator.data.describe import describe
from simulator.data.reader import read_table, table_from_text
from simulator.errors import InputError

HEADER = ["größe", "mass", "kind"]
BODY = [["1.5", "1200", "café"], ["-2.25", "", "tea"], ["3", "800", "tea"], ["0.5", "9", "café"]]


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


CLEAN = written([HEADER, *BODY])
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def cells(table):
    return [[column.cell(row) for column in table.columns] for row in range(table.rows)]


def read(text):
    return table_from_text(text, "pasted")


@pytest.fixture
def read_bytes(tmp_path):
    def read_bytes(data):
        (tmp_path / "table.csv").write_bytes(data)
        return read_table(tmp_path / "table.csv")

    return read_bytes


SPELLINGS = {
    "clean": CLEAN,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "mac line ends": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1200", "1.200"),
    "thousands spaces": EUROPEAN.replace("1200", "1\u00a0200"),
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "aligned": CLEAN.replace(",,", ",?,").replace(",", "   ").replace("\n", " \n "),
    "aligned with decimal commas": EUROPEAN.replace(";;", ";NA;").replace(";", " "),
    "numpy header": "# " + CLEAN.replace(",,", ",nan,").replace(",", " "),
    "quoted": written([HEADER, *BODY], quoting=csv.QUOTE_ALL),
    "stray spaces": written([HEADER, *BODY], quoting=csv.QUOTE_ALL).replace(",", " , "),
    "title": "Drinks, spring 2024\n\n" + CLEAN,
    "padded title": "Drinks,,\n" + CLEAN,
    "export details": "Made by,Ann,\nRows,4,\n\n" + CLEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "group names": "size,size,class\n" + CLEAN,
    "units": written([HEADER, ["cm", "g", ""], *BODY]),
    "rule": written([HEADER, ["-", "---", ""], *BODY]),
    "one unit": written([HEADER, ["cm", "", ""], *BODY]),
    "empty rows and columns": written(["", *row, ""] for row in [[], HEADER, [], *BODY, []]),
    "totals": CLEAN + "Total,2009,\n",
    "footnote": CLEAN + "Source: our survey\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "spreadsheet error": CLEAN.replace(",,", ",#DIV/0!,"),
    "typography": CLEAN.replace("-", "−").replace("800", "８００").replace("é", "e\u0301", 1),
    "case": CLEAN.replace("800,tea", "800,TEA"),
    "brackets": CLEAN.replace("-2.25", "(2.25)"),
    "trailing minus": EUROPEAN.replace("-2,25", "2,25-"),
    "dollars": written([HEADER, *([f"${r[0]}".replace("$-", "-$"), *r[1:]] for r in BODY)]),
    "column numbers": written([HEADER, ["(1)", "(2)", "(3)"], *BODY]),
    "percent": CLEAN.replace("00,", "00%,").replace("9,", "9 %,"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_files_as_people_save_them_read_like_the_clean_one(spelling):
    table = read(SPELLINGS[spelling])
    assert (list(table.names), cells(table)) == (HEADER, BODY)
    assert [column.kind for column in table.columns] == ["number", "number", "category"]


@pytest.mark.parametrize(
    "spelling", ["title", "units", "totals", "footnote", "case", "percent", "brackets"]
)
def test_nothing_is_dropped_or_merged_without_a_notice(spelling):
    assert read(SPELLINGS[spelling]).notices
    assert not read(CLEAN).notices


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_encodings_and_compression(read_bytes, encoding, pack):
    table = read_bytes(pack(EUROPEAN.encode(encoding)))
    assert (list(table.names), cells(table)) == (HEADER, BODY)


@pytest.mark.parametrize(
    ("code_page", "word"), [("cp1250", "čaj"), ("cp1251", "рост"), ("cp936", "身高")]
)
def test_another_code_page_is_never_misread_silently(tmp_path, code_page, word):
    path = tmp_path / "table.csv"
    path.write_bytes(f"x,{word}\n1,2\n3,4\n".encode(code_page))
    guessed = read_table(path)
    assert f'Read as Western European, it has "{guessed.names[1][:2]}' in guessed.notices[0]
    assert read_table(path, code_page=code_page).names == ("x", word)
    path.write_bytes(f"x,{word}\n1,2\n3,4\n".encode())
    table = read_table(path)
    assert (table.names, table.notices) == (("x", word), ())


@pytest.mark.parametrize(("code_page", "word"), [("cp1250", "šťáva"), ("cp932", "身長、体重")])
def test_unreadable_letters_are_refused_until_the_alphabet_is_named(tmp_path, code_page, word):
    path = tmp_path / "table.csv"
    path.write_bytes(f"x,{word}\n1,2\n3,4\n".encode(code_page))
    with pytest.raises(InputError, match="choose the alphabet"):
        read_table(path)
    assert read_table(path, code_page=code_page).names == ("x", word)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_size_of_the_pieces_that_are_split_makes_no_difference(monkeypatch, line_end):
    text = 'x,note\n1,"a\nb"\n\n2,c\n3,c\n4,c\nfive,c'.replace("\n", line_end)
    whole = read(text)
    assert "Row 8" in whole.columns[0].doubt
    for piece in range(1, 12):
        monkeypatch.setattr(delimited, "_PIECE", piece)
        table = read(text)
        assert (cells(table), table.notices) == (cells(whole), whole.notices)


def save_xls(path, rows):
    book = xlwt.Workbook()
    sheet, as_date = book.add_sheet("Data"), xlwt.easyxf(num_format_str="yyyy-mm-dd")
    for row, values in enumerate(rows):
        for place, value in enumerate(values):
            sheet.write(row, place, value, *[as_date] * isinstance(value, datetime.date))
    book.save(path)


def save_ods(path, rows):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), odf_table.Table(name="Data")
    for values in rows:
        sheet.addElement(row := odf_table.TableRow())
        for value in values:
            if isinstance(value, str):
                cell = odf_table.TableCell(valuetype="string")
                cell.addElement(P(text=value))
            elif isinstance(value, datetime.date):
                cell = odf_table.TableCell(valuetype="date", datevalue=value.isoformat())
            else:
                cell = odf_table.TableCell(valuetype="float", value=value)
            row.addElement(cell)
    book.spreadsheet.addElement(sheet)
    book.save(path)


@pytest.mark.parametrize("save", [save_xls, save_ods])
def test_other_workbooks_read_like_the_clean_file(tmp_path, read_bytes, save):
    day = datetime.date(2024, 1, 5)
    body = [[float(size), mass and float(mass), kind, day] for size, mass, kind in BODY]
    save(tmp_path / "book", [["Drinks"], [*HEADER, "day"], *body])
    data = (tmp_path / "book").read_bytes()
    for table in (read_bytes(data), read_bytes(gzip.compress(data))):
        assert list(table.names) == [*HEADER, "day"]
        assert cells(table) == [[*row, "2024-01-05"] for row in BODY]
        assert [column.kind for column in table.columns] == ["number", "number", "category", "date"]
    with pytest.raises(InputError, match="cannot be opened as a workbook"):
        read_bytes(data[: len(data) // 4])


def test_one_row_with_decimal_commas_and_a_byte_order_mark(read_bytes):
    assert cells(read_bytes("x1;x2;r\n0,5;1,5;1".encode("utf-8-sig"))) == [["0.5", "1.5", "1"]]


def test_the_largest_sheet_of_a_workbook_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Data")
    sheet.append(["day", "x", "text", "ok"])
    sheet.append([datetime.date(2024, 1, 5), 1.234, "0,5", True])
    sheet.append([datetime.date(2024, 1, 6), 2.345, "1,5", False])
    book.save(tmp_path / "book.xlsx")
    table = read_table(tmp_path / "book.xlsx")
    assert [column.kind for column in table.columns] == ["date", "number", "number", "category"]
    assert cells(table)[0] == ["2024-01-05", "1.234", "0.5", "True"]
    assert '"Data"' in table.notices[0]


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1,2\n3,4\n", ("column 1", "column 2"), 2),
        ("?,2,a\n3,4,b\n", ("column 1", "column 2", "column 3"), 2),
        ("red,big\nblue,big\nred,small\n", ("column 1", "column 2"), 3),
        ("colour,size\nblue,big\nred,small\n", ("colour", "size"), 2),
        ("0,1,2\n0.5,1.5,2\n0.1,0.2,3\n", ("0", "1", "2"), 2),
        ("label,1,2,3\n4,0,0,0\n7,0,1,0\n", ("label", "1", "2", "3"), 2),
        (",x\n0,0.5\n1,0.7\n", ("column 1", "x"), 2),
        ('"x" "y"\n"1" 5 6\n"2" 7 8\n', ("row name", "x", "y"), 2),
        ("x,X\n1,2\n", ("x", "X (2)"), 1),
        ("<b>x</b> & y,=1+1\n1,2\n", ("<b>x</b> & y", "=1+1"), 1),
        ("Survey\n\nmean heat\n20.7\n17.9\n18.8\n", ("mean heat",), 3),
        ("heat\n20,7\n17,9\n18\n", ("heat",), 3),
        ('x,note\n1,"a, b\nc"\n2,d\n', ("x", "note"), 2),
    ],
)
def test_headers(text, names, rows):
    table = read(text)
    assert (table.names, table.rows) == (names, rows)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("x,y\n1,1\n\n2,1\nabout 3,0\n4,0\n", 'Row 5, column "x": "about 3"'),
        ('x,y\n"1,200",1\n"3,400",0\n', 'Row 2, column "x": "1,200"'),
        ("x;y\n1,5;1\n2.5;0\n3,5;0\n", 'Row 3, column "x": "2.5"'),
        ("x,y\n1,1\n10²,0\n3,0\n", 'Row 3, column "x": "10²"'),
    ],
)
def test_a_doubtful_number_is_named_and_not_guessed(text, place):
    table = read(text)
    assert table.columns[0].kind == "text"
    assert place in table.columns[0].doubt
    assert any(place in notice for notice in table.notices)


def test_a_scale_that_ends_in_a_word_is_a_category():
    column = read("doors,y\n" + "2,a\n3,b\n4,a\n5more,b\n" * 4).columns[0]
    assert (column.kind, column.doubt) == ("category", "")


@pytest.mark.parametrize("gap", ["", "?", "NA", "nan", "null", "n/a"])
def test_runs_of_gaps_keep_every_number_in_its_row(gap):
    column = [gap, gap, gap, "1.5", gap, "-2e3", gap, gap, gap, gap]
    table = read("x,y\n" + "".join(f"{cell},1\n" for cell in column))
    assert [row[0] for row in cells(table)] == ["", "", "", "1.5", "", "-2000", "", "", "", ""]


def test_infinity_is_a_gap_with_a_notice():
    table = read("x,y\n1,1\ninf,0\n1e999,0\n")
    assert table.columns[0].missing == 2
    assert "row 3" in table.notices[0]


def zip_archive():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("table.csv", CLEAN)
    return data.getvalue()


REFUSED = {
    "empty": b"",
    "no rows": b"x,y\n",
    "Row 3 has 2 cells where the table has 3": b"x,y,z\n1,2,3\n4,5\n6,7,8\n9,9,9\n",
    "Row 3 has 3 cells where the table has 2": b"x,y\n1,2\n4,5,6\n7,8\n9,9\n",
    "Row 2 .* quotation mark": b'x,y\n1,"a\n2,b\n3,c\n',
    "cut short": gzip.compress(CLEAN.encode())[:-12],
    "zip archive": zip_archive(),
    "not a table": np.random.default_rng(0).bytes(2000),
    "2,000 columns": b"1," * 2000 + b"1\n",
    "1,000,000 rows": b"1\n" * 2_100_000,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_the_file_and_the_cause(read_bytes, cause):
    with pytest.raises(InputError, match=f"table.csv: .*{cause}"):
        read_bytes(REFUSED[cause])


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match="Cannot read"):
            read_table(path)


def test_the_size_limit_applies_after_decompression(read_bytes, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    monkeypatch.setattr(reader, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="MB of data"):
        read_bytes(gzip.compress(b"1,2\n" * 1000))


def test_too_many_cells_are_refused_before_the_rows_are_split(monkeypatch):
    for module in (limits, delimited):
        monkeypatch.setattr(module, "MAX_CELLS", 3000)
    shares = []
    with pytest.raises(InputError, match="3,000 cells"):
        table_from_text("x,y,z\n" + "1,2,3\n" * 1100, "pasted", shares.append)
    assert not shares
    assert read("x,y,z\n" + '1,2,"a\nb"\n,,\n\n' * 1000).rows == 1000


def test_progress_rises_to_one_and_can_cancel():
    text, shares = "1,2\n" * 2000, []
    table_from_text(text, "pasted", shares.append)
    assert shares == sorted(shares)
    assert shares[0] < 0.5 < shares[-1] == 1

    def cancel(_share):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        table_from_text(text, "pasted", cancel)


def test_describe():
    assert describe(read("x,c,none\n1,a,\n?,a,\n2,,\n")) == {
        "rows": 3,
        "columns": [
            {"name": "x", "kind": "number", "missing": 1, "mean": 1.5},
            {"name": "c", "kind": "category", "missing": 1},
            {"name": "none", "kind": "number", "missing": 3, "mean": None},
        ],
    }
