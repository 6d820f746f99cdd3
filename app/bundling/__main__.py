"""`python run.py bundle linux|windows`."""

import argparse
import platform
import sys

from . import linux, windows
from .tools import BuildError

BUILDS = {"linux": linux.build, "windows": windows.build}


def main() -> None:
    parser = argparse.ArgumentParser("run.py bundle", description="Writes the downloads to dist/.")
    parser.add_argument("system", choices=BUILDS)
    system = parser.parse_args().system
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        sys.exit("The downloads are built on Debian for x86-64.")
    try:
        BUILDS[system]()
    except (BuildError, OSError) as error:
        sys.exit(f"The build failed. {error}")


main()
