"""Orienteering with time windows, on PyVRP: which visits to make, on which tour, in what order."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np
import pyvrp
from numpy.typing import NDArray
from pyvrp import search
from pyvrp.exceptions import PenaltyBoundWarning
from pyvrp.stop import MaxIterations, StoppingCriterion

_BARRED = 100_000
_SEED = 1

warnings.filterwarnings("ignore", category=PenaltyBoundWarning)  # wishes that cannot all be met are no fault


@dataclass(frozen=True, slots=True, kw_only=True)
class VisitOption:
    """One way to visit a node. At most one visit is made to each node."""

    node: int
    prize: int
    duration: int
    earliest: int  # start
    latest: int  # start
    tours: frozenset[int] | None = None  # that may make it; all by default
    uses: tuple[int, ...] = ()  # of each of a tour's allowances


@dataclass(frozen=True, slots=True, kw_only=True)
class Tour:
    start: int | None  # node; None for wherever the first visit is
    end: int | None
    earliest: int
    latest: int
    allowances: tuple[int, ...] = ()
    max_effort: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Problem:
    """The best solution has the most in prizes, less what its time and effort cost."""

    times: NDArray[np.int64]
    efforts: NDArray[np.int64]
    visits: Sequence[VisitOption]
    tours: Sequence[Tour]
    effort_cost: int = 1
    idle_cost: int = 0  # of each unit of time that is spent outside a visit


def after_iterations(count: int) -> StoppingCriterion:
    """Unlike a time limit, this gives the same solution on every run."""
    return MaxIterations(count)


def solve(problem: Problem, stop: StoppingCriterion) -> list[list[VisitOption]]:
    """The visits of each tour, in order. The solution is always feasible, if need be by being empty."""
    found: list[list[VisitOption]] = [[] for _ in problem.tours]
    if not problem.visits:
        return found
    data = _data(problem)
    local_search = search.LocalSearch(
        data,
        pyvrp.RandomNumberGenerator(seed=_SEED),
        search.compute_neighbours(data, search.NeighbourhoodParams(num_neighbours=100)),
        search.PerturbationManager(search.PerturbationParams(1, 15)),
    )
    for operator in search.OPERATORS:
        if operator.supports(data):
            local_search.add_operator(operator(data))
    parameters = pyvrp.IteratedLocalSearchParams(history_length=100)
    algorithm = pyvrp.IteratedLocalSearch(data, _penalties(data), local_search, pyvrp.Solution(data, []), parameters)
    for route in algorithm.run(stop, collect_stats=False).best.routes():
        found[route.vehicle_type()] = [problem.visits[each.idx] for each in route if each.is_client()]
    return found


def _penalties(data: pyvrp.ProblemData) -> pyvrp.PenaltyManager:
    """PyVRP's own start far above any prize and adapt slowly, so it never passes through a slightly late tour."""
    prizes = [client.prize for client in data.clients()]
    ceiling, usual = 2.0 * max(prizes) + 1, median(prizes) / 4
    parameters = pyvrp.PenaltyParams(
        solutions_between_updates=20,
        penalty_increase=1.3,
        penalty_decrease=0.85,
        target_feasible=0.5,
        max_penalty=ceiling,
    )
    return pyvrp.PenaltyManager(([ceiling] * data.num_load_dimensions, usual, usual), parameters)


def _data(problem: Problem) -> pyvrp.ProblemData:
    """Every tour's two ends come first among the locations, and then one location for each visit."""
    visits, depots = problem.visits, 2 * len(problem.tours)
    nodes = [node for tour in problem.tours for node in (tour.start, tour.end)] + [visit.node for visit in visits]
    by_node = defaultdict(list)
    for index, visit in enumerate(visits):
        by_node[visit.node].append(index)
    groups = [indexes for indexes in by_node.values() if len(indexes) > 1]
    group_of = {index: number for number, indexes in enumerate(groups) for index in indexes}
    times, efforts = _spread(problem.times, nodes), _spread(problem.efforts, nodes)
    return pyvrp.ProblemData(
        locations=[pyvrp.Location(0, 0) for _ in nodes],
        clients=[
            pyvrp.Client(
                depots + index,
                delivery=list(visit.uses),
                service_duration=visit.duration,
                tw_early=visit.earliest,
                tw_late=visit.latest,
                prize=visit.prize + problem.idle_cost * visit.duration,
                required=False,
                group=group_of.get(index),
            )
            for index, visit in enumerate(visits)
        ],
        depots=[pyvrp.Depot(index) for index in range(depots)],
        vehicle_types=[_vehicle(problem, number) for number in range(len(problem.tours))],
        distance_matrices=[efforts] * len(problem.tours),  # type: ignore[list-item]
        duration_matrices=[_barred(times, problem, number) for number in range(len(problem.tours))],  # type: ignore[misc]
        groups=[pyvrp.ClientGroup(indexes, required=False) for indexes in groups],
    )


def _vehicle(problem: Problem, number: int) -> pyvrp.VehicleType:
    tour = problem.tours[number]
    vehicle = pyvrp.VehicleType(
        capacity=list(tour.allowances),
        start_depot=2 * number,
        end_depot=2 * number + 1,
        tw_early=tour.earliest,
        start_late=tour.earliest,
        tw_late=tour.latest,
        unit_distance_cost=problem.effort_cost,
        unit_duration_cost=problem.idle_cost,
        profile=number,
    )
    return vehicle if tour.max_effort is None else vehicle.replace(max_distance=tour.max_effort)


def _spread(matrix: NDArray[np.int64], nodes: Sequence[int | None]) -> NDArray[np.int64]:
    """The matrix between locations. An open end is no distance from anywhere."""
    indexes = [-1 if node is None else node for node in nodes]
    spread = np.pad(matrix, (0, 1))[np.ix_(indexes, indexes)]
    np.fill_diagonal(spread, 0)
    return spread


def _barred(times: NDArray[np.int64], problem: Problem, tour: int) -> NDArray[np.int64]:
    """The times as one tour sees them: it cannot reach the visits that it may not make."""
    visits = enumerate(problem.visits, 2 * len(problem.tours))
    barred = times.copy()
    barred[:, [index for index, visit in visits if visit.tours is not None and tour not in visit.tours]] = _BARRED
    np.fill_diagonal(barred, 0)
    return barred
