"""The shop's rules. Each function changes the rows it is given, or refuses, and says what it did.

A gate's plan is the same function run on rows that are never saved, so the two cannot disagree.
"""

from collections import Counter

from najimi.packs.tools import Refusal

from .shop import Row, Shop

REASONS = {"no longer needed": "不要になった", "ordered by mistake": "誤って注文した"}
ADDRESS = ("address1", "address2", "city", "state", "country", "zip")
ITEMS_MODIFIED = "pending (item modified)"


def cancel(shop: Shop, order_id: str, reason: str) -> Row:
    order = _order_that_is("pending", shop, order_id)
    if reason not in REASONS:
        raise Refusal(
            "An order can be cancelled only if it is no longer needed or was ordered by mistake.",
            "キャンセルは、不要になった場合か誤って注文した場合に限られます。",
        )
    paid = {method: amount for method, amount in _paid(order).items() if amount > 0}
    for method, amount in paid.items():
        _pay(shop, order, method, -amount)
    order.update(status="cancelled", cancel_reason=reason)
    return {
        "reason": {"en": reason, "ja": REASONS[reason]},
        "amount": _money(sum(paid.values())),
        "methods": [describe_method(_method(shop, method)) for method in paid],
        "when": _refund_time(all(_is_gift_card(shop, method) for method in paid)),
    }


def change_order_address(shop: Shop, order_id: str, address: dict[str, str]) -> Row:
    return _set_address(_order_that_is("pending", shop, order_id), address)


def change_default_address(shop: Shop, address: dict[str, str]) -> Row:
    return _set_address(shop.user, address)


def change_payment(shop: Shop, order_id: str, payment_method_id: str) -> Row:
    order = _order_that_is("pending", shop, order_id)
    old, amount = max(_paid(order).items(), key=lambda pair: pair[1])
    if payment_method_id == old:
        raise Refusal("The order is already paid that way.", "すでにそのお支払い方法です。")
    _pay(shop, order, payment_method_id, amount)
    _pay(shop, order, old, -amount)
    return {
        "amount": _money(amount),
        "method": describe_method(_method(shop, payment_method_id)),
        "when": _refund_time(_is_gift_card(shop, old)),
    }


def change_items(
    shop: Shop, order_id: str, item_ids: list[str], new_item_ids: list[str], payment_method_id: str
) -> Row:
    order = _order_that_is("pending", shop, order_id)
    swaps, difference, told = _swaps(shop, order, item_ids, new_item_ids, payment_method_id)
    _pay(shop, order, payment_method_id, difference)
    for item, variant in swaps:
        item.update({key: variant[key] for key in ("item_id", "price", "options")})
    order["status"] = ITEMS_MODIFIED
    return told


def return_items(shop: Shop, order_id: str, item_ids: list[str], payment_method_id: str) -> Row:
    order = _order_that_is("delivered", shop, order_id)
    items = _items(order, item_ids)
    if not _is_gift_card(shop, payment_method_id) and _paid(order).get(payment_method_id, 0) <= 0:
        raise Refusal(
            "A refund can go only to the original payment method or to one of your gift cards.",
            "返金先は、元のお支払い方法かお持ちのギフトカードに限られます。",
        )
    order.update(
        status="return requested",
        return_items=sorted(item_ids),
        return_payment_method_id=payment_method_id,
    )
    return {
        "items": [describe_item(item) for item in items],
        "amount": _money(sum(item["price"] for item in items)),
        "method": describe_method(_method(shop, payment_method_id)),
    }


def exchange_items(
    shop: Shop, order_id: str, item_ids: list[str], new_item_ids: list[str], payment_method_id: str
) -> Row:
    order = _order_that_is("delivered", shop, order_id)
    _, difference, told = _swaps(shop, order, item_ids, new_item_ids, payment_method_id)
    _require_funds(shop, payment_method_id, difference)
    order.update(
        status="exchange requested",
        exchange_items=sorted(item_ids),
        exchange_new_items=sorted(new_item_ids),
        exchange_payment_method_id=payment_method_id,
        exchange_price_difference=difference,
    )
    return told


def require_status(order: Row, *statuses: str) -> None:
    if order["status"] not in statuses:
        needed = " or ".join(statuses)
        raise Refusal(
            f"That needs a {needed} order, and {order['order_id']} is {order['status']}.",
            f"{order['order_id']}の状態は「{order['status']}」のため、承れません。",
        )


def describe_item(item: Row) -> str:
    return f"{item.get('name', '')} ({' / '.join(item['options'].values())})".strip()


def describe_method(method: Row) -> str:
    if method["source"] == "credit_card":
        return f"{method['brand']} ending {method['last_four']}"
    return str(method["id"]).replace("_", " ")


def _order_that_is(status: str, shop: Shop, order_id: str) -> Row:
    require_status(order := shop.order(order_id), status)
    return order


def _set_address(row: Row, address: dict[str, str]) -> Row:
    if not all(address[part].strip() for part in ADDRESS if part != "address2"):
        raise Refusal("That address is not complete.", "ご住所に足りない項目があります。")
    row["address"] = {part: address[part] for part in ADDRESS}
    return {"address": ", ".join(filter(None, row["address"].values()))}


def _items(order: Row, item_ids: list[str]) -> list[Row]:
    """An id may be given as often as the order has that item."""
    if not item_ids or Counter(item_ids) - Counter(item["item_id"] for item in order["items"]):
        raise Refusal(
            "Those items are not all in that order.", "ご注文にない商品が含まれています。"
        )
    left = list(order["items"])
    return [left.pop([it["item_id"] for it in left].index(item_id)) for item_id in item_ids]


def _swaps(
    shop: Shop, order: Row, item_ids: list[str], new_item_ids: list[str], method_id: str
) -> tuple[list[tuple[Row, Row]], float, Row]:
    if len(item_ids) != len(new_item_ids):
        raise Refusal("Each item needs one replacement.", "商品ごとに交換先を1つお選びください。")
    swaps = []
    for item, new_id in zip(_items(order, item_ids), new_item_ids, strict=True):
        variant = shop.products[item["product_id"]]["variants"].get(new_id)
        if not variant or not variant["available"] or new_id == item["item_id"]:
            raise Refusal(
                f"The {item['name']} can only become another option of it that is in stock.",
                f"{item['name']}は、在庫のある同じ商品の別の仕様にのみ変更できます。",
            )
        swaps.append((item, variant))
    difference = round(sum(new["price"] - old["price"] for old, new in swaps), 2)
    method, amount = describe_method(_method(shop, method_id)), _money(abs(difference))
    settled = {
        "en": f"${amount} is charged to {method}",
        "ja": f"差額{amount}ドルを{method}に請求します",
    }
    if difference < 0:
        settled = {
            "en": f"${amount} goes back to {method}",
            "ja": f"差額{amount}ドルを{method}に返金します",
        }
    listed = [f"{describe_item(old)} → {describe_item(new)}" for old, new in swaps]
    return swaps, difference, {"swaps": listed, "settled": settled}


def _paid(order: Row) -> dict[str, float]:
    """What each method has paid, less what it got back."""
    paid: dict[str, float] = {}
    for entry in order["payment_history"]:
        amount = entry["amount"] if entry["transaction_type"] == "payment" else -entry["amount"]
        paid[entry["payment_method_id"]] = round(
            paid.get(entry["payment_method_id"], 0) + amount, 2
        )
    return paid


def _pay(shop: Shop, order: Row, method_id: str, amount: float) -> None:
    """A negative amount is a refund."""
    _require_funds(shop, method_id, amount)
    if _is_gift_card(shop, method_id):
        card = _method(shop, method_id)
        card["balance"] = round(card["balance"] - amount, 2)
    kind = "payment" if amount > 0 else "refund"
    entry = {"transaction_type": kind, "amount": abs(amount), "payment_method_id": method_id}
    order["payment_history"].append(entry)


def _require_funds(shop: Shop, method_id: str, amount: float) -> None:
    if _is_gift_card(shop, method_id) and _method(shop, method_id)["balance"] < amount:
        raise Refusal("That gift card's balance is too low.", "ギフトカードの残高が足りません。")


def _method(shop: Shop, method_id: str) -> Row:
    methods: dict[str, Row] = shop.user["payment_methods"]
    if method_id not in methods:
        raise Refusal(
            "That payment method is not on your account.", "ご登録のないお支払い方法です。"
        )
    return methods[method_id]


def _is_gift_card(shop: Shop, method_id: str) -> bool:
    return bool(_method(shop, method_id)["source"] == "gift_card")


def _refund_time(at_once: bool) -> dict[str, str]:
    if at_once:
        return {"en": "at once", "ja": "すぐに"}
    return {"en": "in 5 to 7 business days", "ja": "5〜7営業日で"}


def _money(amount: float) -> str:
    return f"{amount:,.2f}"
