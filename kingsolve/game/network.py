"""The rail network as a graph, and whether a game can be played on it."""

from typing import TYPE_CHECKING

from kingsolve.game.map import Map
from kingsolve.game.names import GOODS

if TYPE_CHECKING:
    import networkx


def rail_graph(map_: Map) -> "networkx.MultiGraph[str]":
    """One node a city, by name, and one edge a link, with its ``hexes``."""
    # Importing NetworkX takes longer than loading a map, and most runs never need it.
    import networkx

    graph: networkx.MultiGraph[str] = networkx.MultiGraph()
    graph.add_nodes_from(city.name for city in map_.cities)
    for link in map_.links:
        graph.add_edge(*link.cities, hexes=link.hexes)
    return graph


def network_faults(map_: Map) -> list[str]:
    """Each way in which the rail is not all connected, or a good is not both made and wanted."""
    import networkx

    parts = sorted(networkx.connected_components(rail_graph(map_)), key=len, reverse=True)
    faults = [f"no rail leads from {min(parts[0])} to {', '.join(sorted(part))}" for part in parts[1:]]
    made = {factory.good for factory in map_.factories}
    wanted = {city.wants for city in map_.cities}
    faults += [f"no factory makes {good}" for good in GOODS if good not in made]
    faults += [f"no city wants {good}" for good in GOODS if good not in wanted]
    return faults
