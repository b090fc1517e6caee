"""Build `.env/` for `./run`: a virtual environment, SWI-Prolog if need be, and the project."""

import compileall
import fcntl
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".env"
BIN = ENVIRONMENT / "python" / "bin"
OLDEST_PROLOG = (9, 1, 12)
GET_PROLOG = (
    "install SWI-Prolog 9.1.12 or later (Homebrew, Debian 13, or the installer from "
    "swi-prolog.org), and put its swipl on PATH or in $SWIPL"
)
INSTALL_FROM_CONDA = """
import asyncio, os, sys
from rattler import VirtualPackage, install, solve
async def main():
    present = VirtualPackage.detect()
    records = await solve(["conda-forge"], ["swi-prolog=9.2.9"], virtual_packages=present)
    await install(records, sys.argv[1], show_progress=False)
asyncio.run(main())
os._exit(0)
"""


def main() -> None:
    ENVIRONMENT.mkdir(exist_ok=True)
    stamp = ENVIRONMENT / "stamp"
    expected_stamp = os.fsencode(ROOT) + b"\n" + (ROOT / "pyproject.toml").read_bytes()
    with open(ENVIRONMENT / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        built = stamp.read_bytes() if stamp.exists() else b""
        if built == expected_stamp:
            return
        print("run: building the environment in .env/, once")
        same_python = (BIN / f"python{sysconfig.get_python_version()}").exists()
        if built.partition(b"\n")[0] != os.fsencode(ROOT) or not same_python:
            build_base()
        install_packages("--editable", f"{ROOT}[train,cluster,dev]", fix="see pip's message above")
        compileall.compile_dir(ROOT / "ilp_tactics", quiet=1)
        stamp.write_bytes(expected_stamp)


def build_base() -> None:
    """Both environments hold absolute paths, so a moved or half-built one is made anew."""
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")[0]
    if not shutil.which(compiler):
        sys.exit(f"run: install a C compiler ({compiler}); on Debian, build-essential")
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        sys.exit("run: install Python's C headers; on Debian, python3-dev")
    shutil.rmtree(ENVIRONMENT / "prolog", ignore_errors=True)
    run_command(
        [sys.executable, "-m", "venv", "--clear", BIN.parent],
        "install Python's venv module; on Debian, python3-venv",
    )
    swipl = find_installed_prolog() or install_prolog_from_conda()
    (BIN / "swipl").symlink_to(swipl)
    os.environ.pop("SWI_HOME_DIR", None)
    os.environ.update(SWIPL=str(swipl), CFLAGS=f"{os.environ.get('CFLAGS', '')} -std=gnu17")
    # A cached wheel would stay linked to the Prolog that it was first built with.
    install_packages(
        "--no-cache-dir", "janus-swi>=1.5.3", fix=f"janus-swi did not build; {GET_PROLOG}"
    )


def find_installed_prolog() -> Path | None:
    found = shutil.which(os.environ.get("SWIPL", "swipl"))
    if found is None or ENVIRONMENT in Path(found).parents:
        return None
    output = subprocess.run([found, "--version"], capture_output=True, text=True).stdout
    version = re.search(r"(\d+)\.(\d+)\.(\d+)", output)
    is_supported = version and tuple(map(int, version.groups())) >= OLDEST_PROLOG
    return Path(found).resolve() if is_supported else None


def install_prolog_from_conda() -> Path:
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        sys.exit(f"run: {GET_PROLOG}")
    print("run: getting SWI-Prolog from conda-forge")
    install_packages("py-rattler", fix=GET_PROLOG)
    prefix = ENVIRONMENT / "prolog"
    run_command([BIN / "python", "-c", INSTALL_FROM_CONDA, prefix], GET_PROLOG)
    return prefix / "bin" / "swipl"


def install_packages(*arguments: str, fix: str) -> None:
    run_command([BIN / "python", "-m", "pip", "install", "-qq", *arguments], fix)


def run_command(command: list[str | Path], fix: str) -> None:
    if subprocess.run(command).returncode:
        sys.exit(f"run: the set-up failed: {fix}")


if __name__ == "__main__":
    main()
