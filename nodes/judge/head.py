"""Says what kind of sentence the local model has read, for the judge and for `understand`."""

from pathlib import Path

from najimi.models.heads import Head
from najimi.models.prompts import FewShot

KINDS = Head(FewShot.load("kinds", __package__), Path(__file__).with_name("training.yaml"))
