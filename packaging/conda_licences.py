"""Copies the licence texts of a conda environment's packages out of conda's cache: ENVIRONMENT FOLDER."""

import json
import shutil
import sys
from pathlib import Path

environment, folder = map(Path, sys.argv[1:])
for record in environment.glob("conda-meta/*.json"):
    package = json.loads(record.read_bytes())
    if (texts := Path(package["extracted_package_dir"], "info/licenses")).is_dir():
        shutil.copytree(texts, folder / package["name"], dirs_exist_ok=True)
