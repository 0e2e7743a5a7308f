from geoapp.analysis.diagnoses import diagnose
from geoapp.cli.progress import started, trained

NO_FILES = {"origin": None, "data": None, "weights": None}


def test_a_run_that_ends_stalled_is_told_why_on_standard_error(capsys):
    lesson = trained(*started(lesson="logic", settings=["hidden=2", "seed=3"], **NO_FILES), 3000)
    assert tuple(capsys.readouterr()) == ("", diagnose(lesson).sentence + "\n")
    assert "local minimum" in diagnose(lesson).sentence
