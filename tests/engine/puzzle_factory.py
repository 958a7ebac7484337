from engine.puzzles.generator import choose_target, try_generate_puzzle


def make_puzzle(rng, level):
    """Generate a puzzle for `level` as the bot does. Return its deck and rating."""
    target = choose_target(level, rng)
    while not (puzzle := try_generate_puzzle(target, rng)):
        pass
    return puzzle
