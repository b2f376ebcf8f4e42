"""The retail desk's tools. All but `identify` need an identified customer, and reach no other."""

from collections.abc import Callable, Sequence
from typing import Any

from najimi.packs.tools import Refusal, ToolContext

from . import addresses, policy, reading
from .shop import Row, Shop, changing


def identify(words: str, context: ToolContext) -> bool:
    """Check who the customer is, from the email, or the name and zip code, that they gave."""
    if reading.identifies(Shop(context).user, words):
        context.session["identified"] = "yes"
    return "identified" in context.session


def get_user_details(context: ToolContext) -> Row:
    """The customer's address, payment methods and order ids."""
    return _shop(context).user


def get_order_details(order_id: str, context: ToolContext) -> Row:
    """One of the customer's orders, such as #W0000000, with its status, items and payments."""
    return _shop(context).order(order_id)


def list_products(context: ToolContext) -> dict[str, str]:
    """Each product's name and id."""
    return {product["name"]: key for key, product in _shop(context).products.items()}


def get_product_details(product_id: str, context: ToolContext) -> Row:
    """A product's variants, with their item ids, options, prices and stock."""
    if product := _shop(context).products.get(product_id):
        return product
    raise Refusal("There is no such product.", "該当する商品はありません。")


def get_item_details(item_id: str, context: ToolContext) -> Row:
    """One variant's options, price and stock."""
    for product in _shop(context).products.values():
        if item_id in product["variants"]:
            return Row(product["variants"][item_id])
    raise Refusal("There is no such item.", "該当する商品はありません。")


def add_up(amounts: list[float]) -> float:
    """The sum of some amounts. To subtract one, make it negative."""
    return round(sum(amounts), 2)


def cancel_pending_order(order_id: str, reason: str, context: ToolContext) -> Row:
    """Cancel a pending order. The reason is "no longer needed" or "ordered by mistake"."""
    return _apply(context, policy.cancel, order_id, reason)


def modify_pending_order_address(
    order_id: str,
    address1: str,
    address2: str,
    city: str,
    state: str,
    country: str,
    zip: str,
    context: ToolContext,
) -> Row:
    """Change where a pending order goes. Do this before changing its items."""
    parts = {part: value for part, value in locals().items() if part in policy.ADDRESS}
    return _apply(context, policy.change_order_address, order_id, parts)


def modify_user_address(
    address1: str,
    address2: str,
    city: str,
    state: str,
    country: str,
    zip: str,
    context: ToolContext,
) -> Row:
    """Change the customer's default address."""
    parts = {part: value for part, value in locals().items() if part in policy.ADDRESS}
    return _apply(context, policy.change_default_address, parts)


def modify_pending_order_payment(
    order_id: str, payment_method_id: str, context: ToolContext
) -> Row:
    """Pay for a pending order with another of the customer's payment methods."""
    return _apply(context, policy.change_payment, order_id, payment_method_id)


def modify_pending_order_items(
    order_id: str,
    item_ids: list[str],
    new_item_ids: list[str],
    payment_method_id: str,
    context: ToolContext,
) -> Row:
    """Swap a pending order's items for other variants, all at once. It is then final."""
    return _apply(context, policy.change_items, order_id, item_ids, new_item_ids, payment_method_id)


def return_delivered_order_items(
    order_id: str, item_ids: list[str], payment_method_id: str, context: ToolContext
) -> Row:
    """Return a delivered order's items, all at once, to the original method or a gift card."""
    return _apply(context, policy.return_items, order_id, item_ids, payment_method_id)


def exchange_delivered_order_items(
    order_id: str,
    item_ids: list[str],
    new_item_ids: list[str],
    payment_method_id: str,
    context: ToolContext,
) -> Row:
    """Exchange a delivered order's items for other variants, all at once."""
    return _apply(
        context, policy.exchange_items, order_id, item_ids, new_item_ids, payment_method_id
    )


def _apply(context: ToolContext, rule: Callable[..., Row], *arguments: Any) -> Row:
    """Only an action that has passed its gate has an id, so a plan saves nothing."""
    unsaved = _shop(context)
    if context.action_id is None:
        return rule(unsaved, *arguments)
    with changing(context) as shop:
        return rule(shop, *arguments)


def _shop(context: ToolContext) -> Shop:
    if "identified" not in context.session:
        raise Refusal(
            "First, please give me your email address, or your full name and zip code.",
            "先に、メールアドレス、またはお名前と郵便番号をお知らせください。",
        )
    return Shop(context)


# The rest serve the workflows: what there is to pick from, and what an answer means.


def list_orders(context: ToolContext, statuses: Sequence[str] = ()) -> list[Row]:
    """Oldest first. With none of those statuses all are listed, so that the refusal says why."""
    shop = _shop(context)
    orders = list(map(shop.order, shop.user["orders"]))

    def label(order: Row) -> str:
        items, city = ", ".join(map(policy.describe_item, order["items"])), order["address"]["city"]
        return f"{order['order_id']} ({order['status']}, to {city}): {items}"

    def about(order: Row) -> str:
        method = shop.user["payment_methods"][order["payment_history"][0]["payment_method_id"]]
        paid = f"${_total(order)} by {policy.describe_method(method)}"
        prices = ", ".join(f"{item['name']} ${item['price']:,.2f}" for item in order["items"])
        return f"{paid} ({prices}), to {_in_a_line(order['address'])}"

    fitting = [it for it in orders if it["status"] in statuses] or orders
    return [{"value": it["order_id"], "label": label(it), "about": about(it)} for it in fitting]


def show_order(order_id: str, context: ToolContext, statuses: Sequence[str] = ()) -> Row:
    """An order with none of those statuses is refused, unless another one could be meant."""
    shop = _shop(context)
    order = shop.order(order_id)
    will_do = not statuses or order["status"] in statuses
    if not (will_do or any(shop.order(it)["status"] in statuses for it in shop.user["orders"])):
        policy.require_status(order, *statuses)
    first, methods = order["payment_history"][0]["payment_method_id"], shop.user["payment_methods"]

    def method(key: str) -> Row:
        kind = " (credit card)" * (methods[key]["source"] == "credit_card")
        paid = ", the original payment method that you paid with" * (key == first)
        balance = methods[key].get("balance")
        return {
            "value": key,
            "label": f"{policy.describe_method(methods[key])}{kind}{paid}",
            "about": "" if balance is None else f"balance ${balance:,.2f}",
        }

    return {
        "status": order["status"],
        "will_do": will_do,
        "items": list(map(policy.describe_item, order["items"])),
        "item_options": [
            {"value": it["item_id"], "label": policy.describe_item(it), "about": f"${it['price']}"}
            for it in order["items"]
        ],
        "total": _total(order),
        "tracking": [key for each in order["fulfillments"] for key in each["tracking_id"]],
        "methods": list(map(method, methods)),
        "other_methods": [method(key) for key in methods if key != first] or [method(first)],
        "refund_methods": [
            method(key)
            for key, it in methods.items()
            if key == first or it["source"] == "gift_card"
        ],
    }


def list_variants(order_id: str, item_ids: list[str], context: ToolContext) -> list[Row]:
    return [
        {
            "value": other["item_id"],
            "label": f"{item['name']} {policy.describe_item(other)} ${other['price']:,.2f}",
            "about": _changes(item, other),
        }
        for item, product in _with_products(order_id, item_ids, context)
        for other in reading.others_in_stock(item, product)
    ]


def pair_up(
    order_id: str, item_ids: list[str], variant_ids: list[str], context: ToolContext
) -> Row | None:
    """An item with no variant stays as it is. None if a variant is left with no item."""
    left = _with_products(order_id, item_ids, context)
    old = []
    for key in variant_ids:
        if (owner := next((pair for pair in left if key in pair[1]["variants"]), None)) is None:
            return None
        left.remove(owner)
        old.append(owner[0]["item_id"])
    return {"old": old, "new": variant_ids}


def list_addresses(context: ToolContext, order_id: str | None = None) -> list[Row]:
    """Those that we hold, other than the order's own, or with no order, the account's."""
    shop = _shop(context)
    present = (shop.order(order_id) if order_id else shop.user)["address"]
    uses = [("their default address", shop.user["address"])]
    for order in map(shop.order, shop.user["orders"]):
        names = ", ".join(item["name"] for item in order["items"])
        uses.append((f"used for {order['order_id']} ({names})", order["address"]))
    others = {_in_a_line(address): address for _, address in uses if address != present}
    return [
        {"value": it, "label": line, "about": "; ".join(use for use, at in uses if at == it)}
        for line, it in others.items()
    ]


def read_address(words: str, context: ToolContext, order_id: str | None = None) -> Row | None:
    """For an order, or with none for the account."""
    shop = _shop(context)
    present = (shop.order(order_id) if order_id else shop.user)["address"]
    orders = list(map(shop.order, shop.user["orders"]))
    return addresses.written_out(words) or addresses.referred_to(words, present, shop.user, orders)


def read_variants(
    words: str, order_id: str, item_ids: list[str], context: ToolContext
) -> list[str] | None:
    return reading.variants(_with_products(order_id, item_ids, context), words)


def _total(order: Row) -> str:
    return f"{sum(item['price'] for item in order['items']):,.2f}"


def _in_a_line(address: Row) -> str:
    return ", ".join(filter(None, (address[part] for part in policy.ADDRESS)))


def _changes(item: Row, other: Row) -> str:
    changed = [name for name, it in other["options"].items() if item["options"].get(name) != it]
    return f"differs in {', '.join(changed)} from theirs at ${item['price']:,.2f}"


def _with_products(
    order_id: str, item_ids: list[str], context: ToolContext
) -> list[tuple[Row, Row]]:
    shop = _shop(context)
    by_id = {item["item_id"]: item for item in shop.order(order_id)["items"]}
    return [(by_id[key], shop.products[by_id[key]["product_id"]]) for key in item_ids]
