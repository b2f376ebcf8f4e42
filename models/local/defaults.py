"""The default local models."""

DEFAULT_CHAT = "ibm-granite/granite-3.3-2b-instruct"
DEFAULT_EMBEDDER = "ibm-granite/granite-embedding-107m-multilingual"
DEFAULT_RERANKER = "mixedbread-ai/mxbai-rerank-xsmall-v1"

REVISIONS = {
    DEFAULT_CHAT: "707f574c62054322f6b5b04b6d075f0a8f05e0f0",
    DEFAULT_EMBEDDER: "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    DEFAULT_RERANKER: "b5c6e9da73abc3711f593f705371cdbe9e0fe422",
}
"""The shipped heads, and the thresholds, fit these weights and no later ones."""
