"""The step that takes static vectors of the target's word pieces from an encoder."""

from pathlib import Path

from ...encoder.piece_vectors import PieceVectors
from ...encoder.repository import encoder_release
from ..assembly import spelling
from ..data.target import Target
from ..profiles import Table
from ..store import Result, Step, Store


class Pieces(Result, frozen=True):
    @property
    def file(self) -> Path:
        return self.folder / "pieces.msgpack"

    def load(self) -> PieceVectors:
        return PieceVectors.from_bytes(self.file.read_bytes())


PIECES = Step("pieces", 2, Pieces)


def piece_vectors(store: Store, target: Target, encoder: str, table: Table) -> Pieces:
    def build(folder: Path) -> Pieces:
        result = Pieces(folder=folder)
        vectors = PieceVectors.of(encoder, *spelling(target), table.rows, table.width)
        result.file.write_bytes(vectors.to_bytes())
        return result

    inputs = {"encoder": encoder_release(encoder), "table": table.model_dump()}
    inputs |= {"raw": target.raw.identity, **target.identity}
    return store.run(PIECES, target.lang, inputs, build)
