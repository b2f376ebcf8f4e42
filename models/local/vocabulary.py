"""Between text, tokens and the bytes that each token stands for."""

from tokenizers import CompiledTokenizer

from najimi.models.local.converted import well_formed


class Vocabulary:
    """A byte-level vocabulary, in which a token may hold only part of a character."""

    def __init__(self, tokenizer: CompiledTokenizer) -> None:
        self._tokenizer = tokenizer
        added = tokenizer.added_tokens
        self.controls = {token.content: number for number, token in added.items() if token.special}
        byte_of = _byte_alphabet()
        self.bytes_of = {
            number: bytes(byte_of[letter] for letter in spelling)
            for spelling, number in tokenizer.get_vocab().items()
            if number not in added
        }
        self.bytes_of |= {
            n: token.content.encode() for n, token in added.items() if not token.special
        }
        self._token_of = {piece: number for number, piece in self.bytes_of.items()}
        self._longest = max(map(len, self._token_of))

    def encode(self, text: str) -> list[int]:
        """Text as text: a control token's name in it is spelled out like any other word."""
        encoding = self._tokenizer.encode(
            well_formed(text), add_special_tokens=False, encode_special_tokens=True
        )
        return list(encoding.ids)

    def openings(self, data: bytes, start: int = 0) -> list[int]:
        """Every token that matches `data` at `start`, shortest first."""
        ends = range(start + 1, min(len(data), start + self._longest) + 1)
        return [
            self._token_of[data[start:end]] for end in ends if data[start:end] in self._token_of
        ]


def _byte_alphabet() -> dict[str, int]:
    """GPT-2's spelling of bytes: visible ones as themselves, the rest moved up past 255."""
    visible = [*range(33, 127), *range(161, 173), *range(174, 256)]
    hidden = [byte for byte in range(256) if byte not in visible]
    return {chr(byte): byte for byte in visible} | {chr(256 + i): b for i, b in enumerate(hidden)}
