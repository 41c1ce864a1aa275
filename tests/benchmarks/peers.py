"""The best that Python does without numpy, and the textbook loops.

`math.dist` would turn each list into a tuple, so it is given tuples, made before the clock starts.
"""

from heapq import nsmallest
from itertools import repeat
from math import dist, hypot, inf, sqrt
from operator import ne, sub


def tuples(rows):
    return list(map(tuple, rows))


def unit(row):
    length = hypot(*row)
    return tuple([x / length for x in row])


def smallest(distances, k):
    return nsmallest(k, range(len(distances)), key=distances.__getitem__)


def nearest_euclidean(rows, query, k):
    return smallest(list(map(dist, repeat(tuple(query)), rows)), k)


def nearest_manhattan(rows, query, k):
    return smallest([sum(map(abs, map(sub, query, row))) for row in rows], k)


def nearest_hamming(rows, query, k):
    return smallest([sum(map(ne, query, row)) for row in rows], k)


def nearest_centres(rows, centres, names):
    named, winners = list(zip(centres, names)), []
    for row in rows:
        least = inf
        for centre, name in named:
            distance = dist(row, centre)
            if distance < least:
                least, winner = distance, name
        winners.append(winner)
    return winners


def lloyd(rows, centres, rounds):
    for _ in range(rounds):
        groups = [[] for _ in centres]
        for row, group in zip(rows, nearest_centres(rows, centres, groups)):
            group.append(row)
        centres = [
            tuple([sum(column) / len(group) for column in zip(*group)]) or centre
            for group, centre in zip(groups, centres)
        ]
    return centres


def all_neighbourhoods(rows, eps):
    return [[at for at, other in enumerate(rows) if dist(row, other) <= eps] for row in rows]


def textbook_matrix(rows):
    return [[sqrt(sum((x - y) ** 2 for x, y in zip(a, b))) for b in rows] for a in rows]


def dist_matrix(rows):
    return [list(map(dist, repeat(row), rows)) for row in rows]
