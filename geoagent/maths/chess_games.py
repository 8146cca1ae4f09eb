"""Chess positions, from FEN or PGN, and what the rules say about them."""

import io
import logging
import re
from dataclasses import dataclass
from typing import Any

from geoagent.domain.errors import InputError, SettingsError

INSTALL_CHESS = 'Install the chess extra in geoagent\'s folder: pip install ".[chess]"'
FEN = re.compile(
    r"(?:[pnbrqkPNBRQK\d]{1,12}/){5,9}[pnbrqkPNBRQK\d]{1,12}"
    r"(?: [wb]\b(?: (?:[KQkq]{1,4}|-)(?: (?:[a-h][1-8]|-)(?: \d+ \d+)?)?)?)?"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class ChessPosition:
    fen: str
    pieces: dict[str, str]  # FEN letters by square
    to_move: str
    checked_king: str = ""
    last_move: tuple[str, ...] = ()
    ending: str = ""  # checkmate, stalemate, insufficient_material, seventyfive_moves or fivefold_repetition
    result: str | None = None  # white, black or draw
    recorded_result: str = ""  # what a PGN says, which the position need not bear out


def read_position(game: str) -> ChessPosition:
    chess = _library()
    text = game.strip()
    board, recorded = (_from_fen(chess, text), "") if FEN.fullmatch(text) else _from_pgn(chess, text)
    if not board.is_valid():
        faults = ", ".join(str(flag.name).lower().replace("_", " ") for flag in board.status())
        raise InputError(f"That position cannot arise in chess ({faults}). Check the FEN.")
    outcome = board.outcome()
    move = board.peek() if board.move_stack else None
    return ChessPosition(
        fen=board.fen(),
        pieces={chess.square_name(square): piece.symbol() for square, piece in board.piece_map().items()},
        to_move=chess.COLOR_NAMES[board.turn],
        checked_king=chess.square_name(board.king(board.turn)) if board.is_check() else "",
        last_move=(chess.square_name(move.from_square), chess.square_name(move.to_square)) if move else (),
        ending=outcome.termination.name.lower() if outcome else "",
        result=outcome and ("draw" if outcome.winner is None else chess.COLOR_NAMES[outcome.winner]),
        recorded_result=recorded,
    )


def _library() -> Any:
    try:
        import chess.pgn
    except ImportError as error:
        raise SettingsError(f"Chess needs python-chess, which is GPL. {INSTALL_CHESS}") from error
    logging.getLogger("chess.pgn").setLevel(logging.CRITICAL)  # its errors are reported from `game.errors`
    return chess


def _from_fen(chess: Any, fen: str) -> Any:
    try:
        board = chess.Board(fen)
    except ValueError as error:
        raise InputError(f"The FEN cannot be read: {str(error)[:160]}.") from None
    if " " not in fen and board.was_into_check():  # only the side in check can be the one to move
        board.turn = not board.turn
    board.castling_rights = board.clean_castling_rights()
    return board


def _from_pgn(chess: Any, pgn: str) -> tuple[Any, str]:
    game = chess.pgn.read_game(io.StringIO(pgn))
    if game and game.errors:
        raise InputError(f"The game cannot be played through: {str(game.errors[0])[:160]}.")
    if game is None or not (game.variations or "FEN" in game.headers):
        raise InputError("That is neither a FEN nor a game. Write the moves like 1. e4 e5 2. Nf3.")
    return game.end().board(), game.headers.get("Result", "*").strip("*")
