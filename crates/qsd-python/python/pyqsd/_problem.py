"""A graph and its labels, matched up and numbered."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _graphs
from ._classes import as_array, encode, exact_array, markers, objects
from ._features import Purpose, as_given, is_frame, is_keyed, is_path, without_labels
from ._graphs import Named, is_a
from ._options import ReadOptions
from ._sides import Labelled
from ._text import as_text, as_texts


@dataclass
class Problem:
    graph: _core.Graph
    # None if the nodes are row numbers.
    nodes: Sequence[Hashable] | None
    # Each node's index in `classes`, or -1.
    codes: NDArray[np.int64]
    classes: NDArray[Any]
    # What an array of results holds for an undecided node.
    marker: Any = None
    # Each node's side, if the graph was taken as bipartite.
    sides: list[str] | None = None
    features: _core.NodeFeatures | None = None
    # What the readers decided about the features.
    notes: list[str] = field(default_factory=list)


def prepare(
    graph: Any,
    known: Any,
    unknown: Any,
    options: ReadOptions,
    threads: int,
    features: Any = None,
    uses_features: bool = True,
) -> Problem:
    """Converts the graph and any features, and finds each node's class."""
    if graph is None:
        return _of_table(features, known, unknown, options, threads, uses_features)
    if features is not None and not uses_features:
        raise ValueError('features need method="auto"')
    labelled = _labelled(known) if options.bipartite else Labelled([])
    network = None
    if is_path(graph):
        network = _read(graph, known, features, labelled, unknown, options, threads)
        if known is None or is_path(known):
            return _as_read(network)
        named = Named(network.graph(), network.nodes(), network.sides())
    else:
        named = _convert(graph, labelled, options, threads)
        if known is None or isinstance(known, str):
            title = known or options.label_attribute
            options = without_labels(options, title)
            known = _node_attribute(graph, title)
        if features is not None:
            named, network = _attach(
                graph, named, features, without_labels(options, known), threads
            )
    return _with_features(_matched(graph, named, known, unknown, options), network)


def relabelled(problem: Problem, known: Any, unknown: Any, exact_names: bool) -> Problem:
    """The same nodes with other labels, by node."""
    matched = _by_name(problem.graph, problem.nodes, known, unknown, exact_names)
    if len(matched.codes) > len(problem.codes) and matched.nodes:
        raise ValueError(f"there is no node {matched.nodes[-1]!r}")
    keeps_marker = matched.classes.dtype.kind == problem.classes.dtype.kind
    marker = problem.marker if keeps_marker else None
    return replace(problem, codes=matched.codes, classes=matched.classes, marker=marker)


def _with_features(problem: Problem, network: _core.Network | None) -> Problem:
    if network is None or (features := network.features()) is None:
        return problem
    grown = features.for_node_count(problem.graph.node_count)
    return replace(problem, features=grown, notes=network.notes())


def _as_read(network: _core.Network) -> Problem:
    classes = objects(network.classes())
    problem = Problem(network.graph(), network.nodes(), network.codes(), classes)
    return _with_features(replace(problem, sides=network.sides()), network)


def _of_table(
    table: Any, known: Any, unknown: Any, options: ReadOptions, threads: int, uses_features: bool
) -> Problem:
    """Joins each row to its nearest."""
    if table is None:
        raise ValueError("pass a graph, or features whose rows are to be joined")
    if is_frame(table) and isinstance(known, str):
        known = table[known]
    from_files = is_path(known) or known is None and is_path(table)
    if known is None and not from_files:
        raise ValueError("pass the labels, or the name of their column")
    options = options if from_files else without_labels(options, known)
    purpose = Purpose(known if from_files else None, known is None, _words(unknown), uses_features)
    network = _core.join(as_given(table), purpose, options, options, threads)
    if from_files:
        return _as_read(network)
    keys = table.index if is_frame(table) else table if isinstance(table, Mapping) else None
    nodes = network.nodes() if is_path(table) else None if keys is None else list(keys)
    if _is_by_name(known):
        problem = _matched(table, Named(network.graph(), nodes), known, unknown, options)
    else:
        by_row = _matched(None, Named(network.graph(), None), known, unknown, options)
        problem = replace(by_row, nodes=nodes)
    return _with_features(problem, network)


def _attach(
    graph: Any, named: Named, features: Any, options: ReadOptions, threads: int
) -> tuple[Named, _core.Network]:
    """Matches features to a graph in memory, which gains the nodes that only they name."""
    core, nodes, sides = named
    count = core.node_count
    in_order = nodes is None or not (is_keyed(features) or is_frame(graph) or _are_ids(nodes))
    names = as_texts(range(count) if in_order or nodes is None else nodes)
    network = _core.attach(names, as_given(features, with_keys=True), options, options, threads)
    added: list[Any] = network.nodes()[count:]
    if in_order and added:
        raise ValueError(f"the features have a row {added[0]}, but there are {count} nodes")
    if nodes is not None:
        nodes = [*nodes, *(map(_number_if_plain, added) if _are_ids(nodes) else added)]
    return Named(core.with_isolated_nodes(len(added)), nodes, sides), network


def _matched(graph: Any, named: Named, known: Any, unknown: Any, options: ReadOptions) -> Problem:
    core, nodes, sides = named
    from_file = is_path(graph)
    if _is_by_name(known):
        if from_file and nodes and len(known) and _are_ids(known.keys()):
            nodes = [_number_if_plain(node) for node in nodes]
        return replace(_by_name(core, nodes, known, unknown, options.exact_names), sides=sides)
    if sides is not None:
        raise ValueError("a bipartite graph's nodes have no one order: pass a dict or a Series")

    values = as_array(known)
    if values.ndim != 1:
        raise ValueError(f"the labels must be a dict, a Series or a flat array, not {values.shape}")
    codes, classes, marker = encode(values, unknown, in_array=True, exact_names=options.exact_names)
    if from_file or is_a(graph, "pandas", "DataFrame") and nodes and _are_ids(nodes):
        return _by_position(core, nodes or [], codes, classes)
    if len(codes) != core.node_count:
        raise ValueError(f"there are {len(codes)} labels for {core.node_count} nodes")
    order_is_doubtful = nodes is not None and _are_ids(nodes) and not _rise(nodes)
    if order_is_doubtful or is_a(graph, "pandas", "DataFrame") and graph.shape != (len(codes),) * 2:
        raise ValueError("this graph's nodes have no clear order: pass a dict or a Series")
    return Problem(core, nodes, codes, classes, marker)


def _convert(graph: Any, labelled: Labelled, options: ReadOptions, threads: int) -> Named:
    """Any graph that is in memory."""
    if is_a(graph, "networkx", "Graph"):
        return _graphs.from_networkx(graph, options, threads)
    if is_a(graph, "igraph", "Graph"):
        return _graphs.from_igraph(graph, options, threads)
    if is_a(graph, "pandas", "DataFrame"):
        from ._frames import from_frame

        return from_frame(graph, labelled, options, threads)
    if options.bipartite:
        return _graphs.from_two_mode_matrix(graph, labelled, options, threads)
    return Named(_graphs.from_matrix(graph, options.unweighted, threads), None)


def _is_by_name(known: Any) -> bool:
    return isinstance(known, Mapping) or is_a(known, "pandas", "Series")


def _labelled(known: Any) -> Labelled:
    if not _is_by_name(known):
        return Labelled([])
    keys = known.keys()
    title = getattr(keys, "name", None)
    return Labelled([str(key) for key in keys], None if title is None else str(title))


def _are_ids(nodes: Iterable[Hashable]) -> bool:
    return all(isinstance(node, int | np.integer) for node in nodes)


def _rise(ids: Sequence[Any]) -> bool:
    return all(int(first) <= int(second) for first, second in pairwise(ids))


def _words(unknown: Any) -> list[str] | None:
    """As on the command line, one text may list several."""
    return markers(unknown.split(",") if isinstance(unknown, str) else unknown)


def _read(
    path: Any,
    known: Any,
    features: Any,
    labelled: Labelled,
    unknown: Any,
    options: ReadOptions,
    threads: int,
) -> _core.Network:
    in_memory = not (known is None or is_path(known))
    options = without_labels(options, known) if in_memory else options
    given = None if features is None else (as_given(features, with_keys=True), options)
    files = path, known if is_path(known) else None, given
    return _core.read(files, labelled if in_memory else None, options, _words(unknown), threads)


def _node_attribute(graph: Any, name: str | None) -> Mapping[Hashable, Any]:
    if is_a(graph, "networkx", "Graph") and any(name in data for _, data in graph.nodes(True)):
        return dict(graph.nodes(data=name))
    if is_a(graph, "igraph", "Graph") and name in graph.vs.attributes():
        nodes = graph.vs["name"] if "name" in graph.vs.attributes() else range(graph.vcount())
        return dict(zip(nodes, graph.vs[name], strict=True))
    raise ValueError(
        f"the labels must be a dict, a Series, an array or a node attribute: {name!r} is none"
    )


def _by_position(
    graph: _core.Graph, nodes: Sequence[Any], codes: NDArray[np.int64], classes: NDArray[Any]
) -> Problem:
    """An array's positions stand for the ids in an edge list, in whatever order it has them."""
    if not all(str(node).isdecimal() and int(node) < len(codes) for node in nodes):
        raise ValueError(
            f"an array of labels needs nodes from 0 to {len(codes) - 1}: pass a dict or a Series"
        )
    ids = np.array([int(node) for node in nodes])
    absent = np.setdiff1d(np.arange(len(codes)), ids)
    ids = np.concatenate([ids, absent])
    return Problem(graph.with_isolated_nodes(len(absent)), ids.tolist(), codes[ids], classes)


def _by_name(
    graph: _core.Graph,
    nodes: Sequence[Hashable] | None,
    known: Any,
    unknown: Any,
    exact_names: bool,
) -> Problem:
    keys = list(known.keys())
    values = objects(list(known.values()) if isinstance(known, Mapping) else known.tolist())
    given, classes, _ = encode(values, unknown, in_array=False, exact_names=exact_names)
    if nodes is None:
        places = _rows(keys, graph.node_count)
    else:
        places, nodes = _places(keys, given >= 0, nodes, exact_names)
        graph = graph.with_isolated_nodes(len(nodes) - graph.node_count)

    revealed = np.flatnonzero((given >= 0) & (places >= 0))
    codes = np.full(graph.node_count, -1, np.int64)
    codes[places[revealed]] = given[revealed]
    if (clashes := revealed[codes[places[revealed]] != given[revealed]]).size:
        raise ValueError(f"node {keys[clashes[0]]!r} has two different labels: keep one")
    return Problem(graph, nodes, codes, _in_own_type(classes))


def _in_own_type(classes: NDArray[Any]) -> NDArray[Any]:
    """Numbers of one type make an array of that type."""
    is_one_type = len(set(map(type, classes))) == 1
    if is_one_type and np.isscalar(classes[0]) and not isinstance(classes[0], str):
        return exact_array(classes.tolist())
    return classes


def _rows(keys: list[Any], rows: int) -> NDArray[np.int64]:
    for key in keys:
        if not (isinstance(key, int | np.integer) and 0 <= key < rows):
            raise ValueError(f"the nodes are rows 0 to {rows - 1}, so {key!r} is none")
    return np.array(keys, np.int64)


def _places(
    keys: list[Any], is_revealed: NDArray[np.bool_], nodes: Sequence[Hashable], exact_names: bool
) -> tuple[NDArray[np.int64], list[Hashable]]:
    """Each key's node or -1, and the nodes with those that only the keys name."""
    index = {node: place for place, node in enumerate(nodes)}
    places = np.array([index.get(key, -1) for key in keys], np.int64)
    absent = np.flatnonzero(places < 0)
    grown = list(nodes)
    if not absent.size:
        return places, grown
    found = _core.find_absent(
        as_texts(nodes),
        [as_text(keys[position]) for position in absent],
        is_revealed[absent].tolist(),
        int(np.count_nonzero(is_revealed[places >= 0])),
        exact_names,
    )
    for position, place in zip(absent, found, strict=True):
        if place is None:
            continue
        key = keys[position]
        if place == len(grown):
            grown.append(key)
        elif key != grown[place] and not (isinstance(key, str) and isinstance(grown[place], str)):
            raise ValueError(
                f"the node {key!r} is not in the graph, which has {grown[place]!r}: give them one type"
            )
        places[position] = place
    return places, grown


def _number_if_plain(name: Any) -> Hashable:
    """A file's `12` is the caller's 12, but `012` stays text."""
    plain = name.removeprefix("-").isdecimal() and str(int(name)) == name
    return int(name) if plain else str(name)
