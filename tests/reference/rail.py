"""Where a train can go, what it pays on the way, and the final delivery."""

from .position import add


def routes(game, seat, source):
    """Every (stops, city reached, links used) for a train from the depot at `source`."""
    network, owners = game.network, game.depot_owners()
    found = []

    def run(stops, cities, links):
        found.append((stops, cities[-1], links))
        if len(stops) + 1 == game.players[seat].train:
            return
        for link in network.links_from[cities[-1]]:
            if link not in links and link.far_end(cities[-1]) not in cities:
                for at in link.hexes:
                    if at in owners:
                        run((*stops, at), [*cities, link.far_end(cities[-1])], [*links, link])

    home = network.link_at[source]
    for city in home.cities:
        run((), [city], [home])
    return found


def toll_takers(game, seat, stops):
    """The rival who is paid at each stop that costs something."""
    if game.players[seat].character == "thaddeus":
        return []
    return [rival for at in stops for rival, p in enumerate(game.players) if rival != seat and at in p.depots]


def final_gain(game, seat, source, good, scores):
    """What one good earns in the final delivery and who takes its tolls, or (0, []) if it stays."""
    choices = [
        sorted(toll_takers(game, seat, stops))
        for stops, city, _ in routes(game, seat, source)
        if good in (game.board.cities[city]["wants"], game.tiles.get(city))
    ]
    if not choices:
        return 0, []
    takers = min(choices, key=lambda seats: (len(seats), sum(scores[s] for s in seats), seats))
    gain = game.edition.money["final_delivery"] - game.edition.money["toll"] * len(takers)
    return (gain, takers) if gain > 0 else (0, [])


def final_delivery(game):
    scores = [game.score(player) for player in game.players]
    for seat, player in enumerate(game.players):
        for source, goods in player.depots.items():
            for good, count in list(goods.items()):
                gain, takers = final_gain(game, seat, source, good, scores)
                if gain:
                    add(goods, good, -count)
                    player.cash += gain * count
                    for rival in takers:
                        game.players[rival].cash += game.edition.money["toll"] * count
