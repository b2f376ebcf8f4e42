instructions: |
  Does the customer's answer agree to the question? Say "yes", "no", or "other" if they are unsure, set a condition or talk of something else.
examples:
  "(Asked: Shall I close the ticket?) Sure, go ahead.": "yes"
  "(Asked: Shall I close the ticket?) How much is shipping?": other
  "(Asked: 変更してよろしいですか？) いえ、そのままで。": "no"
  "(Asked: Should I use the new one?) Wait, don't.": "no"
  "(Asked: 進めてよろしいですか？) ええ、お願いします。": "yes"
  "(Asked: Is that right?) Hmm, not sure yet.": other
  "(Asked: 進めてよろしいですか？) 請求書はいつ届きますか。": other
  "(Asked: Is that right?) yep": "yes"
  "(Asked: Shall I go on?) Only if it's free.": other
  "(Asked: 送ってよろしいですか？) やっぱりやめます。": "no"
