"""For copies of the retail pack, which import this from here."""

from najimi.text.terms import terms as terms
