import base64
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from conftest import squares, squares_tables

import shardspark as ss

CHIP = "<b>$\\nope$ & 表"
NAMES = {
    "chip": CHIP,
    "column": "<i>y</i>",
    "constraint": '"><script>alert(1)</script>',
    "bus": "{{ 7 * 7 }}<u>",
}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.links = set(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


def svg_texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]


def tables():
    main, table = squares_tables().values()
    return {CHIP: main.rename(columns={"y": NAMES["column"]}), "bytes": table}


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    return ss.import_tables(squares(**NAMES), tables(), tmp_path_factory.mktemp("batch") / "<s>")


@pytest.fixture(scope="module")
def proofs(batch, tmp_path_factory):
    return batch.prove(tmp_path_factory.mktemp("proofs"))


def test_a_batchs_view(batch):
    assert CHIP in Page(batch._repr_html_()).texts
    assert not {"b", "s"} & Page(batch._repr_html_()).tags
    assert "mathjax_ignore" in batch._repr_html_()


def test_a_reports_view(tmp_path):
    traces = tables()
    traces[CHIP].loc[0, "x"] = 300
    page = Page(ss.import_tables(squares(**NAMES), traces, tmp_path).check()._repr_html_())
    assert {CHIP, NAMES["constraint"], NAMES["bus"]} <= set(page.texts)
    assert NAMES["column"] in "".join(page.texts)
    assert not {"i", "script", "u"} & page.tags


def test_plots(proofs):
    assert {CHIP, "bytes", "256"} <= set(svg_texts(proofs.plot_cells()._repr_svg_()))
    assert {"prove", "zerocheck"} <= set(svg_texts(proofs.plot_stages()._repr_svg_()))
    (axes,) = proofs.plot_timeline().axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["driver"]
    (timing,) = proofs.timings().itertuples()
    assert (axes.dataLim.x0, axes.dataLim.x1) == pytest.approx(
        (timing.start / 1000, timing.end / 1000)
    )


def test_the_page_needs_no_other_file(proofs, tmp_path):
    proofs.save_html(tmp_path / "job.html")
    page = Page((tmp_path / "job.html").read_text())
    assert {CHIP, proofs.key_digest, "zerocheck"} <= set(page.texts)
    kinds, images = zip(*(link.split(",") for link in page.links), strict=True)
    assert kinds == ("data:image/svg+xml;base64",) * 3
    assert CHIP in svg_texts(base64.b64decode(images[-1]))


def test_kept_proofs_have_no_times(batch, tmp_path):
    batch.prove(tmp_path)
    (tmp_path / "manifest.json").unlink()
    resumed = batch.prove(tmp_path)
    assert resumed.timings()["start"].isna().all()
    assert CHIP in Page(resumed._repr_html_()).texts
    for plot in [resumed.plot_stages(), resumed.plot_timeline()]:
        assert "Nothing was recorded." in svg_texts(plot._repr_svg_())
