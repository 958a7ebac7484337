"""Two `three-pass` games that are regression cases for self-contradictory reviews."""

from data.notation import parse_move_sequence
from engine.decks.text import parse_cards
from engine.game import Game
from engine.variants import DAILY_VARIANT


def _replay_game(deck, moves):
    game = Game.from_deck(DAILY_VARIANT, tuple(parse_cards(deck)))
    for move in parse_move_sequence(moves):
        game = game.play_moves(move)
    return game


FIRST_MOVE_LOSS_GAME = _replay_game(
    "2h 5c Ks Th 8c 4s 4h 9c Qs 7c 4c Tc 2d 6d 2s 5h 6c Jc Kc 7s Jd Ac Js 6s 6h 2c 3s Td "
    "Qc 9s 3c Qh As Ts 9h Kh Kd 8s 7d 7h 8d 3h 8h 5d Qd 4d 3d Ah Jh Ad 5s 9d",
    "22+25",
)
FIFTH_MOVE_LOSS_GAME = _replay_game(
    "4c 4d Tc 2c 3s 8s 3d Kd 8d 3c Js 4h 3h 7d 2h As Jh Qh 5c 9d 5h 7c Ts Ac 7s 9c 5d 4s "
    "6c 6d Jc 2s Td Ah Th Qs Ks Ad Kh 6h 7h 6s 5s Kc 9h 2d Qc Qd Jd 8h 8c 9s",
    "25+27,d,21+28,d,24+29,d,d,d,d,d,d,23+35,d,d,17+37,d,d,d,d,d,d,d,d,d,d,d,d,18+49,12+22,d,26+50,d,r,d,d,"
    "16+31,11+19,d,d,d,d,13+39,8+20,4+34,d,d,d,d,d,d,15+46,10+14,d,d,d,r,d,d,6+32,3+30,d,d,d,d,d,1+44",
)
