"""Inputs as standardised columns, and what the known ones say about the unknown."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ....arrays import Flags, Floats, Integers
from ....network.model import distinct_rows
from ....patients.batch import Patients
from ....patients.inputs import Input

# A rare category or a wild value counts as no more than this many standard deviations.
_FURTHEST = 6.0
_DRAWS = 32
_BLOCK_ROWS = 2_048
# Keeps the covariance invertible, where a score is the mean of other columns.
_JITTER = 0.02


def _width(field: Input) -> int:
    return len(field.choices) if field.kind == "choice" and len(field.choices) > 2 else 1


def _columns(inputs: Sequence[Input], patients: Patients) -> Floats:
    parts = []
    for field in inputs:
        values, width = patients[field.name][:, None], _width(field)
        parts.append(
            values if width == 1 else np.where(np.isnan(values), np.nan, values == np.arange(width))
        )
    return np.hstack(parts)


@dataclass(frozen=True, eq=False)
class BaselineFeatures:
    """A column for each number or yes/no, and one for each category of a longer list."""

    inputs: Sequence[Input]
    mean: Floats
    scale: Floats

    @classmethod
    def fit(cls, inputs: Sequence[Input], patients: Patients) -> Self:
        columns = np.ma.masked_invalid(_columns(inputs, patients))
        spread = columns.std(axis=0).filled(0)
        return cls(inputs, columns.mean(axis=0).filled(0), np.where(spread > 0, spread, 1.0))

    @cached_property
    def owner(self) -> Integers:
        """Each column's input."""
        return np.repeat(np.arange(len(self.inputs)), list(map(_width, self.inputs)))

    def columns_of(self, names: Collection[str]) -> Flags:
        return np.array([field.name in names for field in self.inputs])[self.owner]

    def only(self, names: Collection[str]) -> Self:
        kept = self.columns_of(names)
        return type(self)(
            [f for f in self.inputs if f.name in names], self.mean[kept], self.scale[kept]
        )

    def matrix(self, patients: Patients) -> Floats:
        """NaN where a value is unknown."""
        standard = (_columns(self.inputs, patients) - self.mean) / self.scale
        return np.clip(standard, -_FURTHEST, _FURTHEST)


def covariance_of(matrix: Floats) -> Floats:
    filled = np.nan_to_num(matrix)
    covariance: Floats = filled.T @ filled / len(filled) + _JITTER * np.eye(matrix.shape[1])
    return covariance


def completions(matrix: Floats, covariance: Floats) -> Iterator[tuple[Integers, Floats]]:
    """Some rows, and likely ways to complete each, shaped (rows, ways, columns).

    The unknown columns are normal given the known ones. Drawn independently of them, unanswered
    items would pull a man with a top score towards the average.
    """
    if not (gaps := np.isnan(matrix)).any():
        for start in range(0, len(matrix), _BLOCK_ROWS):
            rows = np.arange(start, min(start + _BLOCK_ROWS, len(matrix)))
            yield rows, matrix[rows, None]
        return
    patterns, place = distinct_rows(gaps.astype(np.intp))
    half = np.random.default_rng(0).standard_normal((_DRAWS // 2, len(covariance)))
    # In opposite pairs, so that the ways average to the conditional mean.
    draws = np.vstack([half, -half])
    for index, gap in enumerate(patterns.astype(bool)):
        across = covariance[np.ix_(~gap, gap)]
        slopes = np.linalg.solve(covariance[np.ix_(~gap, ~gap)], across)
        left = covariance[np.ix_(gap, gap)] - across.T @ slopes
        noise = draws[: _DRAWS if gap.any() else 1, gap] @ np.linalg.cholesky(left).T
        alike = np.flatnonzero(place == index)
        for start in range(0, len(alike), _BLOCK_ROWS):
            rows = alike[start : start + _BLOCK_ROWS]
            ways = np.repeat(matrix[rows, None], len(noise), axis=1)
            ways[..., gap] = (matrix[rows][:, ~gap] @ slopes)[:, None] + noise
            yield rows, ways


def with_expected(matrix: Floats, covariance: Floats) -> Floats:
    filled = np.empty_like(matrix)
    for rows, ways in completions(matrix, covariance):
        filled[rows] = ways.mean(axis=1)
    return filled
