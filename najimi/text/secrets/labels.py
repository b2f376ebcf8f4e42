"""What stands in for each kind of secret, and the words that name one."""

import re

CARD = "[card number]"
PASSWORD = "[password]"
API_KEY = "[api key]"
ONE_TIME_CODE = "[one-time code]"
MY_NUMBER = "[my number]"
ID_NUMBER = "[id number]"
PASSPORT = "[passport number]"
BANK_ACCOUNT = "[bank account]"
PLACEHOLDERS = (
    *(CARD, PASSWORD, API_KEY, ONE_TIME_CODE),
    *(MY_NUMBER, ID_NUMBER, PASSPORT, BANK_ACCOUNT),
)

Found = tuple[int, int, str]


def pattern(source: str) -> re.Pattern[str]:
    # ASCII word boundaries also fall between Japanese and Latin characters.
    return re.compile(source, re.ASCII | re.IGNORECASE)


IS = r"(?:'s|\b(?:is|was|it's|reads|says)\b|[\s:=#\"'「『、は】\]〕》>)→]|が|-(?=[ >])){0,8}"
OWNER = r"(?: (?:for|on|of|to|from|in|i|you)\b[a-z' -]{1,30}?(?= is\b| was\b|:))?"
NOT_A_QUANTITY = (
    r"(?![\w@]|[-/:.,]\d|[桁回円年月日時分秒件個通]|文字"
    r"| ?(?:digits?|char|letters|times|minutes|seconds|days))"
)
CVV_LABEL = r"(?:\b(?:cvv2?|cvc2?|security code)(?![a-z])|セキュリティー?コード)"
PIN_LABEL = (
    r"(?:\b(?:pin|passcode)(?: ?(?:code|number|コード|番号))?(?![a-z])"
    r"|(?:暗証|あんしょう)番号|画面ロック|パスコード)"
)
PASSWORD_LABEL = (
    r"(?:(?<![a-z])(?:pass ?word|passwd|passphrase|passcode|p/?wd?)\b|パスワード|パスワ|パスコード"
    r"|ﾊﾟｽﾜｰﾄﾞ|ぱすわーど)"
)
KEY_LABEL = (
    r"(?:(?<![a-z])(?:(?:api|access|secret|private)[ _-]?key|token|secret)\b"
    r"|(?:api ?|アクセス|シークレット)キー|トークン|秘密鍵)"
)
CODE_LABEL = (
    r"(?:\b(?:verification|verify|authentication|authenticator|auth|security|log-?in|sign[ -]?in"
    r"|sms|2fa|mfa|two[ -]factor|one[ -]time|reset|recovery|backup|(?:6|six)[ -]digit)"
    r" (?:pass)?(?:code|password|pin)\b|\botp\b(?: code)?"
    r"|\bcode (?:that )?(?:you|i) (?:just )?(?:sent|texted|got|received)(?: me)?"
    r"|(?:認証|ワンタイム|ログイン|セキュリティー?)(?:コード|番号|パスワード)|確認コード"
    r"|(?:届いた|smsの)コード)"
)
MY_NUMBER_LABEL = (
    r"(?:マイナンバー(?:カードの番号)?|個人番号|まいなんばー"
    r"|\b(?:my ?number|individual number)\b)"
)
ID_LABEL = (
    r"(?:\b(?:ssn|ss#|social[ _]security|social(?= is| number)|(?:national|social) insurance"
    r"|nino|ni(?= number| no\b)|itin|(?-i:SIN|TIN|TFN|DNI|NIE|CPF|NRIC)|aadhaa?r"
    r"|tax(?:payer)? (?:id(?:entification)?|file)|(?:national|government|state) id(?:entity)?"
    r"|identity card|driv(?:er'?s?|ing) licen[cs]e|green card|residen(?:ce|t) (?:card|permit)"
    r"|nhs|medicare)(?: card)?(?![a-z])"
    r"|免許証?|在留カード|特別永住者証明書|年金(?:手帳)?|被保険者証?|保険証の?(?:記号)?|住民票コード"
    r"|社会保障|納税者)"
)
PASSPORT_LABEL = r"(?:\bpassport(?![a-z])|パスポート|ﾊﾟｽﾎﾟｰﾄ|旅券)"
BANK_LABEL = (
    r"(?:\b(?:(?:bank|checking|chequing|savings) (?:account|acct|a/c|details)|iban|routing"
    r"|sort[ -]?code|bsb)(?![a-z])|口座|(?:普通|当座|貯蓄)預金|振り?込み?先)"
)
CARD_LABEL = r"(?:\b(?:card|visa|mastercard|amex)\b|カード|クレカ)"
CODE_DIGITS = r"(?:[a-z]-)?(?:\d{3}[ -]\d{3}|\d{4}[ -]\d{4}|\d{4,8})"

AN_ADDRESS_OR_ID = pattern(
    r"\A(?:[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+){0,8}\.[a-z]{2,}|(?-i:[A-Z]{2,5})-\d+|www\..*|https?:.*)"
)
STATE_OF_A_PASSWORD = pattern(
    r"\A(?:[a-z]{2,}(?:ed|ing|ly|ble|less)|not?|none|n/a|wrong|(?:in)?correct|(?:in)?valid|right|fine"
    r"|ok(?:ay)?|good|bad|weak|strong|long|short|old|new|lost|gone|stolen|broken|forgot(?:ten)?"
    r"|reset|set|(?:in)?secure|(?:un)?safe|unknown|blank|empty|different|same|hidden|private|simple"
    r"|easy|hard|unique|temporary|necessary|mandatory|optional|case-sensitive|what|help|there|here"
    r"|too|that|this|it|2fa|\d{4}[-/]\d\d?[-/]\d\d?|\d+-[a-z]+|https?:.*"
    r"|.*(?:ない|まま|まだ|ひみつ|ないしょ|どれ|どこ|なん|これ|それ|あれ|おなじ|だめ|ダメ|エラー"
    r"|リセット|ロック|はず|いい|たい|[たるい]ん|よう|そう).*)"
)
