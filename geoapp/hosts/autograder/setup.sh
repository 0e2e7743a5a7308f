#!/usr/bin/env bash
# Gradescope runs this once, as it builds its image. It leaves a Python that can run geoapp.
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"
needs=("numpy>=2.2" "contourpy>=1.3")
is_ready='
import sys, contourpy, numpy
sys.exit(sys.version_info < (3, 11) or numpy.lib.NumpyVersion(numpy.__version__) < "2.2.0")'

python=python3
if ! "$python" -c "$is_ready" 2>/dev/null; then
    # The image's own Python may be too old. uv uses it if it will do, and else fetches another.
    if ! python3 -m pip --version >/dev/null 2>&1; then
        apt-get update
        DEBIAN_FRONTEND=noninteractive apt-get install -y python3 python3-pip
    fi
    python3 -m pip install --upgrade --target "$root/tools" uv
    export UV_PYTHON_INSTALL_DIR="$root/tools/pythons"
    python="$root/venv/bin/python"
    "$root/tools/bin/uv" venv --no-project --allow-existing --python ">=3.11" "$root/venv"
    "$root/tools/bin/uv" pip install --python "$python" "${needs[@]}"
fi
"$python" -c "import sys; print(sys.executable)" >"$root/source/python-path"

# A mistake should fail the build, where the instructor sees it, and not a student's submission.
bash "$root/source/run_autograder" --check
