import pytest

from najimi import InputError
from najimi.testing import customer_of


def test_a_pack_is_driven_through_its_gates_with_no_model(library, gemini):
    with customer_of(library) as customer:
        assert "loan number" in customer.start("waiver").reply
        assert customer.call_off().step["waiting_for"] is None
        customer.start("waiver", loan_id="ln 100")
        assert customer.decline().action.status == "declined"
        with pytest.raises(InputError, match="No action waits"):
            customer.decide(approve=True)

        customer.start("waiver", loan_id="LN-100")
        assert customer.give(loan_id="LN-200").action.arguments == {"loan_id": "LN-200", "fee": 40}
        assert customer.confirm().action.status == "needs_approval"
        assert customer.decide(approve=True).reply == "The fee on LN-200 is waived."
    assert gemini.requests == []


def test_a_script_presses_a_button_and_checks_details(najimi, tmp_path):
    (path := tmp_path / "form.yaml").write_text(
        "user: u_001\nturns:\n"
        "- {workflow: refund, details: {order_id: ord 1001}, expect: {action: asked}}\n"
        "- {details: {order_id: ORD-1002}, expect: {details: {order_id: ORD-1001}}}\n"
    )
    ran = najimi("run", path)
    assert "read     set order_id = ORD-1001" in ran.out
    assert (ran.code, ran.out.count("FAILED")) == (1, 1)
    assert "expected order_id to be ORD-1001, got ORD-1002" in ran.out
