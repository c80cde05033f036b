"""Runs one script of this folder's. Usage: run.py SCRIPT GLSL-LOWER [unittest's arguments]"""

import os
import runpy
import sys

# This file's folder, which holds support.py, stays first on the path, and the script's comes next.
del sys.argv[0]
sys.path.insert(1, os.path.dirname(sys.argv[0]))
runpy.run_path(sys.argv[0], run_name="__main__")
