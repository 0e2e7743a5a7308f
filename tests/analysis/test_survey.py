from geoapp import RowLesson
from geoapp.analysis.seeds import Seeds
from geoapp.analysis.survey import conduct


def test_a_survey_ends_well_on_a_machine_too_slow_to_measure_every_start_at_once(monkeypatch):
    monkeypatch.setattr("geoapp.analysis.seeds.SLICE", -1)
    lesson, shown = RowLesson(), []
    list(conduct(lesson, Seeds(lesson, 3, 1), shown.append))
    assert (shown[-1].epoch, shown[-1].working) == (1, False)
