"""What other shoppers teach about a shopper: by gender and age, and by related tastes."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from core.arrays import Floats, Indices
from recommender.taste.assortment import Assortment
from recommender.taste.history import History

_GENDERS = {"Female": 0, "Male": 1}
_ANY_GENDER = 2
# Women and men do not speak for each other. Everyone else borrows from, and lends to, both.
_GENDER_KINSHIP = np.array([[1, 0, 0.25], [0, 1, 0.25], [0.25, 0.25, 1]])

_BAND_YEARS = 5
_BAND_AGES = np.append(np.arange(15, 90, _BAND_YEARS), np.nan)  # the last is for unknown ages
_AGE_REACH = 10  # years: the width of the Gaussian that says which ages are close

# How many verdicts it takes to move halfway from the catalogue's mix, or from no preference.
_PASSES_TO_TRUST = 200
_LIKES_TO_TRUST = 20
# Someone with purchases and no passes is taken to have walked past this many garments for each.
PASSES_A_LIKE = 4

_DIRECTIONS = 8
_RELATED_VALUES = 400
_RELATED_SHOPPERS = 4000


def cohort_of(gender: str, age: int | None) -> int:
    band = len(_BAND_AGES) - 1
    if age is not None:
        band = min(max(age - 15, 0) // _BAND_YEARS, band - 1)
    return _GENDERS.get(gender, _ANY_GENDER) * len(_BAND_AGES) + band


def _kinship() -> Floats:
    """(cohorts, cohorts): how much one cohort's verdicts count for another."""
    gaps = np.nan_to_num(_BAND_AGES[:, None] - _BAND_AGES)
    return np.kron(_GENDER_KINSHIP, np.exp(-0.5 * (gaps / _AGE_REACH) ** 2)).astype(np.float32)


_KINSHIP = _kinship()


@dataclass(frozen=True)
class Crowd:
    """The shop's feedback in sums. Every array's last axis is the values."""

    liked: Floats  # (cohorts, values)
    expected: Floats  # the likes that each value would have had from shoppers with no preference
    unliked: Floats
    directions: Floats  # (directions, values): values that the same people like point the same way

    @classmethod
    def empty(cls, values: int) -> "Crowd":
        nothing = np.zeros((len(_KINSHIP), values), np.float32)
        return cls(nothing, nothing, nothing, nothing[:0])

    def lift(self) -> Floats:
        """(cohorts, values): likes over expected likes. A value that nobody has seen gets 1."""
        return (self.liked + _LIKES_TO_TRUST) / (self.expected + _LIKES_TO_TRUST)

    def baseline(self, assortment: Assortment) -> Floats:
        """(departments, cohorts, values): each value's share of what is seen and not liked."""
        return assortment.columns.shares(self.unliked + _PASSES_TO_TRUST * assortment.mix[:, None])


def learn_crowd(history: History, assortment: Assortment) -> Crowd:
    liked = history.count_values(history.liked, assortment.matrix)
    unliked = history.count_values(~history.liked, assortment.matrix)
    likes, unlikes = history.count(history.liked), history.count(~history.liked)
    unrecorded = PASSES_A_LIKE * np.maximum(likes - unlikes, 0)
    # By each shopper's own rate, so that a generous shopper does not flatter what they saw.
    rate = likes / np.maximum(likes + unlikes + unrecorded, 1)

    kinship = _KINSHIP[:, history.profiles.cohorts]
    departments = np.eye(len(assortment.mix), dtype=np.float32)[history.profiles.departments]
    walked_past = (kinship * rate * unrecorded) @ departments @ _typical_garment(assortment)
    sums = (kinship @ liked, (kinship * rate) @ (liked + unliked) + walked_past, kinship @ unliked)
    crowd = Crowd(*sums, directions=np.empty(0))
    return Crowd(*sums, directions=_related_tastes(history, assortment, crowd))


def _typical_garment(assortment: Assortment) -> Floats:
    """(departments, values): the mean row, in which blanks count as they do in a real one."""
    offered = assortment.offered.astype(np.float32)
    return offered @ assortment.matrix / np.maximum(offered.sum(axis=1, keepdims=True), 1)


def _related_tastes(history: History, assortment: Assortment, crowd: Crowd) -> Floats:
    """The leading eigenvectors of how surprises covary across different likes of one shopper.

    A surprise is a liked garment's row less its cohort's usual like. Pairs from a single garment
    are left out: that jeans are denim says nothing about anyone's taste.
    """
    likes = history.where(history.liked & (history.shoppers < _RELATED_SHOPPERS))
    rows = assortment.matrix[likes.garments]
    common = np.argsort(-rows.sum(axis=0), kind="stable")[:_RELATED_VALUES]
    usual = assortment.columns.shares(crowd.baseline(assortment) * crowd.lift())[..., common]
    usual = usual[
        likes.profiles.departments[likes.shoppers], likes.profiles.cohorts[likes.shoppers]
    ]
    known = (rows @ assortment.columns.members)[:, assortment.columns.attribute_of[common]]
    scale = np.sqrt(usual.sum(axis=0) / max(len(usual), 1) + 0.02)
    damping = np.sqrt(likes.count(likes.liked) + 3)[likes.shoppers, None]
    surprises = (rows[:, common].toarray() - known * usual) / scale / damping

    by_shopper = _sum_by(likes.shoppers, surprises)
    covariance = by_shopper.T @ by_shopper - surprises.T @ surprises
    np.fill_diagonal(covariance, 0)
    strengths, vectors = np.linalg.eigh(covariance)
    strengths, vectors = np.maximum(strengths[-_DIRECTIONS:], 0), vectors[:, -_DIRECTIONS:]

    directions = np.zeros((len(strengths), len(assortment.columns)), np.float32)
    directions[:, common] = (vectors * np.sqrt(strengths / strengths.max(initial=1e-9))).T / scale
    return directions


def _sum_by(groups: Indices, rows: Floats) -> Floats:
    members = (np.ones(len(groups), rows.dtype), (groups, np.arange(len(groups))))
    return sparse.csr_array(members, shape=(groups.max(initial=0) + 1, len(groups))) @ rows
