"""Hooks on a library's own events. In this folder:

hooktypes stubs shop.py --events order_events.py
python shop.py
"""

import asyncio

from _hooks import On, OrderPay, order_pay
from order_events import catalog

from hooktypes import Chain


def register(on: On) -> None:
    on("order.pay", {"method": "card", "country": ["AQ", "BV"]})(
        lambda api, e, next: OrderPay.Result(accepted=False, note=f"no cards from {e.country}")
    )
    on(order_pay.Invoice)(lambda api, e, next: next(e.with_(days=min(e.days, 30))))


def accept(e: OrderPay) -> OrderPay.Result:
    terms = f"due in {e.days} days" if isinstance(e, order_pay.Invoice) else "paid"
    return OrderPay.Result(accepted=True, note=terms)


async def main() -> None:
    chain = Chain(catalog=catalog).load(register)
    for order in (
        order_pay.Card(cents=500, country="AQ"),
        order_pay.Card(cents=500, country="NZ"),
        order_pay.Invoice(cents=90_000, days=120),
    ):
        print((await chain.dispatch("order.pay", order, core=accept)).note)


if __name__ == "__main__":
    asyncio.run(main())
