"""Reads and writes a ranker file: an XGBoost model as gzip-compressed JSON, with its label date."""

import gzip
import hashlib
import json
from datetime import date
from pathlib import Path
from typing import NamedTuple

import xgboost

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.sources.text import read_text


class RankerFile(NamedTuple):
    trees: xgboost.Booster
    # No label is newer than this date.
    labelled_on: date
    sha256: str


def serialise_ranker(trees: xgboost.Booster, labelled_on: date) -> tuple[bytes, str]:
    """Return the content of the file, and the checksum that `read_ranker` will give it."""
    trees.set_attr(labelled_on=labelled_on.isoformat())
    content = trees.save_raw("json")
    return gzip.compress(content, mtime=0), hashlib.sha256(content).hexdigest()


def read_ranker(path: Path) -> RankerFile:
    content = read_text(path).encode()
    try:
        # XGBoost's errors have a stack trace, so the file is first checked as JSON.
        attributes = json.loads(content)["learner"]["attributes"]
        labelled_on = date.fromisoformat(attributes["labelled_on"])
        trees = xgboost.Booster(model_file=bytearray(content))
    except ValueError, KeyError, TypeError:
        raise InvalidDataError(f"{path} is not a ranker that `gowh train` wrote.") from None
    trees.set_param({"nthread": 1})
    return RankerFile(trees, labelled_on, hashlib.sha256(content).hexdigest())
