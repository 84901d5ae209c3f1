"""Run Python on a copy of fstlang whose kernels are built under AddressSanitizer and UBSan. Needs Linux and GCC.

python -m tests.robustness.sanitized -m tests.robustness.fuzz --seconds 3600
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COPY = ROOT / "build" / "sanitized"


def build():
    """Files keep their dates, so that only changed kernels are built again."""
    for folder in ("fstlang", "grammars", "lexicons"):
        ignored = shutil.ignore_patterns("*.so", "__pycache__")
        shutil.copytree(ROOT / folder, COPY / folder, ignore=ignored, dirs_exist_ok=True)
    for name in ("setup.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy2(ROOT / name, COPY)
    command = [sys.executable, "setup.py", "-q", "build_ext", "--inplace"]
    subprocess.run(command, cwd=COPY, env={**os.environ, "FSTLANG_SANITIZE": "1"}, check=True)


def environment():
    # The C++ library must be there from the start too, or the sanitizer cannot follow exceptions.
    libraries = [
        subprocess.check_output(["gcc", f"-print-file-name={name}"], text=True).strip()
        for name in ("libasan.so", "libstdc++.so")
    ]
    return {
        **os.environ,
        "LD_PRELOAD": " ".join(libraries),
        "ASAN_OPTIONS": "detect_leaks=0:abort_on_error=1:malloc_context_size=0:hard_rss_limit_mb=4000",
        "UBSAN_OPTIONS": "print_stacktrace=1:abort_on_error=1",
        "PYTHONMALLOC": "malloc",
        "PYTEST_ADDOPTS": "-o pythonpath=tests",  # or the checkout itself would come before the copy
        "PYTHONSAFEPATH": "1",
        "PYTHONPATH": os.pathsep.join(map(str, (COPY, ROOT))),
    }


if __name__ == "__main__":
    build()
    os.execve(sys.executable, [sys.executable, *sys.argv[1:]], environment())
