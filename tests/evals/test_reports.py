import json

import pytest

from najimi.evals.harness import report
from najimi.evals.harness.results import Plot, Result, Run, Table

CASE = """\
checks: update
user: u
turns:
  - say: Where do I live?
    expect: {reply_contains: Hello, reply_lacks: there}
"""


def test_a_stopped_run_picks_up_where_it_was(tmp_path):
    seen = []

    def work(number):
        seen.append(number)
        return 6 // number

    with pytest.raises(ZeroDivisionError):
        Run(tmp_path, "a").map("Sums", work, [1, 2, 0])
    assert Run(tmp_path, "a").map("Sums", work, [1, 2, 3]) == [6, 3, 2]
    Run(tmp_path, "other settings").map("Sums", work, [1])
    assert seen == [1, 2, 0, 3, 1]


def test_the_page_needs_no_other_file_and_keeps_text_as_text(tmp_path):
    table = Table(headings=["Said"], rows=[["<script>"]])
    plot = Plot(title="<b>", x=["a"], series={"s": [1]})
    result = Result(name="one", method="<i>", tables=[table], plots=[plot])
    (tmp_path / "foreign.json").write_text("[]")
    page = report.save(result, tmp_path).read_text()
    assert "<svg" in page
    assert not any(markup in page for markup in ("<script>", "<b>", "<i>", " src="))


def test_acceptance_thresholds_set_the_exit_code(najimi, tmp_path):
    (tmp_path / "case.yaml").write_text(CASE)
    command = ("eval", "acceptance", "--cases", "case.yaml", "--json")
    code, out, _ = najimi(*command)
    assert code == 1
    assert [it.split(":")[0] for it in json.loads(out)["failures"]] == [
        "Cases passed",
        "Uses of stale facts",
    ]
    assert najimi(*command, "--min-passed", 0, "--max-stale", 1).code == 0


def test_fading_keeps_more_of_what_matters_than_a_time_to_live(najimi):
    rows = json.loads(najimi("eval", "fading", "--customers", 30, "--json").out)["tables"][0][
        "rows"
    ]
    kept = {name: float(share.strip("%")) for name, share, *_ in rows}
    assert kept["keep all"] >= kept["fading, fade_days=7"] > kept["TTL 90 days"]
