"""For copies of the retail pack, which import this from here."""

from najimi.text.folding import fold as fold
