"""Skills for chess."""

from dataclasses import dataclass

from geoagent.maths.chess_games import ChessPosition, read_position
from geoagent.skills.context import Context
from geoagent.skills.pictures import Picture, Verdict
from geoagent.text.messages import phrase


@dataclass(frozen=True, kw_only=True)
class Board(Picture):
    position: ChessPosition


def draw_board(ctx: Context, game: str, language: str = "en") -> Board:
    """Draw a chess position.

    Args:
        game: A FEN, or a PGN whose last position is drawn.
        language: Of its heading.
    """
    from geoagent.render.diagrams.boards import board_png

    position = read_position(game)
    code = "chess_in_check" if position.checked_king else "chess_to_move"
    text = phrase(code, language, side=phrase(f"chess_{position.to_move}", language))
    picture_id = ctx.sketch(board_png(text, position.pieces, position.last_move, position.checked_king), text)
    return Board(id=picture_id, text=text, value=position.fen, position=position)


def decide_chess_outcome(ctx: Context, board: Board, language: str = "en") -> Verdict:
    """Give "white", "black" or "draw" where the rules end the game, and no value where they do not.

    Args:
        board: The position.
        language: Of the answer.
    """
    position = board.position
    side = phrase(f"chess_{position.result if position.ending == 'checkmate' else position.to_move}", language)
    text = phrase(f"chess_{position.ending or 'undecided'}", language, side=side)
    if position.recorded_result and not position.ending:
        text += " " + phrase("chess_recorded", language, result=position.recorded_result)
    return Verdict(id=board.id, text=text, value=position.result)
