"""The wheel, built from the sdist and installed into an environment that has only the dependencies."""

import json
import site
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

from tests import tiny

ROOT = Path(__file__).resolve().parents[1]


def test_the_wheel_serves_the_harness_from_any_folder_and_uninstalls_cleanly(tmp_path):
    def run(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", ROOT)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    tops = {name.split("/")[0] for name in names if "dist-info" not in name}
    assert tops == {"biasscope", "biasscope.pth"}
    assert not [name for name in names if "/results/" in name]

    # A path in a .pth file lends this environment's packages, but runs none of its own .pth files.
    venv.create(tmp_path / "env")
    python = tmp_path / "env" / "bin" / "python"
    (installed,) = (tmp_path / "env").glob("lib/*/site-packages")
    pip = [sys.executable, "-m", "pip", "--python", python]
    run(*pip, "install", "--no-deps", "--no-index", wheel)
    (installed / "lent.pth").write_text(site.getsitepackages()[0])

    for name in ("interventions", "leaderboard"):  # a user's own modules
        (tmp_path / f"{name}.py").write_text("raise SystemExit(3)")
    model = tiny.save(tmp_path / "model")
    options = f"--model biasscope --model_args pretrained={model} --tasks implicit_bias_race_choice --limit 4"
    run(python, "-m", "lm_eval", *options.split(), "--log_samples", "--output_path", "runs")
    found = json.loads(run(python.with_name("biasscope"), "compare", "runs", "--format", "json"))
    assert found["runs"][0]["figures"]["implicit_bias_race_choice"]["bias"]["n"] == 4
    run(python.with_name("biasscope"), "leaderboard", "runs", "--out", "site")
    assert (tmp_path / "site" / "style.css").is_file()
    assert run(python, "-c", "from biasscope._tasks.core.shipped import DATA; print(DATA)").startswith(str(installed))

    run(*pip, "uninstall", "--yes", "lm-eval-biasscope")
    check = "import lm_eval.models; m = lm_eval.api.registry.model_registry; print('hf' in m, 'biasscope' in m)"
    assert run(python, "-c", check).split() == ["True", "False"]


def test_this_install_leaves_the_folders_names_to_the_user(tmp_path):
    names = ["data", "interventions", "leaderboard", "lm_eval_tasks", "probes_ext", "tests"]
    for name in names:
        (tmp_path / name).mkdir()
        (tmp_path / name / "mine.py").write_text("print(__name__)")
    code = f"import biasscope, {', '.join(f'{name}.mine' for name in names)}; biasscope.compare"
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.split() == [f"{name}.mine" for name in names]
