from typing import Literal, assert_type

from _hooks import AnyOrder, On, OrderDeep, OrderPaid, order_paid


def register(on: On) -> None:
    on("order.deep", {"a": {"a": {"a": {"a": {"a": {"a": {"a": {"a": "x"}}}}}}}})(
        lambda a, e, n: OrderDeep.Result(value=bool(assert_type(e.a.a.a.a.a.a.a.a, Literal["x"])))
    )
    on("order.paid", {"method": "card"})(lambda a, e, n: OrderPaid.Result(method="card", receipt=e.last4))
    on("order.paid", {"method": "card"})(lambda a, e, n: OrderPaid.Result(method="invoice", due=""))  # error
    on("order.paid", {"method": "card"})(lambda a, e, n: n(e))
    on("order.paid")(lambda a, e, n: OrderPaid.Result(method="invoice", due=e.method))
    on(order_paid.Invoice.where(days=30))(lambda a, e, n: n(e.with_(days=e.days + 1)))
    on(order_paid.Invoice)(lambda a, e, n: OrderPaid.Result(method="card", receipt=""))  # error
    on("order.*")(lambda a, e, n: n(assert_type(e, AnyOrder)))
