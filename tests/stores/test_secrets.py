import pytest
from hypothesis import given
from hypothesis import strategies as st

from najimi import InputError
from najimi.text.secrets import (
    API_KEY,
    CARD,
    MY_NUMBER,
    ONE_TIME_CODE,
    PASSWORD,
    holds_secret,
    mask,
)

# Invented, and assembled so that secret scanners do not take them for real.
VISA = "4111" + " 1111" * 3
FILLER = "Fake0" * 7
KEY_BLOCK = "-----{} PRIVATE" + " KEY-----"
WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}

SECRETS = [
    ("Charge {} for ORD-1001.", VISA, CARD),
    ("I paid for the order with {}", VISA.replace(" ", ""), CARD),
    ("order 1001 {} thanks", VISA, CARD),
    ("use {} 12/28", VISA.replace(" ", "-"), CARD),
    ("it is {}.", "3782 " + "822463 10005", CARD),
    ("注文ＡＢ１２３は{}で払いました", VISA.translate(WIDE), CARD),
    ("my card is {}", VISA[:-1] + "2", CARD),
    ("カード番号は{}です", VISA[:-1], CARD),
    ("CVV: {}", "123", CARD),
    ("セキュリティコードは{}です", "９８７", CARD),
    ("my password is {}.", "hunter2", PASSWORD),
    ("my password is {}", "sunshine", PASSWORD),
    ("The password for my account is {}, can you check?", "Fake!pass", PASSWORD),
    ("pw: {} please log in", "not-real-9", PASSWORD),
    ('my password is "{}"', "three fake words", PASSWORD),
    ("I changed my password to {} today", "fake1234", PASSWORD),
    ("{} is my password", "hunter2", PASSWORD),
    ("My PIN is {}", "0000", PASSWORD),
    ("パスワードは{}です", "ｆａｋｅ１２３", PASSWORD),
    ("パスワードは{}です", "さくらもち", PASSWORD),
    ("パスワードを「{}」に変えました", "仮の合言葉", PASSWORD),
    ("暗証番号は{}です。", "１２３４", PASSWORD),
    ("postgres://mika:{}@db.example.com/shop", "fake", PASSWORD),
    ("it rejects {}.", "sk-" + FILLER, API_KEY),
    ("キー{}が使えません", "ghp" + "_" + FILLER, API_KEY),
    ("got {} back", ".".join(["ey" + "J" + FILLER, FILLER, FILLER]), API_KEY),
    ("Authorization: Bearer {}", FILLER, API_KEY),
    ("SHOP_API_KEY={}", FILLER, API_KEY),
    ("APIキーは{}です", FILLER, API_KEY),
    ("https://example.com/?access_token={}&page=2", FILLER, API_KEY),
    ("{}\nWhy?", "\n".join([KEY_BLOCK.format("BEGIN"), FILLER, KEY_BLOCK.format("END")]), API_KEY),
    ("{}\nWhy?", KEY_BLOCK.format("BEGIN") + "\n" + FILLER, API_KEY),
    ("The verification code is {}", "123 456", ONE_TIME_CODE),
    ("{} is my code", "123456", ONE_TIME_CODE),
    ("my code is {}", "123456", ONE_TIME_CODE),
    ("認証コードは{}です", "１２３４５６", ONE_TIME_CODE),
    ("ワンタイムパスワード：{}", "123456", ONE_TIME_CODE),
    ("【パスワード】{}", "Neko1234", PASSWORD),
    ("Tried logging in with {} twice", "Rainy!day7", PASSWORD),
    ("charge my account {}", VISA, CARD),
    ("here: {}", "1234 5678 9018", MY_NUMBER),
    ("マイナンバーは{}です", "1234-5678-9012", MY_NUMBER),
]

HARMLESS = [
    "I forgot my password",
    "I forgot my password: mika@example.com",
    "My password does not work on my iPhone15",
    "荷物の番号は1234-5678-9018です",
    "my password is not working",
    "My password is wrong.",
    "my password is expired, help",
    "The password is case-sensitive.",
    "Send a password reset link to mika@example.com",
    "I need a password to log in",
    "My PIN is 4 digits long",
    "my token expired 2026-05-01",
    "order number " + VISA.replace(" ", ""),
    "tracking: 1234 5678 9018",
    "Order 403-1234567-1234567, card ending in 4242",
    "my number is 090-1234-5678 or +81 90 1234 5678",
    "my number is 819012345670",
    "The error code is 500123, coupon code SAVE2026, locker 4821, zip code 94107",
    "https://example.com:8080/help",
    "パスワードを忘れました",
    "パスワードは8文字以上ですか",
    "パスワードはわからないです",
    "パスワードはChromeに保存しています",
    "認証コードが届きません",
    "注文番号：" + VISA.translate(WIDE),
    "追跡番号は1234-5678-9018です",
    "〒６５０－０００１　神戸市中央区1-2-3、ﾛｯｶｰは４８２１番、エラーコードは123456",
]


@pytest.mark.parametrize(("template", "secret", "placeholder"), SECRETS)
def test_only_the_secret_is_replaced(template, secret, placeholder):
    masked = mask(template.format(secret))
    assert masked == template.format(placeholder)
    assert holds_secret(masked)
    assert mask(masked) == masked


@pytest.mark.parametrize("text", HARMLESS)
def test_other_text_survives(text):
    assert mask(text) == text
    assert not holds_secret(text)


def test_an_unlabelled_cvv_after_card_and_expiry_is_masked():
    assert mask(f"{VISA} 12/28 123") == f"{CARD} 12/28 {CARD}"


@pytest.mark.parametrize(
    ("asked", "answer", "expected"),
    [
        ("What is the verification code?", "123456", ONE_TIME_CODE),
        ("What is your password?", "It's hunter2.", f"It's {PASSWORD}."),
        ("暗証番号を教えてください。", "１２３４です", f"{PASSWORD}です"),
        ("What is your order number?", "123456", "123456"),
        ("To reset your password, what is your name?", "Tanaka", "Tanaka"),
        ("パスワードを再設定します。お名前をお願いします。", "Mika", "Mika"),
        ("Did you change your password?", "yes", "yes"),
        ("Which email is the password for?", "mika@example.com", "mika@example.com"),
        ("パスワードは分かりますか？", "忘れました", "忘れました"),
    ],
)
def test_a_bare_answer_is_read_with_its_question(asked, answer, expected):
    assert mask(answer, asked) == expected


PIECES = [
    *(piece for template, secret, _ in SECRETS for piece in (*template.split("{}"), secret)),
    *(CARD, PASSWORD, ONE_TIME_CODE, " ", "1"),
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join))
def test_masking_twice_changes_nothing(text):
    assert mask(mask(text)) == mask(text)


def test_an_old_and_a_new_password_are_both_masked():
    masked = mask("I changed my password from Ab1cdefg to Hj2klmno")
    assert masked == f"I changed my password from {PASSWORD} to {PASSWORD}"


def test_no_japanese_parcel_number_is_taken_for_my_number():
    numbers = [f"{n}{n % 7}" for n in range(40_000_000_000, 40_000_000_500)]
    assert [it for it in numbers if mask(it) != it] == []


def test_the_length_is_refused_before_anything_is_masked(assistant, monkeypatch):
    monkeypatch.setattr("najimi.graph.admission.mask", None)
    with pytest.raises(InputError, match="limit"):
        assistant.send("u", "!" * 32_000)
