import random

import numpy as np

from catalog.vision import matrix_file
from catalog.vision.matrix_file import DIGEST, MatrixFile


def file_of(folder, vectors, asked=None):
    def read(digests):
        if asked is not None:
            asked.update(digests)
        return {digest: vectors[digest] for digest in digests if digest in vectors}

    return MatrixFile(folder, label="model", width=2, read=read)


def test_the_matrix_follows_any_run_of_changes_and_earlier_ones_stay_as_they_were(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(matrix_file, "MOST_LAID_OVER", 3)
    monkeypatch.setattr(matrix_file, "_ROWS_A_WRITE", 4)
    rng, photos = random.Random(0), ["", *map(str, range(1, 40))]
    vectors, covers, earlier = {}, [], []
    for _ in range(150):
        place, photo = rng.randint(0, len(covers)), rng.choice(photos)
        covers[place : place + rng.choice([0, 0, 1, 2])] = [photo]
        vectors |= {digest: [int(digest), 1] for digest in rng.sample(photos[1:], rng.randrange(2))}
        matrix, known = file_of(tmp_path, vectors).matrix_of(np.array(covers, DIGEST))
        assert known.tolist() == [cover in vectors for cover in covers]
        earlier.append((matrix, [vectors.get(cover, [0, 0]) for cover in covers]))
    assert all(matrix.tolist() == expected for matrix, expected in earlier)


def test_vectors_that_the_file_has_are_not_read_again_when_its_rows_move(tmp_path, monkeypatch):
    monkeypatch.setattr(matrix_file, "MOST_LAID_OVER", 1)
    vectors, asked = {name: [1, 1] for name in "abcde"}, set()
    file_of(tmp_path, vectors).matrix_of(np.array(list("abcd"), DIGEST))
    file_of(tmp_path, vectors, asked).matrix_of(np.array(list("bcde"), DIGEST))
    assert asked == {"e"}
