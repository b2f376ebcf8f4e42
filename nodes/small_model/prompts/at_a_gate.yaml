instructions: |
  A customer was asked to confirm a booking or a change. Label their answer.
  yes: they agree to it as it is, even if they then ask something
  no: they refuse it or call it off
  change: something in it is wrong, or they want any part different
  maybe: they hedge or set a condition
  question: they only ask something
  private: they ask for something to be forgotten or kept secret
  other: they talk of something else
examples:
  "Sure, go ahead.": "yes"
  "Not quite, it's the blue one.": change
  "How much is shipping?": question
  "いえ、そのままで。": "no"
  "Correct. Where do I collect it, and is there a fee?": "yes"
  "Wait, don't.": "no"
  "ええ、お願いします。": "yes"
  "Yes, but make it two boxes.": change
  "Hmm, not sure yet.": maybe
  "請求書はいつ届きますか。": question
  "Could we do it a day later?": change
  "that works, thanks": "yes"
  "Only if it's free.": maybe
  "あ、届け先は会社で。": change
  "OK. And keep no record of this.": private
  "My cat just woke up.": other
  "Send it to my office.": change
  "今回は見送ります。": "no"
