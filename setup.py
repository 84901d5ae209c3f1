"""What pyproject.toml cannot say: the kernels, and the two data folders that ship inside the package."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_namespace_packages, find_packages, setup

# Python's own flags ask for -O3 and debug information, which double the build time and gain nothing here.
# The last two make ARM compute as x86 does, so that the same sources give the same compiled bytes on both.
UNIX_FLAGS = ["-O2", "-g0", "-std=c++17", "-ffp-contract=off", "-fsigned-char"]
FLAGS = ["/std:c++17", "/utf-8"] if os.name == "nt" else UNIX_FLAGS
# For `python -m tests.robustness.sanitized`: kernels that stop at a stray access or at undefined behaviour.
SANITIZERS = ["-fsanitize=address,undefined"] if os.environ.get("FSTLANG_SANITIZE") else []
if SANITIZERS:
    FLAGS += [*SANITIZERS, "-O1", "-g1", "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS"]

kernels = [
    Extension(
        ".".join(path.with_suffix("").parts),
        [path.as_posix()],
        language="c++",
        extra_compile_args=FLAGS,
        extra_link_args=SANITIZERS,
    )
    for path in sorted(Path("fstlang").rglob("*.pyx"))
]
data_packages = [
    f"fstlang.{name}" for name in find_namespace_packages(include=["grammars*", "lexicons*"], exclude=["*__pycache__"])
]

setup(
    packages=[*find_packages(include=["fstlang*"]), *data_packages],
    package_dir={"fstlang": "fstlang", "fstlang.grammars": "grammars", "fstlang.lexicons": "lexicons"},
    package_data={
        "": [
            "*.fstl",
            "*.lark",
            "*.pyi",
            "*.tsv",
            "*.txt",
            "static/**",
            "starters/*",
            "*LICENSE",
            "README.md",
            "py.typed",
        ]
    },
    ext_modules=cythonize(
        kernels,
        build_dir="build/cython",
        compiler_directives={
            "language_level": 3,
            "boundscheck": False,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
