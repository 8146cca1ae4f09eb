"""The trip solver against greedy insertion and OR-Tools, on published instances and on a three-day plan.

The folder holds best_known.csv (instance, days, best_known_score) and instances/NAME.txt in the TOPTW format.
"""

import argparse
import csv
import random
import time
from collections.abc import Callable
from datetime import date
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median
from unittest.mock import patch

import numpy as np

from geoagent.domain.documents import Listing, Origin
from geoagent.domain.geodesy import Point, destination
from geoagent.domain.locations import Location
from geoagent.domain.places import Evidence, Place
from geoagent.trips import selection
from geoagent.trips.orienteering import Problem, Tour, VisitOption, solve
from geoagent.trips.planner import plan
from geoagent.trips.request import DayRequest, TripRequest
from geoagent.trips.travel import Travel

TARGET_GAP = 2.0  # per cent
_TENTHS = 10  # Solomon's distances are cut to one decimal
_PRIZE = 300  # so that travel only breaks ties
Tours = list[list[VisitOption]]


def read_instance(path: Path, days: int) -> Problem:
    rows = [line.split() for line in path.read_text().splitlines() if line.strip()][2:]
    points = np.array([[float(row[1]), float(row[2])] for row in rows])
    times = np.floor(_TENTHS * np.linalg.norm(points[:, None] - points[None], axis=2)).astype(np.int64)
    visits = [
        VisitOption(
            node=node,
            prize=_PRIZE * int(float(row[4])),
            duration=int(_TENTHS * float(row[3])),
            earliest=_TENTHS * int(row[-2]),
            latest=_TENTHS * int(row[-1]),
        )
        for node, row in enumerate(rows[1:], 1)
    ]
    tour = Tour(start=0, end=0, earliest=0, latest=_TENTHS * int(rows[0][-1]))
    return Problem(times=times, efforts=times, visits=visits, tours=[tour] * days)


def busy_time(problem: Problem, number: int, visits: list[VisitOption]) -> int | None:
    """The time spent on travel and visits, or None where the tour is not feasible."""
    tour = problem.tours[number]
    nodes = [tour.start, *(visit.node for visit in visits), tour.end]
    legs = [0 if None in pair else int(problem.times[pair]) for pair in pairwise(nodes)]
    now = tour.earliest
    for visit, leg in zip(visits, legs, strict=False):
        now = max(now + leg, visit.earliest)
        if now > visit.latest or (visit.tours is not None and number not in visit.tours):
            return None
        now += visit.duration
    is_overloaded = any(sum(v.uses[index] for v in visits) > most for index, most in enumerate(tour.allowances))
    return None if is_overloaded or now + legs[-1] > tour.latest else sum(legs) + sum(v.duration for v in visits)


def greedy(problem: Problem, _: object = None) -> Tours:
    """Insert the visit with the most prize squared for the time that it adds, until none fits."""
    tours: Tours = [[] for _ in problem.tours]
    while True:
        used, best = {visit.node for tour in tours for visit in tour}, (0.0, 0, list[VisitOption]())
        for number, tour in enumerate(tours):
            before = busy_time(problem, number, tour) or 0
            for visit, index in ((v, i) for v in problem.visits if v.node not in used for i in range(len(tour) + 1)):
                longer = [*tour[:index], visit, *tour[index:]]
                after = busy_time(problem, number, longer)
                if after is not None and (worth := visit.prize**2 / max(1, after - before)) > best[0]:
                    best = (worth, number, longer)
        if not best[0]:
            return tours
        tours[best[1]] = best[2]


def pyvrp(problem: Problem, seconds: float) -> Tours:
    deadline = time.process_time() + seconds
    return solve(problem, lambda _: time.process_time() > deadline)


def or_tools(problem: Problem, seconds: float) -> Tours:
    """Guided local search from a parallel cheapest insertion."""
    from ortools.constraint_solver import pywrapcp, routing_enums_pb2

    deadline = time.process_time() + seconds
    manager = pywrapcp.RoutingIndexManager(len(problem.times), len(problem.tours), 0)
    model = pywrapcp.RoutingModel(manager)
    durations = np.array([0, *(visit.duration for visit in problem.visits)])
    model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(problem.times.tolist()))
    horizon = problem.tours[0].latest
    model.AddDimension(
        model.RegisterTransitMatrix((problem.times + durations[:, None]).tolist()), horizon, horizon, True, "t"
    )
    for visit in problem.visits:
        index = manager.NodeToIndex(visit.node)
        model.GetDimensionOrDie("t").CumulVar(index).SetRange(visit.earliest, visit.latest)
        model.AddDisjunction([index], visit.prize)
    parameters = pywrapcp.DefaultRoutingSearchParameters()
    parameters.first_solution_strategy = routing_enums_pb2.FirstSolutionStrategy.PARALLEL_CHEAPEST_INSERTION
    parameters.local_search_metaheuristic = routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    parameters.time_limit.FromSeconds(int(20 * seconds) + 1)  # its own limit is in wall time
    model.AddAtSolutionCallback(lambda: time.process_time() > deadline and model.solver().FinishCurrentSearch())
    solution = model.SolveWithParameters(parameters)
    tours: Tours = [[] for _ in problem.tours]
    for number, tour in enumerate(tours):
        index = solution.Value(model.NextVar(model.Start(number)))
        while not model.IsEnd(index):
            tour.append(problem.visits[manager.IndexToNode(index) - 1])
            index = solution.Value(model.NextVar(index))
    return tours


SOLVERS: dict[str, Callable[[Problem, float], Tours]] = {"PyVRP": pyvrp, "OR-Tools": or_tools, "greedy": greedy}


def score(problem: Problem, tours: Tours) -> int:
    visits = [visit for tour in tours for visit in tour]
    is_feasible = all(busy_time(problem, number, tour) is not None for number, tour in enumerate(tours))
    if not is_feasible or len({visit.node for visit in visits}) < len(visits):
        raise AssertionError("a solver returned a tour that is not feasible")
    return sum(visit.prize for visit in visits) // _PRIZE


def compare_on_instances(folder: Path, seconds: float) -> float:
    gaps: dict[str, list[float]] = {name: [] for name in SOLVERS}
    print(f"{'instance':10}{'best':>6}" + "".join(f"{name:>10}" for name in SOLVERS))
    for row in csv.DictReader((folder / "best_known.csv").read_text().splitlines()):
        problem = read_instance(folder / "instances" / f"{row['instance']}.txt", int(row["days"]))
        scores = {name: score(problem, solver(problem, seconds)) for name, solver in SOLVERS.items()}
        for name, found in scores.items():
            gaps[name].append(100 * (1 - found / int(row["best_known_score"])))
        print(
            f"{row['instance']:10}{row['best_known_score']:>6}" + "".join(f"{s:>10}" for s in scores.values()),
            flush=True,
        )
    print(f"{'mean gap':16}" + "".join(f"{fmean(each):>9.2f}%" for each in gaps.values()))
    return fmean(gaps["PyVRP"])


def town(seed: int, count: int = 60) -> list[Place]:
    chance, places = random.Random(seed), []
    hours = ("Mo-Su 09:00-17:00", "Tu-Su 10:00-18:00", "We-Mo 09:30-12:30,14:00-18:00", "24/7", "")
    for number in range(count):
        point = destination(Point(lat=48.86, lon=2.35), chance.uniform(0, 360), chance.uniform(0, 6))
        name = f"Sight {number}"
        places.append(
            Place(
                id=name,
                listing=Listing(name=name, hours=chance.choice(hours), fame=chance.random()),
                evidence=(Evidence(kind="record", origin=Origin(title="town"), text=name),),
                topics=(chance.choice(("museum", "church", "garden", "castle", "market")), "attractions"),
                location=Location(id=name, name=name, point=point, precision="exact", geocoder="source"),
            )
        )
    return places


def compare_on_three_days(towns: int = 5) -> None:
    request = TripRequest(days=tuple(DayRequest(number=n, date=date(2026, 6, 14 + n)) for n in (1, 2, 3)), country="FR")
    print(f"\nThree days from 60 candidates, over {towns} made-up towns")
    for name, solver in (("PyVRP", solve), ("greedy", greedy)):
        seconds, appeal, travel = [], [], []
        for seed in range(towns):
            started = time.process_time()
            with patch.object(selection, "solve", solver):
                days = plan(town(seed), request, Travel((), print)).days
            seconds.append(time.process_time() - started)
            stops = [stop for day in days for stop in day.stops]
            appeal.append(sum(stop.candidate.appeal for stop in stops))
            travel.append(sum(stop.leg.minutes for stop in stops if stop.leg))
        print(f"{name:10}{median(seconds):.2f} CPU s, appeal {fmean(appeal):.2f}, {fmean(travel):.0f} min of travel")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?", help="without it, only the three-day plan is timed")
    parser.add_argument("--seconds", type=float, default=10, help="CPU seconds for each solver on each instance")
    arguments = parser.parse_args()
    gap = compare_on_instances(arguments.folder, arguments.seconds) if arguments.folder else 0.0
    compare_on_three_days()
    if gap > TARGET_GAP:
        raise SystemExit(f"The mean gap of {gap:.2f}% is over the target of {TARGET_GAP:g}%.")


if __name__ == "__main__":
    main()
