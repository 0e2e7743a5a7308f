from geoapp import RowLesson
from geoapp.analysis.many_runs.survey import conduct
from geoapp.analysis.sweep import Sweep


def test_a_survey_ends_well_on_a_machine_too_slow_to_measure_every_start_at_once(monkeypatch):
    monkeypatch.setattr("geoapp.analysis.seeds.SLICE", -1)
    lesson, shown = RowLesson(), []
    list(conduct(lesson, Sweep(lesson, n=3, epochs=1), shown.append))
    assert (shown[-1].epoch, shown[-1].working) == (1, False)
