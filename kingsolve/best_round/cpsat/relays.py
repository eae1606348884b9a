"""Which shipments from depot to depot are worth a look.

Take such a shipment whose pile never runs out afterwards. One of its goods could have stayed behind: every
later step still works, no more tolls are paid, and with no good left to ship the action takes funds. That
loses nothing, unless the final delivery pays more for the good at the new depot.
"""

from kingsolve.best_round.cpsat.builder import Builder, no
from kingsolve.best_round.cpsat.final_delivery import FinalDelivery
from kingsolve.best_round.cpsat.goods import Goods
from kingsolve.best_round.cpsat.shipping import Shipment


def limit_relays(build: Builder, shipment: Shipment, goods: Goods, delivery: FinalDelivery | None) -> None:
    if not shipment.arrivals:
        return
    for_delivery = build.flag() if delivery else False
    build.needs(for_delivery, shipment.relays)
    for arrival, since in zip(shipment.arrivals, shipment.since, strict=True):
        build.needs(arrival.chosen, for_delivery, *goods.runs_out[arrival.place, arrival.good][since:])
    if delivery is None:
        return
    beats = {grade: build.flag() for grade in range(delivery.top)}
    for out in shipment.departures:
        assured = delivery.assured(out.place, out.good)
        build.clause((no(for_delivery), no(out.chosen), beats.get(assured, False)))
    for grade, lit in beats.items():
        build.needs(lit, for_delivery)
        for arrival in shipment.arrivals:
            better = delivery.reaches(arrival.place, arrival.good, grade + 1)
            build.clause((no(lit), no(arrival.chosen), better))
