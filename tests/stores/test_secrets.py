import pytest
from hypothesis import given
from hypothesis import strategies as st

from najimi import InputError
from najimi.text.secrets import holds_secret, mask, masked_under
from najimi.text.secrets.labels import (
    API_KEY,
    BANK_ACCOUNT,
    CARD,
    ID_NUMBER,
    MY_NUMBER,
    ONE_TIME_CODE,
    PASSPORT,
    PASSWORD,
)

# Invented, and assembled so that secret scanners do not take them for real.
VISA = "4111" + " 1111" * 3
UNBROKEN = VISA.replace(" ", "")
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
    ("My SSN is {}.", "123-45-6789", ID_NUMBER),
    ("social security number: {} thanks", "123456789", ID_NUMBER),
    ("You can verify me with {}", "536-90-4399", ID_NUMBER),
    ("My National Insurance number is {}.", "QQ 12 34 56 C", ID_NUMBER),
    ("driver's license no. {}, from Ohio", "D123-4567-8901", ID_NUMBER),
    ("Here's my driving licence, it should be {}", "MORGA753116SM9IJ", ID_NUMBER),
    ("運転免許証の番号は第{}号です", "３０１２３４５６７８９０", ID_NUMBER),
    ("在留カード番号：{}", "AB12345678CD", ID_NUMBER),
    ("基礎年金番号は{}です", "1234-567890", ID_NUMBER),
    ("Passport number {} expires in 2031", "X12345678", PASSPORT),
    ("my passport is {}", "C01X00T47", PASSPORT),
    ("I renewed my passport and the new one is {}.", "533380006", PASSPORT),
    ("パスポート番号は{}です", "ＴＫ１２３４５６７", PASSPORT),
    ("旅券番号 {}", "TK 1234567", PASSPORT),
    ("Send it to {} when you can", "GB82 WEST 1234 5698 7654 32", BANK_ACCOUNT),
    ("IBAN {} 20 euros please", "BE68 5390 0754 7034", BANK_ACCOUNT),
    ("返金は{}へ", "de89370400440532013000", BANK_ACCOUNT),
    ("IBAN: {}", "DE00 3704 0044 0532 0130 00", BANK_ACCOUNT),
    ("My bank account number is {}", "000123456789", BANK_ACCOUNT),
    ("I bank with Chase, account {}.", "12345678", BANK_ACCOUNT),
    ("みずほ銀行 渋谷支店 普通 {} タナカ", "1234567", BANK_ACCOUNT),
    ("口座番号は{}です", "１２３４５６７", BANK_ACCOUNT),
    ("Card for the order: {}", UNBROKEN, CARD),
    ("use this for my order {}", VISA, CARD),
    ("in that case {}", UNBROKEN, CARD),
    ("Pay for order {}", VISA, CARD),
    ("order number {} exp 12/28", UNBROKEN, CARD),
    ("注文は{}で払いました", UNBROKEN, CARD),
    ("注文番号{}、有効期限12/28", UNBROKEN, CARD),
]

HARMLESS = [
    f"Order {UNBROKEN}",
    f"Where is my order {UNBROKEN}?",
    f"I was charged twice for order {UNBROKEN}",
    f"Booking {VISA}",
    f"My card was charged for reservation #{UNBROKEN}",
    f"注文{UNBROKEN}はいつ届きますか",
    "Order 536-90-4399, or call 536-904-4399",
    "DHL JD014600006281230704",
    "My account number is 12345678",
    "My passport expires 2027-03-01, booking AB1234567",
    "passport: 2027-03-01",
    "I left my passport in room 1204, call 090-1234-5678",
    "Refund 150000 yen to my bank account, order 7654321",
    "口座に150000円が振り込まれていません。注文番号は7654321です",
    "パスポートを忘れました。電話は09012345678です",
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


@pytest.mark.parametrize(
    ("template", "numbers"),
    [
        ("sort code {}, account number {}", ("20-00-00", "55779911")),
        ("Routing {} acct {}", ("021000021", "9876543210")),
        ("ゆうちょ 記号{} 番号{}", ("10180", "12345671")),
    ],
)
def test_each_part_of_bank_details_is_masked(template, numbers):
    assert mask(template.format(*numbers)) == template.format(BANK_ACCOUNT, BANK_ACCOUNT)


def test_a_fields_name_gives_an_id_away():
    assert masked_under("TK1234567", "passport_number") == PASSPORT
    assert masked_under("TK1234567", "order_id") == "TK1234567"


def test_an_unlabelled_cvv_after_card_and_expiry_is_masked():
    assert mask(f"{VISA} 12/28 123") == f"{CARD} 12/28 {CARD}"


@pytest.mark.parametrize(
    ("asked", "answer", "expected"),
    [
        ("What is the verification code?", "123456", ONE_TIME_CODE),
        ("What is your password?", "It's hunter2.", f"It's {PASSWORD}."),
        ("暗証番号を教えてください。", "１２３４です", f"{PASSWORD}です"),
        ("What is your passport number?", "TK1234567", PASSPORT),
        ("Could you confirm your SSN?", "It's 123456789", f"It's {ID_NUMBER}"),
        ("What is your bank account number?", "12345678", BANK_ACCOUNT),
        ("返金先の口座番号を教えてください。", "1234567です", f"{BANK_ACCOUNT}です"),
        ("What is your account number?", "12345678", "12345678"),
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
