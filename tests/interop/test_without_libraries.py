"""geoapp where neither PyTorch nor scikit-learn is installed."""

import json
import subprocess
import sys
from importlib.metadata import requires

import numpy as np

import geoapp
from tests.support.oracles import need_torch

WITHOUT = """
import json, pathlib, sys
sys.modules.update(dict.fromkeys(["torch", "sklearn", "scipy"]))  # Importing one now fails.

import geoapp
from geoapp.analysis.code import torch_script
from geoapp.model.storage.loading import read_run
from geoapp.shell.layout import layout_of

lesson = geoapp.ModelLesson.holding(read_run(pathlib.Path(sys.argv[1]).read_text()))
print(lesson.predict(json.loads(sys.argv[2])).tolist())
lesson.train(1)
assert layout_of("model").cards and "def train" in torch_script(lesson)
try:
    geoapp.to_torch(lesson)
except geoapp.InputError as error:
    print(error)
"""


def test_neither_is_installed_with_geoapp():
    needed = " ".join(each for each in requires("geoapp") if "extra ==" not in each)
    assert "numpy" in needed and "torch" not in needed and "scikit" not in needed


def test_a_saved_model_opens_predicts_and_trains(tmp_path):
    torch = need_torch()
    nn, X = torch.nn, torch.randn(20, 1, 4, generator=torch.manual_seed(0))
    model = nn.Sequential(nn.Conv1d(1, 2, 3), nn.GELU(), nn.Flatten(), nn.Linear(4, 2))
    geoapp.from_model(model, X, torch.arange(20) % 2).save(path := tmp_path / "mine.json")
    command = [sys.executable, "-c", WITHOUT, path, str(X.tolist())]
    outputs, advice = subprocess.check_output(command, text=True).splitlines()
    np.testing.assert_allclose(json.loads(outputs), model(X).detach(), atol=1e-6)
    assert "pip install torch" in advice
